package state_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

func TestALongTextTakesItsRoomOnce(t *testing.T) {
	f, random := fixture.NewFolder(t), rand.New(rand.NewPCG(1, 2))
	dir := state.New(f.FS())
	locked := func(do func(*state.Tx)) {
		f.OK(dir.Locked(t.Context(), func(tx *state.Tx) error { do(tx); return nil }))
	}
	var text string
	for n := range 2000 {
		text += fmt.Sprintf("Line %d of a long café document, with some more words.\r\n\n", n)
	}
	kept, last := map[string]string{}, ""
	for range 40 {
		at := random.IntN(len(text) - 80)
		text = text[:at] + strings.Repeat("é\n1 2 3\n", random.IntN(3)) + text[at+random.IntN(80):]
		locked(func(tx *state.Tx) { last = fixture.Must(tx.Keep(text)) })
		kept[last] = text
	}
	for revision, want := range kept {
		if got, _ := dir.Snapshot(revision); got != want {
			t.Fatalf("revision %s came back changed", revision)
		}
	}
	if whole, deltas := len(dir.List("snapshots")), len(f.Read(".sidenote/chains")); whole != 1 || deltas > len(kept)*200 {
		t.Errorf("%d revisions take %d whole snapshots, and %d bytes of deltas", len(kept), whole, deltas)
	}

	chains := f.Read(".sidenote/chains")
	end := strings.LastIndex(chains, "\n")
	start := strings.Join(strings.Fields(chains[end:])[:3], " ")
	for _, damaged := range []string{
		"", last, start, start + " 999999,0,", start + " 0,0,eA==", start + " 0,0,*", start + " -1,2", last + " 1 " + last, last + " 1 ../lock",
	} {
		f.Put(".sidenote/chains", chains[:end+1]+damaged)
		locked(func(tx *state.Tx) { tx.Remove("snapshots/" + last) })
		if _, ok := dir.Snapshot(last); ok {
			t.Errorf("the line %q was believed", damaged)
		}
		locked(func(tx *state.Tx) { fixture.Must(tx.Keep(text)) })
		if got, _ := dir.Snapshot(last); got != text {
			t.Errorf("keeping a text again did not mend the line %q", damaged)
		}
	}
}

func TestAChainIsCollectedAsOne(t *testing.T) {
	f := fixture.NewFolder(t)
	dir := state.New(f.FS())
	keep := func(text string) (revision string) {
		f.OK(dir.Locked(t.Context(), func(tx *state.Tx) (err error) { revision, err = tx.Keep(text); return err }))
		return revision
	}
	left := func(needed string, before time.Time, revisions ...string) (kept []bool) {
		f.OK(dir.Locked(t.Context(), func(tx *state.Tx) error { tx.CollectSnapshots(map[string]bool{needed: true}, before); return nil }))
		for _, revision := range revisions {
			_, ok := dir.Snapshot(revision)
			kept = append(kept, ok)
		}
		return kept
	}
	a, b := strings.Repeat("One long document.\n", 2000), strings.Repeat("A second \xff\x00 text.\n", 2100)
	all := []string{keep(a), keep(b), keep(a + "More.\n"), keep("\xfe" + b), keep(a + "More.\nAnd more.\n")}
	for _, root := range all[:2] {
		f.OK(os.Chtimes(dir.Path("snapshots/"+root), time.Time{}, time.Now().Add(-48*time.Hour)))
	}
	keep("\xfe" + b)
	for _, step := range []struct {
		why, needed string
		before      time.Duration
		want        []bool
	}{
		{"one is needed, and one was just kept again", all[4], -time.Hour, []bool{true, true, true, true, true}},
		{"the first is old and not needed", "", -time.Hour, []bool{false, true, false, true, false}},
		{"both are old", "", time.Hour, make([]bool, 5)},
	} {
		if got := left(step.needed, time.Now().Add(step.before), all...); !slices.Equal(got, step.want) {
			t.Errorf("%s: left %v", step.why, got)
		}
	}
	if rest := f.Read(".sidenote/chains"); rest != "" {
		t.Errorf("left %q", rest)
	}
}

func TestAChainEnds(t *testing.T) {
	f := fixture.NewFolder(t)
	dir, text := state.New(f.FS()), strings.Repeat("One long document.\n", 2000)
	f.OK(dir.Locked(t.Context(), func(tx *state.Tx) error {
		for n := range 530 {
			text += "x"
			if revision := fixture.Must(tx.Keep(text)); n > 510 {
				if got, _ := dir.Snapshot(revision); got != text {
					t.Fatalf("lost after %d edits", n)
				}
			}
		}
		return nil
	}))
	if whole := len(dir.List("snapshots")); whole != 2 {
		t.Errorf("got %d whole snapshots", whole)
	}
}

func TestCollectingSparesWhatItCannotRead(t *testing.T) {
	f := fixture.NewFolder(t)
	dir, text := state.New(f.FS()), strings.Repeat("One long document.\n", 2000)
	f.OK(dir.Locked(t.Context(), func(tx *state.Tx) error {
		fixture.Must(tx.Keep(text))
		revision := fixture.Must(tx.Keep(text + "More.\n"))
		collect := func() { tx.CollectSnapshots(map[string]bool{revision: true}, time.Now().Add(time.Hour)) }

		chains := f.Read(".sidenote/chains")
		f.OK(os.Truncate(dir.Path("chains"), 65<<20))
		collect()
		f.Put(".sidenote/chains", chains)
		if _, ok := dir.Snapshot(revision); !ok {
			t.Fatal("it was lost while the chains could not be read")
		}

		f.OK(os.Rename(dir.Path("snapshots"), dir.Path("moved")))
		f.OK(os.Symlink("moved", dir.Path("snapshots")))
		collect()
		f.OK(os.Remove(dir.Path("snapshots")))
		f.OK(os.Rename(dir.Path("moved"), dir.Path("snapshots")))
		if _, ok := dir.Snapshot(revision); !ok {
			t.Error("it was lost while the snapshots could not be listed")
		}
		return nil
	}))
}
