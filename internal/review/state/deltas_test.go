package state_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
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
	files, room := fixture.Must(filepath.Glob(dir.Path("snapshots/*"))), 0
	for _, file := range files {
		room += int(fixture.Must(os.Stat(file)).Size())
	}
	if room > len(text)*3/2 {
		t.Errorf("%d revisions of %d bytes take %d", len(kept), len(text), room)
	}

	locked(func(tx *state.Tx) { tx.CollectSnapshots(map[string]bool{last: true}, time.Now().Add(time.Hour)) })
	if got, _ := dir.Snapshot(last); got != text || len(dir.List("snapshots")) != 2 {
		t.Errorf("collecting must leave the needed delta and its base, and left %v", dir.List("snapshots"))
	}

	name := ".sidenote/snapshots/" + last + ".delta"
	base, _, _ := strings.Cut(f.Read(name), "\n")
	for _, damaged := range []string{"", base + "\n", base + "\n999999 0 0\n", base + "\n0 0 9\nx", base + "\n-1 2\n", "../lock\n"} {
		f.Put(name, damaged)
		if _, ok := dir.Snapshot(last); ok {
			t.Errorf("the delta %q was believed", damaged)
		}
	}
	locked(func(tx *state.Tx) { fixture.Must(tx.Keep(text)) })
	if got, _ := dir.Snapshot(last); got != text {
		t.Error("keeping a text again did not mend its snapshot")
	}
}
