package handoff

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Markdown returns the threads as a review that reads well wherever it is pasted.
func (l Listing) Markdown() string {
	p, file := &prose{}, ""
	for i, t := range l.Threads {
		if i == 0 || t.File != file {
			file = t.File
			p.line("## %s\n", Code(cmp.Or(file, "The running app")))
		}
		p.line("**%s**%s\n", placeOf(t), aboutThread(t))
		p.speech(t.Author, t.Comment, suggestionOf(t))
		for _, reply := range t.Replies {
			p.speech(reply.Author, reply.Comment, "")
		}
		if t.Proposal != nil {
			p.line("Proposed source:\n\n%s\n", Fenced("", *t.Proposal+"\n"))
		}
	}
	return strings.TrimSuffix(p.String(), "\n")
}

func placeOf(t ThreadJSON) string {
	switch a := t.Anchor; {
	case t.Scope != "":
		return "The whole file"
	case t.File == "":
		return "On the page"
	case t.IsOld():
		return fmt.Sprintf("Removed near line %d", a.NearLine)
	case a.SpanJSON == nil:
		return fmt.Sprintf("Near line %d (%s)", a.NearLine, a.State)
	case a.Line != a.EndLine:
		return fmt.Sprintf("Lines %d-%d", a.Line, a.EndLine)
	}
	return fmt.Sprintf("Line %d", t.Anchor.Line)
}

func aboutThread(t ThreadJSON) (about string) {
	quote := t.Anchor.Quote
	if t.Page != nil {
		quote = t.Page.Text
	}
	if quote = plaintext.OneLine(excerpt(quote)); quote != "" {
		about = ", on " + Code(quote)
	}
	if t.ResolvedAt != nil {
		about += " (resolved)"
	}
	return about
}

func suggestionOf(t ThreadJSON) string {
	switch text := cmp.Or(t.AfterSource, t.After); {
	case text == nil:
		return ""
	case *text == "":
		return "Suggests removing this."
	default:
		return "Suggests: " + Code(*text)
	}
}

// speech quotes what somebody wrote, so that no markup in it reaches past its end.
func (p *prose) speech(by queue.Author, comment, suggestion string) {
	p.line("%s:\n", escapeMarkdown(plaintext.OneLine(nameOf(by))))
	for _, text := range []string{suggestion, strings.TrimSpace(queue.PlainMentions(comment))} {
		if text != "" {
			p.quote(text)
		}
	}
}
