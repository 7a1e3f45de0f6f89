package setup

import (
	"embed"
	"errors"
	"io/fs"
	"os"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/queue"
)

//go:embed demo
var sample embed.FS

// DemoFile is the sample document.
const DemoFile = "plan.md"

// Demo copies the sample to a new temporary folder, comments on it, and returns its workspace. The
// folder is left behind, since the user may have written in it.
func Demo() (*review.Workspace, error) {
	dir, err := os.MkdirTemp("", "sidenote-demo-")
	if err != nil {
		return nil, err
	}
	files, err := fs.Sub(sample, "demo")
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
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

func comment(ws *review.Workspace) error {
	for _, request := range []handoff.Request{
		{Quote: new("at some point in the future"), Suggest: new("in March"), Comment: "A plan needs a date."},
		{Quote: new("It goes without saying that this is very important."), Remove: true},
		{Quote: new("Unknown"), Comment: "Measure this on the largest notebook we have, and put the figure here."},
		{Quote: new("the newer edit wins"), For: queue.Human, Comment: "This silently drops the older edit. Should we keep both and ask?"},
	} {
		by := ws.User()
		if request.For == queue.Human {
			by = review.Agent
		}
		draft, err := request.Draft(ws, DemoFile)
		if err == nil {
			_, err = ws.Add(by, draft)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
