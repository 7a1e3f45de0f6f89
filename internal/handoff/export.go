package handoff

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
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
	if quote = plaintext.OneLine(cut(quote, 0)); quote != "" {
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
	p.line("%s:\n", plain(plaintext.OneLine(nameOf(by))))
	for _, text := range []string{suggestion, strings.TrimSpace(queue.PlainMentions(comment))} {
		if text != "" {
			p.quote(text)
		}
	}
}

// plain escapes what Markdown would read as markup in a name.
func plain(name string) string {
	var out strings.Builder
	for _, r := range name {
		if strings.ContainsRune("\\`*_[]<>#&~|!$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Code writes a text as Markdown's code, in which it mentions nobody and links nowhere. One of several lines is a block,
// on a line of its own.
func Code(text string) string {
	if text = strings.Trim(plaintext.WithLF(text), "\n"); strings.Contains(text, "\n") {
		return "\n" + Fenced("", text+"\n")
	}
	ticks := backticksFor(text, "`")
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Fenced writes lines, each with its end, as a block of code that none of them can close.
func Fenced(language, lines string) string {
	fence := backticksFor(lines, "```")
	return fence + language + "\n" + lines + fence
}

func backticksFor(text, least string) string {
	for strings.Contains(text, least) {
		least += "`"
	}
	return least
}

// A diagnostic is one line of reviewdog's rdjsonl.
type diagnostic struct {
	Message  string `json:"message"`
	Location struct {
		Path  string   `json:"path"`
		Range *rdRange `json:"range,omitempty"`
	} `json:"location"`
	Severity    string            `json:"severity"`
	Source      map[string]string `json:"source"`
	Code        map[string]string `json:"code"`
	Suggestions []rdSuggestion    `json:"suggestions,omitempty"`
}

type rdSuggestion struct {
	Range rdRange `json:"range"`
	Text  string  `json:"text"`
}

type rdRange struct {
	Start rdPosition `json:"start"`
	End   rdPosition `json:"end,omitzero"`
}

// An rdPosition counts from 1, and its column in bytes.
type rdPosition struct {
	Line   int `json:"line"`
	Column int `json:"column,omitempty"`
}

func rdRangeOf(doc *document.Document, r document.Range) rdRange {
	at := func(offset int) rdPosition {
		before := doc.Source()[:offset]
		return rdPosition{1 + strings.Count(before, "\n"), offset - strings.LastIndexByte(before, '\n')}
	}
	return rdRange{at(r.Start), at(r.End)}
}

// maxDiagnostic is the longest line that reviewdog reads.
const maxDiagnostic = 64<<10 - 1

// WriteDiagnostics writes the threads as rdjsonl. It leaves out those on no file.
func (l Listing) WriteDiagnostics(out io.Writer) error {
	for _, t := range l.Threads {
		if t.File == "" {
			continue
		}
		d := diagnosticOf(t)
		line := encodeLine(d)
		for ; len(line) > maxDiagnostic; line = encodeLine(d) {
			if d.Suggestions == nil {
				d.Message = strings.ToValidUTF8(d.Message[:len(d.Message)/2], "") + "…"
			}
			d.Suggestions = nil
		}
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return nil
}

func encodeLine(d diagnostic) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(d) // It is plain.
	return line.Bytes()
}

func diagnosticOf(t ThreadJSON) diagnostic {
	d := diagnostic{Severity: "INFO", Source: map[string]string{"name": "sidenote"}, Code: map[string]string{"value": t.ID}}
	d.Location.Path, d.Message = t.File, nameOf(t.Author)+": "+queue.PlainMentions(Gist(t))
	for _, reply := range t.Replies {
		d.Message += "\n\n" + nameOf(reply.Author) + ": " + queue.PlainMentions(reply.Comment)
	}
	placed, _ := t.view.Thread(t.ID)
	switch {
	case t.Scope != "":
	case placed.Placed():
		d.Location.Range, d.Suggestions = new(rdRangeOf(t.view.Doc, placed.Place.Range)), suggestionsOf(t.view, placed)
	default:
		if d.Location.Range = (&rdRange{Start: rdPosition{Line: t.Anchor.NearLine}}); placed.IsAdrift() {
			d.Severity = "WARNING"
		}
		d.Message = placeOf(t) + aboutThread(t) + ". " + d.Message
	}
	if d.Suggestions == nil && t.Comment != "" && t.After != nil {
		d.Message += "\n\n" + suggestionOf(t)
	}
	return d
}

// suggestionsOf returns a thread's edits as one, since reviewdog offers each suggestion by itself.
func suggestionsOf(v *view.View, t view.Thread) []rdSuggestion {
	edits, _ := v.Edits(t) // One that cannot be made is only described.
	if len(edits) == 0 {
		return nil
	}
	source := v.Doc.Source()
	all, result := document.Range{Start: edits[0].Range.Start, End: edits[len(edits)-1].Range.End}, document.Apply(source, edits)
	return []rdSuggestion{{rdRangeOf(v.Doc, all), result[all.Start : len(result)-(len(source)-all.End)]}}
}
