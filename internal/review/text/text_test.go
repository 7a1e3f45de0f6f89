package text_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

type started struct{}

func (started) Add(string)    {}
func (started) Started() bool { return true }

// open returns the texts of a folder that has plan.md. Its clock stands still until the test moves it.
func open(t *testing.T) (fixture.Folder, *text.Files, *time.Time) {
	f, now := fixture.NewFolder(t), time.Now()
	f.Put("plan.md", fixture.Plan)
	return f, text.New(text.Deps{
		Paths: fixture.Must(tree.At(f.Dir)), FS: f.FS(), Watcher: started{}, Now: func() time.Time { return now },
		Snapshot: func(string) (string, bool) { return "", false }, Recheck: func(string, time.Duration) {}, Buffered: func(string, bool) {},
	}), &now
}

func TestSame(t *testing.T) {
	// At a comparison of the whole texts for each byte, this pair would take hours.
	long := strings.Repeat("Words that go on.\n", 500_000)
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"\ufeffa\r\nb\r\n", "a\nb", true}, {"", "\n", true}, {"a\n\n", "a", false}, {"a\nb", "ab", false}, {"a\rb", "ab", false},
		{long + "thw", long + "the", false},
	} {
		if text.Same(c.a, c.b) != c.same || text.Same(c.b, c.a) != c.same {
			t.Errorf("%.20q and %.20q: want %v", c.a, c.b, c.same)
		}
	}
}

func TestNoWayOfSavingFlickers(t *testing.T) {
	for name, empty := range map[string]func(f fixture.Folder){
		"rename":   func(f fixture.Folder) { f.OK(os.Rename(f.Path("plan.md"), f.Path("plan.md~"))) },
		"truncate": func(f fixture.Folder) { f.Put("plan.md", "") },
	} {
		f, files, now := open(t)
		fixture.Must(files.Disk("plan.md"))
		empty(f)
		during, _ := files.Disk("plan.md")
		*now = now.Add(time.Second)
		if after, _ := files.Disk("plan.md"); during != fixture.Plan || after != "" {
			t.Errorf("%s: in the middle of the save it is %q, and a second later %q", name, during, after)
		}
	}
}

func TestAnEvictedFileLosesItsHistoryButNotItsWatch(t *testing.T) {
	f, files, _ := open(t)
	old := fixture.Must(files.Read("plan.md", text.OnDisk)).Doc.Revision()
	f.Put("plan.md", "New")
	fixture.Must(files.Read("plan.md", text.OnDisk))
	_, before := files.Revision("plan.md", old)
	evicted := files.Evict(0)
	followed := slices.Contains(files.Followed(), "plan.md")
	if _, after := files.Revision("plan.md", old); !before || after || len(evicted) != 1 || !followed {
		t.Errorf("the old revision: %v, then %v; evicted %q, followed %v", before, after, evicted, followed)
	}
}

func TestAWriteIsRefusedWhenTheFileChangedMeanwhile(t *testing.T) {
	f, files, _ := open(t)
	f.Fails(state.New(f.FS()).Locked(t.Context(), func(tx *state.Tx) error {
		return files.Write(tx, "plan.md", "what was read", "the edit")
	}), "changed while")
	if entries := fixture.Must(os.ReadDir(f.Dir)); len(entries) != 2 || f.Read("plan.md") != fixture.Plan {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestOnlyTheLatestFewFilesAreKept(t *testing.T) {
	f, files, _ := open(t)
	for _, file := range []string{"a.md", "b.md", "held.md"} {
		f.Put(file, "Text")
		fixture.Must(files.Read(file, text.OnDisk))
	}
	defer files.Hold("held.md")()
	if evicted := files.Evict(1); len(evicted) != 1 || evicted[0] == "held.md" {
		t.Errorf("evicted %q", evicted)
	}
}

func TestAnEvictedFileStillHasTheRevisionOnDisk(t *testing.T) {
	_, files, _ := open(t)
	revision := fixture.Must(files.Read("plan.md", text.OnDisk)).Doc.Revision()
	files.Evict(0)
	if doc, ok := files.Revision("plan.md", revision); !ok || doc.Source() != fixture.Plan {
		t.Error("the file's own revision is not known")
	}
}

func TestAFileIsNotEvictedWhileTheEditorOpensIt(t *testing.T) {
	f := fixture.NewFolder(t)
	f.Put("plan.md", fixture.Plan)
	var files *text.Files
	evictions := 0
	files = text.New(text.Deps{
		Paths: fixture.Must(tree.At(f.Dir)), FS: f.FS(), Watcher: started{}, Now: time.Now, Buffered: func(string, bool) {},
		Recheck: func(string, time.Duration) { // It is called in the middle of reading a file that has just been emptied.
			evictions++
			files.Evict(0)
		},
	})
	fixture.Must(files.Disk("plan.md"))
	f.Put("plan.md", "")
	if files.Open("plan.md", "Typed"); evictions != 1 || !files.IsOpen("plan.md") {
		t.Errorf("the buffer is lost after %d evictions", evictions)
	}
}
