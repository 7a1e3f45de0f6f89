package anchor_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
)

type reviewEntry struct{ Selector, AnchorText, AnchorSig, Comment string }

func (e reviewEntry) element() anchor.Element {
	return anchor.Element{Selector: e.Selector, Text: e.AnchorText, Signature: e.AnchorSig}
}

func readFixture(t *testing.T, name, queue string) (*document.Document, []reviewEntry) {
	read := func(name string) string {
		data, err := os.ReadFile("../queue/testdata/comment-review/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	var entries []reviewEntry
	for line := range strings.Lines(read(queue)) {
		var e reviewEntry
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		entries = append(entries, e)
	}
	return parse(t, document.FormatOf(name), read(name)), entries
}

func TestCommentReviewCommentsLand(t *testing.T) {
	type place struct {
		line, column int
		tag          string
	}
	for _, c := range []struct {
		name, queue string
		want        []place
	}{
		{"markdown/garden.md", "markdown/feedback-garden.jsonl", []place{
			{5, 3, "h1"}, {7, 1, "blockquote"}, {9, 3, "p"}, {11, 1, "p"}, {11, 17, "strong"}, {12, 9, "a"}, {14, 1, "p"},
			{19, 3, "li"}, {21, 5, "li"}, {23, 8, "li"}, {26, 1, "table"}, {26, 10, "th"}, {28, 14, "td"}, {29, 14, "td"},
			{31, 1, "img"}, {33, 1, "hr"}, {36, 1, "pre"}, {41, 3, "input"}, {43, 1, "p"}, {45, 1, "p"},
			{47, 37, "div"}, {47, 43, "span"}, {51, 1, "p"},
		}},
		{"html/page.html", "html/feedback-page.jsonl", []place{
			{4, 5, "h1"}, {6, 1, "main"}, {6, 40, "p"}, {6, 55, "img"}, {7, 59, "button"}, {7, 71, "input"}, {9, 40, "p"},
		}},
	} {
		d, entries := readFixture(t, c.name, c.queue)
		if len(entries) != len(c.want) {
			t.Fatalf("%s has %d comments, want %d", c.queue, len(entries), len(c.want))
		}
		for i, e := range entries {
			result := withSnapshots().Resolve(d, []anchor.Anchor{anchor.FromElement(e.element())})[0]
			spot, _ := d.Locate(result.Range)
			element, _ := d.Element(spot.From.Element)
			at := d.Position(result.Range.Start)
			if got := (place{at.Line, at.Column, element.Tag}); result.State != anchor.Exact || !spot.Whole || got != c.want[i] {
				t.Errorf("%q is %s at %v, want %v", e.Comment, result.State, got, c.want[i])
			}
			// We name the element as it did, but for a code block, and half a character.
			want := e.element()
			want.Selector, want.Text = strings.TrimSuffix(want.Selector, " > code"), strings.TrimSuffix(want.Text, "\uFFFD")
			if got := anchor.DescribeElement(d, result.Range); got != want {
				t.Errorf("%q is described as %q, want %q", e.Comment, got, want)
			}
		}
	}
}

func TestCommentReviewCommentsAfterEdits(t *testing.T) {
	beans := anchor.Element{Selector: "p:nth-of-type(2)", Text: "Sow the beans in May, after the last frost."}
	for _, c := range []struct {
		element anchor.Element
		state   anchor.State
		drawn   string
	}{
		{beans, anchor.Exact, "A.\n\nB.\n\n«Sow the beans in May, after the last frost.»\n"},
		{beans, anchor.Changed, "A.\n\n«Sow the beans in June, after the last frost.»\n"},
		{beans, anchor.Detached, "A.\n\n‸Something else entirely.\n"},
		{anchor.Element{Selector: "hr:nth-of-type(3)", Signature: "hr"}, anchor.Ambiguous, "‹***›\n\n‹***›\n"},
		{anchor.Element{}, anchor.Detached, "‸A.\n"},
	} {
		d := parse(t, document.Markdown, withoutMarks(c.drawn))
		result := withSnapshots().Resolve(d, []anchor.Anchor{anchor.FromElement(c.element)})[0]
		if got := draw(d.Source(), result); result.State != c.state || got != c.drawn {
			t.Errorf("got %s %q, want %s %q", result.State, got, c.state, c.drawn)
		}
	}
}
