package lsp

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

const plan = `# Plan

We ship the **first** draft on Monday, whatever happens.

| Step | Owner |
|---|---|
| Build | nobody yet |

The last paragraph closes the plan.
`

func planProject(t *testing.T) (project, uri.URI) {
	p := newProject(t, map[string]string{"docs/plan.md": plan})
	return p, p.uri("docs/plan.md")
}

func TestUnopenedFiles(t *testing.T) {
	p, u := planProject(t)
	id := p.comment("docs/plan.md", "nobody yet", "Who?")
	e := p.edit(session{})
	e.shows(u, "7 [nobody yet] Ada: Who?")
	d := e.published(u)[0]
	source, _ := d.Source.Get()
	equal(t, []any{source, d.Code, d.Severity}, []any{"sidenote", protocol.String(id), protocol.DiagnosticSeverityInformation})

	p.write("src/new/app.js", "let a = 1\nlet b = 2\n")
	p.comment("src/new/app.js", "b = 2", "Why two?")
	e.shows(p.uri("src/new/app.js"), "2 [b = 2] Ada: Why two?")

	check(t, p.Threads.Reply(t.Context(), store.Agent, p.key(id), "Not decided."))
	e.shows(u, "7 [nobody yet] Ada: Who?\nagent: Not decided.")
	check(t, p.Threads.Resolve(t.Context(), ada, p.key(id), false))
	e.shows(u)
}

func TestACommentOnRemovedTextIsWhereItStood(t *testing.T) {
	p, u := planProject(t)
	before, err := p.View("docs/plan.md")
	check(t, err)
	p.write("docs/plan.md", strings.Replace(plan, "We ship the **first** draft on Monday, whatever happens.\n\n", "", 1))
	target := view.Target{File: "docs/plan.md", Doc: before.Doc, Range: before.Doc.Find("on Monday")[0], Old: queue.Old{Side: queue.SideOld}}
	_, err = p.Add(t.Context(), ada, review.Draft{Target: target, Comment: "Why did the date go?"})
	check(t, err)
	e := p.edit(session{})
	e.shows(u, "3 [] On the old text “on Monday”. Ada: Why did the date go?")
	equal(t, e.published(u)[0].Severity, protocol.DiagnosticSeverityInformation)
}

func TestDiagnosticsFollowTyping(t *testing.T) {
	p, u := planProject(t)
	p.comment("docs/plan.md", "on Monday", "Too soon")
	e := p.edit(session{}, "docs/plan.md")
	e.replace(u, "We ship", "Intro.\n\n😀 We ship")
	e.shows(u, "5 [on Monday] Ada: Too soon")
	e.replace(u, "Monday", "Mondays")
	e.replace(u, "on Mon", "on Sun")
	await(t, func() bool {
		return strings.HasSuffix(string(e.published(u)[0].Message.(protocol.String)), "(the text has changed)")
	}, true)
	contains(t, e.hover(u, "Sunday"), "It was “on Monday”")

	e.replace(u, "😀 We ship the **first** draft on Sundays, whatever happens.\n\n", "")
	await(t, func() protocol.DiagnosticSeverity { return e.published(u)[0].Severity }, protocol.DiagnosticSeverityWarning)
	d := e.published(u)[0]
	equal(t, d.Range.Start, d.Range.End)
	contains(t, string(d.Message.(protocol.String)), "detached", "on Monday", "Too soon")

	e.close(u)
	e.shows(u, "3 [on Monday] Ada: Too soon")
}

func TestEditsAreAppliedInOrder(t *testing.T) {
	p, u := planProject(t)
	e := p.edit(session{}, "docs/plan.md")
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		runes := []rune(e.text(u))
		from := random.IntN(len(runes))
		start, end := len(string(runes[:from])), len(string(runes[:min(from+random.IntN(2), len(runes))]))
		e.change(u, protocol.TextEdit{
			Range:   protocol.Range{Start: positionIn(e.text(u), start), End: positionIn(e.text(u), end)},
			NewText: []string{"a", "😀", "日", "\n", " "}[random.IntN(5)],
		})
	}
	e.change(u, protocol.TextEdit{NewText: "Start.\n\n"})
	var selected struct{ Revision string }
	e.run(&selected, "sidenote.select", u, map[string]any{"range": e.find(u, "Start")})
	p.write("copy.md", e.text(u))
	view, err := p.View("copy.md")
	check(t, err)
	equal(t, selected.Revision, view.Doc.Revision())
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const text = "😀日本 first words\n\nSome *é* second words\n"
	for name, saved := range map[string]string{
		"plain.md":            text,
		"windows.MD":          plaintext.BOM + strings.ReplaceAll(text, "\n", "\r\n"),
		"a b/ü #1 (100%)?.md": text,
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, map[string]string{name: saved})
			u := p.uri(name)
			p.suggest(name, "first", "1st")
			p.comment(name, "second", "Hm")
			e := p.edit(session{editor: "neovim"})
			e.shows(u, "1 [first] Ada suggests “1st”", "3 [second] Ada: Hm")
			e.open(u)
			check(t, e.choose(u, "first", "Apply suggestion: “1st”"))
			equal(t, e.text(u), strings.Replace(plaintext.TrimBOM(saved), "first", "1st", 1))
			e.shows(u, "3 [second] Ada: Hm")
		})
	}
}

func TestSpellingsOfOneURI(t *testing.T) {
	for _, spellings := range [][]string{
		{"file:///C:/a%20b/%c3%bc.md", "file:///c%3A/a%20b/%C3%BC.md", "file:///c:/a b/ü.md"},
		{"file:///home/a(1)+b.md", "file:///home/a%281%29%2Bb.md"},
	} {
		seen := map[documentURI]bool{}
		for _, spelling := range spellings {
			var asDocument protocol.TextDocumentIdentifier
			var asArgument documentURI
			check(t, codec{}.Unmarshal([]byte(`{"uri":"`+spelling+`"}`), &asDocument))
			check(t, asArgument.UnmarshalText([]byte(spelling)))
			seen[asDocument.URI], seen[asArgument] = true, true
		}
		equal(t, len(seen), 1)
	}
}

func TestSymlinks(t *testing.T) {
	p, direct := planProject(t)
	p.comment("docs/plan.md", "Monday", "Too soon")
	link := filepath.Join(t.TempDir(), "link")
	check(t, os.Symlink(p.Root(), link))
	linked := uri.File(filepath.Join(link, "docs/plan.md"))
	const want = "3 [Monday] Ada: Too soon"

	e := start(t, session{folders: []string{link}})
	e.shows(linked, want)
	e.open(direct)
	e.shows(direct, want)
	e.shows(linked)
	e.open(linked)
	e.shows(linked, want)

	// Positions in one buffer would be wrong in the other once they differ.
	e.replace(linked, "# Plan", "# Plan\n")
	e.shows(linked, "4 [Monday] Ada: Too soon")
	e.shows(direct)
	e.close(linked)
	e.shows(direct, want)
}

func TestSeveralFolders(t *testing.T) {
	files := map[string]string{"a.md": "One word.\n"}
	first, second := newProject(t, files), newProject(t, files)
	nested := projectAt(t, first.Abs("inner"), files)
	for name, p := range map[string]project{"first": first, "second": second, "nested": nested} {
		p.comment("a.md", "word", name)
	}
	e := first.edit(session{})
	e.shows(first.uri("a.md"), "1 [word] Ada: first")
	e.shows(nested.uri("a.md"), "1 [word] Ada: nested")
	e.open(nested.uri("a.md"))
	e.replace(nested.uri("a.md"), "One", "\nOne")
	e.shows(nested.uri("a.md"), "2 [word] Ada: nested")

	check(t, e.server.DidChangeWorkspaceFolders(t.Context(), &protocol.DidChangeWorkspaceFoldersParams{Event: protocol.WorkspaceFoldersChangeEvent{
		Added: []protocol.WorkspaceFolder{{URI: uri.File(second.Root())}}, Removed: []protocol.WorkspaceFolder{{URI: uri.File(first.Root())}},
	}}))
	e.shows(second.uri("a.md"), "1 [word] Ada: second")
	e.shows(first.uri("a.md"))
}

func TestFileOutsideEveryFolder(t *testing.T) {
	p, u := planProject(t)
	e := start(t, session{})
	e.open(u)
	p.comment("docs/plan.md", "Monday", "Too soon")
	e.shows(u, "3 [Monday] Ada: Too soon")
	e.close(u)
	e.shows(u)
}

func TestWhatIsNotADocumentIsIgnored(t *testing.T) {
	p, plain := planProject(t)
	p.write(".git/COMMIT_EDITMSG", "text")
	e := p.edit(session{}, "docs/plan.md")
	for _, u := range []uri.URI{"untitled:Untitled-1", "git:/docs/plan.md?HEAD", p.uri(".git/COMMIT_EDITMSG")} {
		e.open(u)
		e.change(u, protocol.TextEdit{NewText: "typed"})
		equal(t, e.hover(u, "typed"), "")
		titles, _ := e.actions(u, protocol.Range{})
		equal(t, titles, nil)
		e.close(u)
	}
	e.replace(plain, "Monday", "Friday")
	equal(t, e.hover(plain, "Friday"), "")
	check(t, e.server.Shutdown(t.Context()))
	equal(t, e.heard(protocol.MethodWindowShowMessage), nil)
	equal(t, e.heard(protocol.MethodTextDocumentPublishDiagnostics), nil)
	equal(t, exists(p.Abs(".sidenote")), false)
}

func TestAmbiguousComment(t *testing.T) {
	const line = "A sentence that is pasted more than once.\n"
	p := newProject(t, map[string]string{"a.md": line})
	u, id := p.uri("a.md"), p.comment("a.md", "pasted", "Which?")
	p.write("a.md", "Before.\n\n"+line+"\n"+line+"\nAfter.\n")
	e := p.edit(session{}, "a.md")
	await(t, func() int { return len(e.published(u)) }, 1)
	d := e.published(u)[0]
	equal(t, d.Severity, protocol.DiagnosticSeverityWarning)
	contains(t, string(d.Message.(protocol.String)), "ambiguous", "Which?")
	equal(t, len(d.RelatedInformation), 2)
	equal(t, d.RelatedInformation[0].Location, protocol.Location{URI: u, Range: e.find(u, "pasted")})

	_, actions := e.actions(u, d.Range)
	attach := actions["Attach to line 5, column 20"].Command
	e.run(nil, attach.Command, attach.Arguments[0], attach.Arguments[1])
	e.shows(u, "5 [pasted] Ada: Which?")
	equal(t, p.thread(id).Placed(), true)
}

func TestStaleBuffer(t *testing.T) {
	p, u := planProject(t)
	id := p.comment("docs/plan.md", "Monday", "Too soon")
	e := p.edit(session{editor: "neovim", options: map[string]any{"plugin": true}}, "docs/plan.md")
	e.shows(u, "3 [Monday] Ada: Too soon")
	equal(t, e.heard(methodChangedOnDisk), nil)

	p.write("docs/plan.md", "Written by the agent.\n\n"+plan)
	e.awaitHeard(methodChangedOnDisk, string(u))
	check(t, p.Threads.HandTo(t.Context(), ada, p.key(id), queue.Human))
	e.shows(u, "3 [Monday] Ada: Too soon (for a human)") // still where the buffer has it
}

func TestMessages(t *testing.T) {
	p, u := planProject(t)
	e := p.edit(session{}, "docs/plan.md")
	id := p.comment("docs/plan.md", "Monday", "Ask @[Bo](mailto:bo@example.com)")
	check(t, p.Threads.Reply(t.Context(), myself, p.key(id), "A note to @[Me](mailto:me@example.com)"))
	check(t, p.Threads.Reply(t.Context(), ada, p.key(id), "@[Me](mailto:ME@example.com), is this right?"))
	e.awaitHeard(protocol.MethodWindowShowMessage, "Ada mentioned you at docs/plan.md:3: @Me, is this right?")

	e.run(nil, "sidenote.send", u)
	e.awaitHeard(protocol.MethodWindowShowMessage, "Sent 1 comment to the agent.")
	check(t, p.Runs.Cancel(t.Context()))
	e.awaitHeard(protocol.MethodWindowShowMessage, "cancelled")
	equal(t, len(e.heard(protocol.MethodWindowShowMessage)), 3)

	log, err := os.OpenFile(p.Abs("docs/feedback-plan.jsonl"), os.O_CREATE|os.O_WRONLY, 0o644)
	check(t, err)
	_, err = log.WriteString("<<<<<<< HEAD\n")
	check(t, err)
	check(t, log.Close())
	e.awaitHeard(protocol.MethodWindowShowMessage, "feedback-plan.jsonl")
}
