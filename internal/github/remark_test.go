package github

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/fixture"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "2000")
	m.Run()
}

func pieces(of ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(of), 0, 12), func(parts []string) string { return strings.Join(parts, "") })
}

func TestARemarkComesBackWhateverItHolds(t *testing.T) {
	awkward := pieces("a", " ", "\t", "\n", "\n\n", "`", "```", "~~~", "> ", "<!--", " -->", "---", "é", "<pre>", "```suggestion\n", markerStart+"{}"+markerEnd)
	rapid.Check(t, func(t *rapid.T) {
		sent := remark{marker: marker{Local: awkward.Draw(t, "id") + "x"}, comment: strings.TrimSpace(awkward.Draw(t, "comment"))}
		sent.quote, sent.suggestion = blockQuote(quoted("x"+awkward.Draw(t, "quote"))), new(awkward.Draw(t, "suggestion")+"\n")
		got := parseRemark(strings.ReplaceAll(sent.body(), "\n", "\r\n"))
		if got.Local != sent.Local || got.quote != sent.quote || !strings.Contains(got.comment, sent.comment) || got.suggestion == nil || *got.suggestion != *sent.suggestion {
			t.Fatalf("%q came back as %+v", sent.body(), got)
		}
	})
}

// An edit that goes out as whole lines, and comes in again as a proposal, is the same edit.
func TestWholeLinesMakeTheSameEdit(t *testing.T) {
	text := pieces("a", "b", " ", "\n", "\n")
	made := 0
	rapid.Check(t, func(t *rapid.T) {
		source := text.Draw(t, "source")
		start := rapid.IntRange(0, len(source)).Draw(t, "start")
		r := document.Range{Start: start, End: rapid.IntRange(start, len(source)).Draw(t, "end")}
		edits := []document.Edit{{Range: r, Text: text.Draw(t, "text")}}
		at, replacement, ok := asWholeLines(source, r, edits)
		if !ok {
			return
		}
		made++
		s := location{}
		if s.Doc = fixture.Must(document.Parse(document.Plain, source)); !s.settle(at.First, at.Last, marker{}) {
			t.Fatalf("%q has no lines %v", source, at)
		}
		got := source
		if proposal := s.propose(replacement); proposal != nil {
			got = document.Apply(source, []document.Edit{{Range: s.Range, Text: proposal.Source}})
		}
		if want := document.Apply(source, edits); got != want {
			t.Fatalf("lines %v as %q give %q, want %q", at, replacement, got, want)
		}
	})
	if made < 30 {
		t.Errorf("only %d edits could be made as whole lines", made)
	}
}

func TestAGistIsNeverASuggestionsFence(t *testing.T) {
	for comment, want := range map[string]string{
		"Which?\nAnd why?":                        "Which?",
		"```suggestion\n  In March.\n```\nSooner": "Sooner",
		"```suggestion\n  In March.\n```":         "Change to: In March.",
		"```suggestion\n```":                      "Change to: nothing",
	} {
		if got := gist(comment); got != want {
			t.Errorf("gist(%q) = %q, want %q", comment, got, want)
		}
	}
}
