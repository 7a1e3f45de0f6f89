package watch

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type harness struct {
	*testing.T
	*Watcher
	reports chan []string
}

func begin(t *testing.T, poll bool) harness {
	h := harness{T: t, reports: make(chan []string, 1000)}
	var system *fsnotify.Watcher
	if !poll {
		var err error
		system, err = fsnotify.NewWatcher()
		h.ok(err)
	}
	h.Watcher = New(t.TempDir(), func(paths []string) { h.reports <- paths })
	h.start(func() (*fsnotify.Watcher, error) { return system, nil })
	t.Cleanup(func() { h.ok(h.Close()) })
	return h
}

func (h harness) ok(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h harness) await(name string) {
	h.Helper()
	for deadline := time.After(30 * time.Second); ; {
		select {
		case paths := <-h.reports:
			if slices.Contains(paths, name) {
				return
			}
		case <-deadline:
			h.Fatalf("%s was not reported", name)
		}
	}
}

func TestAFolderThatGoesAndComesBackIsStillWatched(t *testing.T) {
	for name, poll := range map[string]bool{"with events": false, "with no watcher to be had": true} {
		t.Run(name, func(t *testing.T) {
			h := begin(t, poll)
			h.Add("docs/deep")
			for _, file := range []string{"a.md", "b.md"} {
				h.ok(os.MkdirAll(h.abs("docs/deep"), 0o755))
				h.await("docs")
				h.ok(os.WriteFile(filepath.Join(h.abs("docs/deep"), file), nil, 0o644))
				h.await("docs/deep/" + file)
				h.ok(os.Rename(h.abs("docs"), h.abs("old-"+file)))
				h.await("docs")
			}
			if !poll {
				if watches := h.system.WatchList(); len(watches) != 1 {
					t.Errorf("watches left: %q", watches)
				}
			}
		})
	}
}

func TestAnOverflowReportsEverything(t *testing.T) {
	h := begin(t, false)
	h.Add(".")
	h.system.Errors <- fsnotify.ErrEventOverflow
	h.await(".")
	h.ok(os.WriteFile(h.abs("a.md"), nil, 0o644))
	h.await("a.md")
}

func TestWhereAWatchHoldsItsFolderOnlyTheRootHasOne(t *testing.T) {
	h := begin(t, false)
	h.onlyRoot = true
	h.ok(os.Mkdir(h.abs("docs"), 0o755))
	h.Add("docs")
	h.ok(os.WriteFile(h.abs("docs/a.md"), nil, 0o644))
	h.await("docs/a.md")
	if watches := h.system.WatchList(); !slices.Equal(watches, []string{h.root}) {
		t.Errorf("the watches are %q", watches)
	}
}
