package since

import (
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

func TestEachDifferenceGetsItsCause(t *testing.T) {
	const first, second = "## First\n\nOne thing is said.\n\nTwo things are said.\n\nThree of them follow.\n\n", "## Second\n\nThe red box is heavy.\n\n"
	before := fixture.Must(document.Parse(document.Markdown, first+second))
	// A request is "REF QUOTE": with no ref for an Accept, "?" before a mark that was not applied, and "*" for the whole file.
	for name, c := range map[string]struct {
		after    string
		requests []string
		want     string
	}{
		"a deferred mark is not credited":   {first + strings.Replace(second, "red", "blue", 1), []string{"?02 heavy", "01 red"}, "asked 01"},
		"an unreported one is":              {first + strings.Replace(second, "red", "blue", 1), []string{"?01 red"}, "asked 01"},
		"an edit elsewhere was not asked":   {strings.Replace(first, "Two", "Both", 1) + second, []string{"01 One"}, "unasked"},
		"a new block beside a mark was":     {strings.Replace(first, "Two", "And why.\n\nTwo", 1) + second, []string{"01 One"}, "asked 01"},
		"a removed block":                   {strings.Replace(first, "Two things are said.\n\n", "", 1) + second, []string{"01 Two"}, "asked 01"},
		"a section that was to come first":  {second + first, []string{"01 Second"}, "asked 01, asked 01"},
		"a section that was to come last":   {second + first, []string{"01 First"}, "asked 01, asked 01"},
		"the reviewer's own":                {strings.Replace(first, "Two", "Both", 1) + second, []string{" Two"}, "accepted "},
		"the whole file takes what is left": {strings.NewReplacer("One", "1", "red", "blue").Replace(first + second), []string{"01 *", "02 red"}, "asked 01, asked 02"},
	} {
		after := fixture.Must(before.Reparse(c.after))
		snapshots := func(string) *document.Document { return before }
		var requests []Request
		for _, request := range c.requests {
			ref, quote, _ := strings.Cut(strings.TrimPrefix(request, "?"), " ")
			q := Request{Ref: ref, isDone: request[0] != '?', isWhole: quote == "*"}
			if !q.isWhole {
				q.at = fixture.Must(anchor.Describe(before, before.Find(quote)[0]))
			}
			requests = append(requests, q)
		}
		var got []string
		v := &view.View{Doc: after, Resolver: anchor.NewResolver(snapshots), Snapshots: snapshots}
		for _, reason := range match(v, before, redline.Blocks(before, after, redline.LineOptions{}), requests) {
			words := []string{string(reason.Cause)}
			for _, q := range reason.Requests {
				words = append(words, q.Ref)
			}
			got = append(got, strings.Join(words, " "))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}
