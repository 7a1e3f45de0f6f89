package lsp

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
)

// A fakePreview stands where the page would, on the server's own workspace.
type fakePreview struct {
	workspace             atomic.Pointer[review.Workspace]
	starts, pages, closes atomic.Int32
}

func (f *fakePreview) start(w *review.Workspace) (Preview, error) {
	f.workspace.Store(w)
	f.starts.Add(1)
	return f, nil
}

func (f *fakePreview) URL(file string) string { return "http://127.0.0.1:1/" + file + "#token=t" }
func (f *fakePreview) FrameURL() string       { return "http://127.0.0.1:2" }
func (f *fakePreview) Pages() int             { return int(f.pages.Load()) }
func (f *fakePreview) Close() error           { f.closes.Add(1); return nil }

// focus returns a function that gives the newest focus that the page has heard of.
func (f *fakePreview) focus(t *testing.T) func() event.Focus {
	changes := f.workspace.Load().Events.Subscribe()
	t.Cleanup(changes.Close)
	var last event.Focus
	return func() event.Focus {
		if focus := changes.Take().Focus; focus != nil {
			last = *focus
		}
		return last
	}
}

const planURL = "http://127.0.0.1:1/docs/plan.md#token=t"

func TestOpenPreview(t *testing.T) {
	p, u := planProject(t)
	id := p.comment("docs/plan.md", "Monday", "Too soon")
	var preview fakePreview
	e := p.edit(session{preview: preview.start}, "docs/plan.md")
	e.shows(u, "3 [Monday] Ada: Too soon")
	equal(t, preview.starts.Load(), 0)

	var opened openedPreview
	e.run(&opened, "sidenote.openPreview", u)
	equal(t, opened, openedPreview{URL: planURL, FrameURL: "http://127.0.0.1:2"})
	e.awaitHeard(protocol.MethodWindowShowDocument, `"uri":"`+planURL+`","external":true`)

	check(t, e.choose(u, "Monday", "Show in the preview"))
	e.awaitHeard(protocol.MethodWindowShowDocument, planURL+"&thread="+id)

	changes := preview.workspace.Load().Events.Subscribe()
	defer changes.Close()
	preview.pages.Store(1)
	e.run(&opened, "sidenote.openPreview", u, map[string]any{"id": id})
	equal(t, opened.Shown, true)
	equal(t, len(e.heard(protocol.MethodWindowShowDocument)), 2)

	check(t, e.server.Shutdown(t.Context()))
	equal(t, []int32{preview.starts.Load(), preview.closes.Load()}, []int32{1, 1})
}

func TestOpenBrowserOption(t *testing.T) {
	p, u := planProject(t)
	e := p.edit(session{preview: new(fakePreview).start, options: map[string]any{"openBrowser": false}})
	var opened openedPreview
	e.run(&opened, "sidenote.openPreview", u)
	equal(t, opened.URL, planURL)
	e.run(&opened, "sidenote.openPreview") // with no document, the index
	equal(t, opened.URL, "http://127.0.0.1:1/#token=t")
	equal(t, e.heard(protocol.MethodWindowShowDocument), nil)
}

func TestServerOpensTheBrowserForHelix(t *testing.T) {
	p, _ := planProject(t)
	script := filepath.Join(t.TempDir(), "browser")
	check(t, os.WriteFile(script, []byte("#!/bin/sh\necho \"$1\" > \"$0.url\"\n"), 0o755))
	t.Setenv("BROWSER", script)
	e := p.edit(session{editor: "helix", preview: new(fakePreview).start}, "docs/plan.md")
	e.run(nil, "sidenote.openPreview")
	await(t, func() string { url, _ := os.ReadFile(script + ".url"); return string(url) }, planURL+"\n")

	t.Setenv("BROWSER", script+"-missing")
	e.run(nil, "sidenote.openPreview")
	e.awaitHeard(protocol.MethodWindowShowMessage, planURL)
}

func TestPreviewFollowsTheCursor(t *testing.T) {
	p, u := planProject(t)
	p.write("other.md", "😀 Other.\n")
	var preview fakePreview
	e := p.edit(session{preview: preview.start}, "docs/plan.md")
	e.run(nil, "sidenote.openPreview", u)
	focus := preview.focus(t)

	// An editor that does not report its cursor is followed by what it opens and edits.
	e.open(p.uri("other.md"))
	await(t, focus, event.Focus{File: "other.md", Offset: -1})
	e.replace(u, "Monday", "Friday")
	await(t, focus, event.Focus{File: "docs/plan.md", Offset: strings.Index(plan, "Monday")})

	check(t, e.conn.Notify(t.Context(), methodCursor, &protocol.TextDocumentPositionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: p.uri("other.md")}, Position: protocol.Position{Character: 3},
	}))
	await(t, focus, event.Focus{File: "other.md", Offset: 5})
}

func TestThePageActsInTheEditor(t *testing.T) {
	p, u := planProject(t)
	id := p.suggest("docs/plan.md", "Monday", "Friday")
	var preview fakePreview
	e := p.edit(session{preview: preview.start, options: map[string]any{"openBrowser": false}}, "docs/plan.md")
	e.run(nil, "sidenote.openPreview", u)
	w := preview.workspace.Load()

	view, err := w.View("docs/plan.md")
	check(t, err)
	check(t, w.Editor().Reveal(t.Context(), view, document.Range{Start: 2, End: 6}))
	var shown protocol.ShowDocumentParams
	check(t, protocol.Unmarshal([]byte(e.heard(protocol.MethodWindowShowDocument)[0]), &shown))
	equal(t, protocol.Location{URI: shown.URI, Range: *shown.Selection}, protocol.Location{URI: u, Range: e.find(u, "Plan")})

	outcome, err := w.Edits.Accept(t.Context(), ada, edits.Shown{Key: p.key(id)})
	check(t, err)
	equal(t, outcome.Applied, []string{id})
	contains(t, e.text(u), "on Friday")
	equal(t, onDisk(u), plan)
}

func TestPreviewThatCannotStart(t *testing.T) {
	p, _ := planProject(t)
	e := p.edit(session{preview: func(*review.Workspace) (Preview, error) { return nil, errors.New("no port") }}, "docs/plan.md")
	_, err := e.server.ExecuteCommand(t.Context(), &protocol.ExecuteCommandParams{Command: commandOpenPreview})
	fails(t, err, "cannot start the preview: no port")
}

func (f *fakePreview) ChangeURL(spec change.Spec) (string, error) {
	return f.URL("?" + spec.Query()), nil
}

func TestOpenChange(t *testing.T) {
	p, u := planProject(t)
	var preview fakePreview
	e := p.edit(session{preview: preview.start}, "docs/plan.md")
	var opened openedPreview
	e.run(&opened, "sidenote.openChange", u, map[string]any{"base": "main"})
	contains(t, opened.URL, "main")
	e.awaitHeard(protocol.MethodWindowShowDocument, opened.URL)
}
