package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/terminal"
	"github.com/sidenote-lsp/sidenote/queue"
)

// printThread writes one line that an editor can jump from. All else is indented, so that no
// comment can pass for another thread's line.
func printThread(out io.Writer, path string, t handoff.ThreadJSON) {
	t.Comment = queue.PlainMentions(t.Comment)
	first, rest, _ := strings.Cut(strings.TrimSpace(handoff.Gist(t)), "\n")
	terminal.Print(out, terminal.Bold, strings.ReplaceAll(handoff.Location(path, t), "\n", `\n`)+":")
	if t.IsOld() {
		terminal.Print(out, terminal.Yellow, " (old side)")
	} else if t.Anchor.State != anchor.Exact && t.File != "" {
		terminal.Print(out, terminal.Yellow, " ("+string(t.Anchor.State)+")")
	}
	if t.Type == queue.Point && t.Visual == nil {
		fmt.Fprint(out, " Insert here:")
	}
	fmt.Fprint(out, " ", strings.TrimSpace(first))
	tags := []string{handoff.ShortID(t.ID), t.Author.Name}
	if at := t.Anchor.SpanJSON; at != nil && at.Cell > 0 {
		tags = append(tags, fmt.Sprintf("cell %d", at.Cell))
	}
	if t.SetAside {
		tags = append(tags, strings.TrimSuffix("set aside, from "+t.Branch, ", from "))
	}
	if t.ResolvedBy != nil {
		tags = append(tags, "resolved by "+string(*t.ResolvedBy))
	} else if t.ResolutionTarget == queue.Human {
		tags = append(tags, "for a human")
	}
	terminal.Print(out, terminal.Faint, " ["+plaintext.OneLine(strings.Join(tags, " "))+"]")
	fmt.Fprintln(out)

	detail := func(label, text string) { printIndented(out, label+text) }
	detail("", rest)
	printSubject(t, detail)
	for _, candidate := range t.Anchor.Candidates {
		detail("perhaps at ", fmt.Sprintf("%d:%d", candidate.Line, candidate.Column))
	}
	if t.After != nil && t.Comment != "" {
		t.Comment = ""
		detail("suggestion: ", handoff.Gist(t))
	}
	if len(t.Places) > 1 {
		detail("", fmt.Sprintf("at %d places, which --json lists", len(t.Places)))
	}
	if t.Applied && t.ResolvedBy == nil {
		detail("", "its edit has been made")
	}
	if t.Proposal != nil {
		detail("proposal: ", strconv.QuoteToGraphic(*t.Proposal))
	}
	for _, reply := range t.Replies {
		detail(cmp.Or(reply.Author.Name, string(reply.Author.Kind))+": ", queue.PlainMentions(reply.Comment))
	}
	if t.Origin != nil {
		detail("", t.Origin.URL)
	}
}

// printSubject says what a thread is on, and what has become of that.
func printSubject(t handoff.ThreadJSON, detail func(label, text string)) {
	quote := t.Anchor.Quote
	if t.Page != nil { // The anchor is only the nearest source.
		quote = t.Page.Text
	}
	if t.Scope != "" {
		detail("on ", "the whole file")
	} else if quote != "" {
		detail("on ", excerpt(quote))
	}
	if t.Page != nil && t.Page.Context != "" {
		detail("in ", excerpt(t.Page.Context))
	}
	if t.Page != nil {
		detail("selector when commented: ", strconv.QuoteToGraphic(t.Page.Selector))
	}
	switch {
	case t.Anchor.State != anchor.Changed:
	case t.Anchor.CurrentQuote == "":
		detail("", "the source here was edited")
	case t.Page != nil:
		detail("its source now ", excerpt(t.Anchor.CurrentQuote))
	default:
		detail("now ", excerpt(t.Anchor.CurrentQuote))
	}
}
