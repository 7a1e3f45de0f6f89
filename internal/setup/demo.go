package setup

import (
	"context"
	"embed"
	"errors"
	"os"
	"path/filepath"

	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// demo is the sample, and demo-base what it was before its last change.
//
//go:embed demo demo-base
var sample embed.FS

// DemoFile is the sample document.
const DemoFile = "plan.md"

// Demo returns the workspace of the sample. That is the temporary folder of the last demo, with all that the user wrote
// there, for as long as it exists. The user's cache folder holds a note of where it is.
func Demo() (*review.Workspace, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return newDemo()
	}
	note := filepath.Join(cache, "sidenote", "demo")
	if dir, err := os.ReadFile(note); err == nil {
		if _, err := os.Stat(filepath.Join(string(dir), DemoFile)); err == nil && filepath.IsAbs(string(dir)) {
			return review.Open(string(dir))
		}
	}
	ws, err := newDemo()
	if err == nil && os.MkdirAll(filepath.Dir(note), 0o700) == nil {
		_ = os.WriteFile(note, []byte(filepath.Dir(ws.Abs(DemoFile))), 0o600) // Without it, the next demo is a new one.
	}
	return ws, err
}

// newDemo copies the sample to a new temporary repository, and comments on it.
func newDemo() (*review.Workspace, error) {
	dir, err := os.MkdirTemp("", "sidenote-demo-")
	if err != nil {
		return nil, err
	}
	if err := copySample("demo-base", dir); err != nil {
		return nil, err
	}
	git.Create(dir)
	if err := copySample("demo", dir); err != nil {
		return nil, err
	}
	ws, err := review.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := comment(ws); err != nil {
		return nil, errors.Join(err, ws.Close())
	}
	return ws, nil
}

func copySample(name, dir string) error {
	entries, err := sample.ReadDir(name)
	for _, entry := range entries {
		data, _ := sample.ReadFile(name + "/" + entry.Name()) // It has just been listed.
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, entry.Name()), data, 0o644))
	}
	return err
}

func comment(ws *review.Workspace) error {
	for _, request := range []handoff.Request{
		{Quote: new("at some point in the future"), Suggest: new("in March"), Comment: "A plan needs a date."},
		{Quote: new("It goes without saying that this is very important."), Remove: true},
		{Quote: new("Unknown"), Comment: "Measure this on the largest notebook we have, and put the figure here."},
		{Quote: new("the newer edit wins"), For: queue.Human, Comment: "This silently drops the older edit. Should we keep both and ask?"},
	} {
		by := ws.People.User()
		if request.For == queue.Human {
			by = store.Agent
		}
		draft, err := request.Draft(ws, ws.As(by.Kind), DemoFile)
		if err == nil {
			_, err = ws.Add(context.Background(), by, draft)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
