package lsp

import (
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

func TestApproveIsOfTheTextInTheEditor(t *testing.T) {
	p := newProject(t, map[string]string{"a.md": "# One\r\n\r\nText.\r\n"})
	u := p.uri("a.md")
	_, err := p.Add(t.Context(), p.People.User(), review.Draft{Target: view.Target{File: "a.md", Whole: true}, Comment: "Too short"})
	check(t, err)
	e := p.edit(session{}, "a.md")
	await(t, func() int { return len(e.published(u)) }, 1)
	equal(t, e.published(u)[0].Range, e.find(u, "# One"))

	p.write("a.md", "# Two\r\n\r\nText.\r\n")
	approve := command("", "sidenote.approve", u, arguments{Comment: "Go on"})
	_, err = e.conn.Call(t.Context(), "workspace/executeCommand", map[string]any{"command": approve.Command, "arguments": approve.Arguments}, nil)
	fails(t, err, "a.md has changed on disk")
	e.replace(u, "One", "Two")
	e.run(nil, "sidenote.approve", u, arguments{Comment: "Go on"})
	check(t, handoff.Pull(t.Context(), p.Workspace, false, func(b *handoff.Batch) error {
		equal(t, []any{b.Verdict, b.Message, len(b.Marks)}, []any{runs.Approved, "Go on", 1})
		return nil
	}))

	// The agent is told of edits that a save would put over its own.
	e.replace(u, "Text", "Words")
	await(t, func() bool {
		shown, err := handoff.Show(t.Context(), p.Workspace, "", "01", "")
		return err == nil && shown.Target.Unsaved && len(shown.Warnings) == 1
	}, true)
	_, err = p.Finish(t.Context(), "", runs.Done, "Made it longer.")
	check(t, err)
	e.awaitHeard("window/showMessage", "The agent says: Made it longer.")
}
