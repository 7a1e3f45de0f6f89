package handoff

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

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
