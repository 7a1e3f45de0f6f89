package capture_test

import (
	"os"
	"testing"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

func TestCollectSparesWhatMayStillBeNeeded(t *testing.T) {
	f := fixture.NewFolder(t)
	dir, long := state.New(f.FS()), time.Now().Add(-time.Hour)
	stays := map[string]bool{"open": true, "closed": false, "unknown-new": true, "unknown-old": false}
	for id := range stays {
		for _, file := range []string{".sidenote/captures/" + id + ".png", ".sidenote/orphans/" + id} {
			if f.Put(file, ""); id != "unknown-new" {
				f.OK(os.Chtimes(f.Path(file), long, long))
			}
		}
	}
	f.OK(dir.Locked(t.Context(), func(tx *state.Tx) error {
		capture.In(dir).Collect(tx, map[string]bool{"open": true, "closed": false}, long.Add(time.Minute))
		return nil
	}))
	for id, want := range stays {
		if f.Has(".sidenote/captures/"+id+".png") != want || f.Has(".sidenote/orphans/"+id) != want {
			t.Errorf("%s should stay: %v", id, want)
		}
	}
}

func TestAnIDFromAQueueNamesNoFile(t *testing.T) {
	f := fixture.NewFolder(t)
	dir := state.New(f.FS())
	f.Fails(dir.Locked(t.Context(), func(tx *state.Tx) error {
		return capture.In(dir).Keep(tx, &queue.Thread{ID: "../runs", Visual: &queue.Visual{}}, capture.Frame{Problem: "none"}, nil)
	}), "only an open visual comment")
}
