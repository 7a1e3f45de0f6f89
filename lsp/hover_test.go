package lsp

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

func TestHover(t *testing.T) {
	p, u := planProject(t)
	id := p.add("docs/plan.md", "Monday", review.Draft{Type: queue.Text, After: "Friday", Comment: "Give it a week.", For: queue.Human})
	check(t, p.Threads.Reply(t.Context(), store.Agent, p.key(id), "Agreed."))
	e := p.edit(session{}, "docs/plan.md")
	equal(t, regexp.MustCompile(`· .*`).ReplaceAllString(e.hover(u, "onday"), "· DATE"),
		"**Ada** · DATE\n\nGive it a week.\n\n```diff\n- Monday\n+ Friday\n```\n\n**agent** · DATE\n\nAgreed.\n\nFor a human to resolve")
	equal(t, e.hover(u, "ship"), "")
}

func TestUsersTextStaysText(t *testing.T) {
	for _, text := range []string{
		"[run](command:workbench.action.terminal.new)",
		"<command:workbench.action.quit> <a href=\"command:x\">x</a>",
		"[run]\n\n[run]: command:x",
		"\\[run\\\\](command:x) ![i](file:///x.png)",
		"a\n```\n[run](command:x)\n```\n~~~",
		"a\r```\r[run](command:x)",
		"# title\n---\n> \x1b]0;title\x07 \u009b31m",
	} {
		p, u := planProject(t)
		id := p.add("docs/plan.md", "Monday", review.Draft{Type: queue.Text, After: text, Comment: text})
		check(t, p.Threads.Reply(t.Context(), queue.Author{Name: text, Kind: queue.Human}, p.key(id), text+" @[Me](mailto:me@example.com)"))
		e := p.edit(session{}, "docs/plan.md")

		hover := e.hover(u, "Monday")
		doc, err := document.Parse(document.Markdown, hover)
		check(t, err)
		for id := 0; ; id++ {
			element, ok := doc.Element(id)
			if !ok {
				break
			}
			// A bare e-mail or web address is still a link, to where it says.
			if href := doc.Attribute(id, "href"); element.Tag == "a" && strings.HasSuffix(href, doc.ElementText(id)) && !strings.HasPrefix(href, "command:") {
				continue
			}
			if !slices.Contains([]string{"p", "strong", "br", "pre", "code"}, element.Tag) {
				t.Errorf("%q made a <%s> in:\n%s", text, element.Tag, hover)
			}
		}

		e.awaitHeard(protocol.MethodWindowShowMessage, "mentioned you")
		titles, _ := e.actions(u, e.find(u, "Monday"))
		told := e.heard(protocol.MethodWindowShowMessage)[0]
		if all := hover + told + strings.Join(titles, "") + string(e.published(u)[0].Message.(protocol.String)); strings.ContainsAny(all, "\x1b\x07\u009b\r") {
			t.Errorf("a control character reached the editor: %q", all)
		}
		if strings.Contains(told, "](") {
			t.Errorf("a link reached a notification: %s", told)
		}
	}
}

func TestLensesAndHints(t *testing.T) {
	p, u := planProject(t)
	e := p.edit(session{}, "docs/plan.md")
	p.suggest("docs/plan.md", "Monday", "Friday")
	check(t, p.Threads.Reply(t.Context(), store.Agent, p.key(p.comment("docs/plan.md", "ship", "To whom?")), "Everyone."))
	await(t, func() bool { return len(e.heard(protocol.MethodWorkspaceCodeLensRefresh)) > 0 }, true)
	await(t, func() bool { return len(e.heard(protocol.MethodWorkspaceInlayHintRefresh)) > 0 }, true)

	document := protocol.TextDocumentIdentifier{URI: u}
	lenses, err := e.server.CodeLens(t.Context(), &protocol.CodeLensParams{TextDocument: document})
	check(t, err)
	equal(t, len(lenses), 1)
	equal(t, []any{lenses[0].Range.Start.Line, lenses[0].Command.Title}, []any{uint32(2), "1 comment · 1 suggestion · 1 reply"})

	hints, err := e.server.InlayHint(t.Context(), &protocol.InlayHintParams{TextDocument: document, Range: e.find(u, plan)})
	check(t, err)
	got := map[protocol.Position]any{}
	for _, hint := range hints {
		got[hint.Position] = hint.Label
	}
	equal(t, got, map[protocol.Position]any{
		e.find(u, "ship").End: protocol.String("✎ Ada, 1 reply"), e.find(u, "Monday").End: protocol.String("→ “Friday”"),
	})
}
