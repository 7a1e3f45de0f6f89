package lsp

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/internal/terminal"
	"github.com/sidenote-lsp/sidenote/queue"
)

// How many characters of a quote or comment are shown. More would push the rest of a line out of view.
const (
	quoteWidth = 60 // in a message
	labelWidth = 32 // in a menu, lens or hint
)

// message is a thread as a diagnostic. Its first line stands alone, since editors often show no more.
func message(t *view.Thread) string {
	var b strings.Builder
	switch {
	case t.IsOld() && t.IsWhole():
		b.WriteString("On the file before the change. ")
	case t.IsOld():
		b.WriteString("On the old text " + quoted(t.Anchor.Quote, quoteWidth) + ". ")
	case t.Place.State == anchor.Detached:
		b.WriteString("Comment detached from " + quoted(t.Anchor.Quote, quoteWidth) + ". ")
	case t.Place.State == anchor.Ambiguous:
		b.WriteString("Comment on " + quoted(t.Anchor.Quote, quoteWidth) + " is ambiguous. ")
	}
	b.WriteString(name(t.Author))
	switch {
	case t.IsInsertion():
		b.WriteString(" suggests inserting " + quoted(t.NewText(), quoteWidth))
	case t.Type == queue.Text:
		b.WriteString(" suggests " + quoted(t.NewText(), quoteWidth))
	case t.Type == queue.Remove:
		b.WriteString(" suggests removing this")
	case t.Type == queue.Point:
		b.WriteString(" wants something here")
	}
	if t.Comment != "" {
		b.WriteString(": " + queue.PlainMentions(t.Comment))
	}
	if t.Spent {
		b.WriteString(" (the edit has been made)")
	} else if t.Place.State == anchor.Changed {
		b.WriteString(" (the text has changed)")
	}
	if t.For == queue.Human {
		b.WriteString(" (for a human)")
	}
	if n := len(t.Replies); n > 0 {
		if n > 1 {
			b.WriteString("\n(" + count(n-1, "earlier reply", "earlier replies") + ")")
		}
		b.WriteString("\n" + name(t.Replies[n-1].Author) + ": " + queue.PlainMentions(t.Replies[n-1].Comment))
	}
	if t.Proposal != nil && !t.Spent {
		b.WriteString("\n" + name(t.Proposal.Author) + " proposes " + quoted(t.Proposal.Source, quoteWidth))
	}
	return printable(b.String())
}

// gist is the fewest words that tell a thread from its neighbours.
func gist(t *view.Thread) string {
	switch {
	case t.Proposal != nil:
		return quoted(t.Proposal.Source, labelWidth)
	case t.Type == queue.Text:
		return quoted(t.NewText(), labelWidth)
	case t.Type == queue.Remove:
		return "remove " + quoted(t.Anchor.Quote, labelWidth)
	}
	return quoted(queue.PlainMentions(t.Comment), labelWidth)
}

// editName is the product's word for a thread's edit.
func editName(t *view.Thread) string {
	if t.Proposal != nil {
		return "proposal"
	}
	return "suggestion"
}

func name(a queue.Author) string {
	return shorten(cmp.Or(a.Name, a.Email, "A reviewer"), labelWidth)
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

func quoted(text string, width int) string { return "“" + shorten(text, width) + "”" }

// shorten makes text one printable line of at most width characters and an ellipsis.
func shorten(text string, width int) string {
	n := 0
	for i := range text {
		if n++; n > width {
			text = strings.TrimSpace(text[:i]) + "…"
			break
		}
	}
	return strings.ReplaceAll(printable(text), "\n", " ")
}

// printable spells out control characters other than line feeds and tabs: many editors run in a terminal.
func printable(text string) string { return terminal.Safe(strings.ReplaceAll(text, "\r\n", "\n")) }

// inert makes text safe for a notification, where VS Code would turn [label](command:name) into a button.
func inert(text string) string {
	return strings.ReplaceAll(printable(text), "](", "] (")
}
