package lsp

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

const applyFriday = "Apply suggestion: “Friday”"

func TestAppliedUntilSaved(t *testing.T) {
	for _, editor := range []string{"vscode", "neovim", "helix"} {
		t.Run(editor, func(t *testing.T) {
			p, u := planProject(t)
			id := p.suggest("docs/plan.md", "Monday", "Friday")
			const shown = "3 [Monday] Ada suggests “Friday”"
			e := p.edit(session{editor: editor}, "docs/plan.md")
			e.shows(u, shown)

			check(t, e.choose(u, "Monday", applyFriday))
			equal(t, e.text(u), strings.Replace(plan, "Monday", "Friday", 1))
			e.shows(u)
			equal(t, onDisk(u), plan)

			e.replace(u, "Friday", "Monday") // undo
			e.shows(u, shown)
			e.replace(u, "Monday", "Friday") // redo
			e.shows(u)
			e.close(u)
			e.shows(u, shown)
			equal(t, p.thread(id).Resolved, false)

			e.open(u)
			check(t, e.choose(u, "Monday", applyFriday))
			e.save(u)
			await(t, func() *queue.Author { return p.thread(id).ResolvedBy }, &myself)
			e.shows(u)
		})
	}
}

func TestEditIsBuiltWhenTheCommandRuns(t *testing.T) {
	p, u := planProject(t)
	p.suggest("docs/plan.md", "Monday", "Monday morning")
	e := p.edit(session{}, "docs/plan.md")
	apply := e.action(u, "Monday", "Apply suggestion: “Monday morning”")
	e.replace(u, "# Plan", "# Plan\n\nA new paragraph.")
	want := strings.Replace(e.text(u), "Monday", "Monday morning", 1)
	for range 2 { // and it is never made twice
		_, err := e.server.ExecuteCommand(t.Context(), apply)
		check(t, err)
		equal(t, e.text(u), want)
	}
}

func TestSuggestionOnChangedText(t *testing.T) {
	p, u := planProject(t)
	p.suggest("docs/plan.md", "whatever happens", "if we can")
	e := p.edit(session{}, "docs/plan.md")
	const title = "Apply suggestion: “if we can”"
	apply := e.action(u, "whatever", title)
	e.replace(u, "happens", "happened")
	before := e.text(u)

	_, err := e.server.ExecuteCommand(t.Context(), apply)
	fails(t, err, "the text has changed")
	e.awaitHeard(protocol.MethodWindowShowMessage, "the text has changed")
	equal(t, e.text(u), before)
	_, actions := e.actions(u, e.find(u, "whatever"))
	contains(t, actions[title].Disabled.Reason, "the text has changed")
	contains(t, e.hover(u, "whatever"), "Cannot be applied")
}

func TestEditorRefusesTheEdit(t *testing.T) {
	p, u := planProject(t)
	id := p.suggest("docs/plan.md", "Monday", "Friday")
	e := p.edit(session{}, "docs/plan.md")
	e.mu.Lock()
	e.refuseEdits = true
	e.mu.Unlock()
	fails(t, e.choose(u, "Monday", applyFriday), "not applied")
	e.save(u)
	e.shows(u, "3 [Monday] Ada suggests “Friday”")
	equal(t, p.thread(id).Resolved, false)
}

func TestApplyAllIsOneEdit(t *testing.T) {
	p, u := planProject(t)
	p.suggest("docs/plan.md", "Monday", "Friday")
	p.add("docs/plan.md", "last ", review.Draft{Type: queue.Remove})
	check(t, p.Propose(t.Context(), store.Agent, p.key(p.comment("docs/plan.md", "nobody yet", "Who?")), "*Ada*"))
	p.comment("docs/plan.md", "Build", "Stays")
	e := p.edit(session{}, "docs/plan.md")
	check(t, e.choose(u, "Monday", "Apply all 3 suggestions in this file"))
	equal(t, e.text(u), strings.NewReplacer("Monday", "Friday", "last ", "", "nobody yet", "*Ada*").Replace(plan))
	equal(t, len(e.heard(protocol.MethodWorkspaceApplyEdit)), 1)
	e.shows(u, "7 [Build] Ada: Stays")
}

func TestThreadActions(t *testing.T) {
	p, u := planProject(t)
	suggestion, comment := p.suggest("docs/plan.md", "Monday", "Friday"), p.comment("docs/plan.md", "nobody yet", "Who?")
	other := p.comment("docs/plan.md", "closes", "Does it?")
	e := p.edit(session{}, "docs/plan.md")
	titles, actions := e.actions(u, e.find(u, "Monday"))
	equal(t, titles, []string{applyFriday, "Reject suggestion", "Resolve comment", "Send to the agent now", "Hand to a human", "Show in the preview"})
	equal(t, *actions[applyFriday].Kind, protocol.CodeActionKindQuickFix)
	titles, _ = e.actions(u, e.find(u, "# Plan"))
	equal(t, titles, nil)

	check(t, e.choose(u, "Monday", "Reject suggestion"))
	equal(t, p.thread(suggestion).Resolved, true)
	equal(t, e.text(u), plan)

	check(t, e.choose(u, "nobody", "Hand to a human"))
	equal(t, p.thread(comment).For, queue.Human)
	check(t, e.choose(u, "nobody", "Hand to the agent"))
	check(t, e.choose(u, "nobody", "Send to the agent now"))
	status, err := p.Runs.Status()
	check(t, err)
	equal(t, status.Waiting[0].Marks[0].Thread, comment)
	equal(t, status.Unsent, []store.Key{p.key(other)})

	check(t, e.choose(u, "closes", "Resolve comment"))
	e.shows(u, "7 [nobody yet] Ada: Who?")
}

func TestAttachDetachedComment(t *testing.T) {
	p, u := planProject(t)
	p.comment("docs/plan.md", "closes the plan", "Abrupt")
	e := p.edit(session{}, "docs/plan.md")
	e.replace(u, "\nThe last paragraph closes the plan.\n", "")
	attach := e.action(u, "whatever happens", "Attach “Abrupt” to the selection")
	e.replace(u, "We ship", "Typed meanwhile: we ship")
	_, err := e.server.ExecuteCommand(t.Context(), attach)
	check(t, err)
	e.shows(u, "3 [whatever happens] Ada: Abrupt")
}

func TestAReplyReopensAResolvedThread(t *testing.T) {
	p, u := planProject(t)
	e := p.edit(session{}, "docs/plan.md")
	var added struct{ ID string }
	e.run(&added, "sidenote.comment", u, map[string]any{"range": e.find(u, "Monday"), "comment": "Sure?"})
	e.shows(u, "3 [Monday] Me: Sure?")
	e.run(nil, "sidenote.resolve", u, map[string]any{"id": added.ID})
	e.shows(u)
	e.run(nil, "sidenote.reply", u, map[string]any{"id": added.ID, "comment": "Not yet."})
	e.shows(u, "3 [Monday] Me: Sure?\nMe: Not yet.")
}

func TestCommentCommands(t *testing.T) {
	p, u := planProject(t)
	e := p.edit(session{}, "docs/plan.md")
	var added struct{ ID string }
	e.run(&added, "sidenote.comment", u, map[string]any{"range": e.find(u, "Monday"), "comment": "Sure?", "for": "human"})
	e.run(nil, "sidenote.edit", u, map[string]any{"id": added.ID, "comment": "Really?"})
	e.run(nil, "sidenote.reply", u, map[string]any{"id": added.ID, "comment": "Yes."})
	e.run(nil, "sidenote.resolve", u, map[string]any{"id": added.ID})
	e.shows(u)
	e.run(nil, "sidenote.reopen", u, map[string]any{"id": added.ID})
	e.run(nil, "sidenote.comment", u, map[string]any{"range": e.find(u, "yet"), "suggest": ""})
	e.shows(u, "3 [Monday] Me: Really? (for a human)\nMe: Yes.", "7 [yet] Me suggests removing this")

	var listed struct{ Threads []listedThread }
	e.run(&listed, "sidenote.threads", u)
	equal(t, listed.Threads[1].Range, e.find(u, "yet"))
	equal(t, listed.Threads[1].Detail, "```diff\n- yet\n```")

	e.run(nil, "sidenote.delete", u, map[string]any{"id": added.ID})
	e.shows(u, "7 [yet] Me suggests removing this")
	var sent struct{ Marks int }
	e.run(&sent, "sidenote.sendFile") // the active document
	equal(t, sent.Marks, 1)
}

func TestWhatASelectionMeans(t *testing.T) {
	p := newProject(t, map[string]string{"a.md": "## A *title*\n\n- one\n- two\n\n| a | b |\n|---|---|\n| left | right |\n"})
	u := p.uri("a.md")
	e := p.edit(session{}, "a.md")
	cursor := func(part string) protocol.Range {
		return protocol.Range{Start: e.find(u, part).Start, End: e.find(u, part).Start}
	}
	for want, selection := range map[string]protocol.Range{
		"A *title*":  cursor("##"),
		"right":      cursor("ght"),
		"two":        e.find(u, "- two\n"),
		"one\n- two": e.find(u, "- one\n- two"),
		"itl":        e.find(u, "itl"),
	} {
		var selected struct{ Range protocol.Range }
		e.run(&selected, "sidenote.select", u, map[string]any{"range": selection})
		equal(t, selected.Range, e.find(u, want))
	}
}

func TestBadCommands(t *testing.T) {
	p, u := planProject(t)
	e := p.edit(session{}, "docs/plan.md")
	at := `"range":{"start":{"line":0,"character":2},"end":{"line":0,"character":6}}`
	for _, c := range [][3]string{
		{"sidenote.nothing", `{}`, "unknown command"},
		{"sidenote.resolve", `{}`, "no comment was named"},
		{"sidenote.resolve", `{"id":"zzzz"}`, "zzzz"},
		{"sidenote.resolve", `[]`, "a document URI, then an object"},
		{"sidenote.comment", `{"comment":"x"}`, "no range"},
		{"sidenote.comment", `{` + at + `}`, "empty"},
		{"sidenote.comment", `{` + at + `,"comment":"x","revision":"00"}`, "select it again"},
		{"sidenote.applyAll", `{}`, "no suggestion"},
		{"sidenote.askAgent", `{"id":"x"}`, "no agent command"},
	} {
		_, err := e.server.ExecuteCommand(t.Context(), &protocol.ExecuteCommandParams{
			Command: c[0], Arguments: []protocol.LSPAny{[]byte(`"` + u + `"`), []byte(c[1])},
		})
		fails(t, err, c[2])
	}
	equal(t, exists(p.Abs(".sidenote/private")), false)
}

func TestUndoPutsTheTextBackAndReopensTheThread(t *testing.T) {
	p, u := planProject(t)
	id := p.suggest("docs/plan.md", "Monday", "Friday")
	e := p.edit(session{}, "docs/plan.md")
	check(t, e.choose(u, "Monday", applyFriday))
	e.save(u)
	await(t, func() bool { return p.thread(id).Resolved }, true)

	e.run(nil, "sidenote.undo", u, map[string]any{"id": id})
	equal(t, e.text(u), plan)
	e.save(u)
	e.shows(u, "3 [Monday] Ada suggests “Friday”")
	equal(t, p.thread(id).Resolved, false)
}
