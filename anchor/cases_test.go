package anchor_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

func parse(t testing.TB, format document.Format, source string) *document.Document {
	t.Helper()
	d, err := document.Parse(format, source)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// unmark takes the « » out of a source and returns the range that they enclose.
func unmark(marked string) (string, document.Range) {
	before, rest, _ := strings.Cut(marked, "«")
	inside, after, _ := strings.Cut(rest, "»")
	return before + inside + after, document.Range{Start: len(before), End: len(before) + len(inside)}
}

// describer spares the tests that make many anchors in one document from indexing it for each.
var describer = anchor.NewResolver(nil)

// describe makes an anchor and sends it through JSON, as a queue does.
func describe(t testing.TB, d *document.Document, r document.Range) anchor.Anchor {
	t.Helper()
	a, err := describer.Describe(d, r)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := json.Marshal(a)
	if err != nil {
		t.Fatal(err)
	}
	var read anchor.Anchor
	if err := json.Unmarshal(stored, &read); err != nil {
		t.Fatal(err)
	}
	return read
}

func withSnapshots(snapshots ...*document.Document) *anchor.Resolver {
	return anchor.NewResolver(func(revision string) *document.Document {
		for _, d := range snapshots {
			if d.Revision() == revision {
				return d
			}
		}
		return nil
	})
}

// draw marks a result in the source: « » around a place, ‹ › around each candidate, ‸ at the nearest place.
func draw(source string, result anchor.Result) string {
	var edits []document.Edit
	mark := func(at int, sign string) {
		edits = append(edits, document.Edit{Range: document.Range{Start: at, End: at}, Text: sign})
	}
	switch result.State {
	case anchor.Detached:
		mark(result.Near, "‸")
	case anchor.Ambiguous:
		for _, c := range result.Candidates {
			mark(c.Start, "‹")
			mark(c.End, "›")
		}
	default:
		mark(result.Range.Start, "«")
		mark(result.Range.End, "»")
	}
	return document.Apply(source, edits)
}

var withoutMarks = strings.NewReplacer("«", "", "»", "", "‹", "", "›", "", "‸", "").Replace

// TestCases reads testdata/*.txtar. A file named NAME.EXT is a document with a
// comment between « and ». Each file after it, named "STATE: what happened", is
// a later revision with the result drawn in. One whose name starts with
// "snapshot " needs the snapshot, and without it need only be no place at all.
//
// Each case runs with and without a snapshot, and with every mix of LF and CRLF.
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var start txtar.File
		for _, file := range txtar.Parse(data).Files {
			state, _, isResult := strings.Cut(file.Name, ": ")
			if !isResult {
				start = file
				continue
			}
			t.Run(start.Name+"/"+file.Name, func(t *testing.T) {
				runCase(t, document.FormatOf(start.Name), string(start.Data), string(file.Data), state)
			})
		}
	}
}

func runCase(t *testing.T, format document.Format, marked, drawn, state string) {
	state, needsSnapshot := strings.CutPrefix(state, "snapshot ")
	asWritten := func(s string) string { return s }
	onWindows := func(s string) string { return plaintext.BOM + strings.ReplaceAll(s, "\n", "\r\n") }
	for _, saved := range [][2]func(string) string{{asWritten, asWritten}, {asWritten, onWindows}, {onWindows, asWritten}, {onWindows, onWindows}} {
		source, r := unmark(saved[0](marked))
		want := saved[1](drawn)
		old, now := parse(t, format, source), parse(t, format, withoutMarks(want))
		a := describe(t, old, r)
		for mode, resolver := range map[string]*anchor.Resolver{"with a snapshot": withSnapshots(old), "without a snapshot": withSnapshots()} {
			result := resolver.Resolve(now, []anchor.Anchor{a})[0]
			unplaced := result.State == anchor.Detached || result.State == anchor.Ambiguous
			if got := draw(now.Source(), result); (got != want || string(result.State) != state) && (!needsSnapshot || mode == "with a snapshot" || !unplaced) {
				t.Errorf("%s it is %s:\n%s\nwant %s:\n%s", mode, result.State, got, state, want)
			}
		}
		if t.Failed() {
			return
		}
	}
}
