package anchor_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
)

var trackSeeds = flag.Int("track-seeds", 16, "how many series of edits TestAdvanceEqualsAFreshPlacing makes")

// manual returns a document with what makes placing hard: twins, numbered and repeated headings, labels, nesting and tables.
func manual(random *rand.Rand) string {
	vocabulary := strings.Fields("queue worker lease batch retry token limit region invoice backup signal drain opens waits keeps sends")
	words := func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		return strings.Join(picked, " ")
	}
	var out strings.Builder
	for section := range 30 {
		fmt.Fprintf(&out, "## %s\n\n", []string{fmt.Sprint(section, ". ", words(3)), "Example", words(2)}[section%3])
		fmt.Fprintf(&out, "%s [ref] *%s*.\n\n**%s**\n\nThe same in every section.\n\n", words(9), words(3), words(2))
		fmt.Fprintf(&out, []string{"1. %s\n    - %s\n\n", "| No | What |\n|---|---|\n| 1 | %s |\n| 2 | %s |\n\n", "```\n%s\n%s\n```\n\n", ":::note\n%s\n\n%s\n:::\n\n"}[section%4], words(5), words(6))
	}
	return out.String() + "[ref]: somewhere\n"
}

func TestAdvanceEqualsAFreshPlacing(t *testing.T) {
	keys := []string{"", "x", " and", "\n", "\n\n", "## ", "1. ", "  ", "**", "`", "```\n", "|", "\n\nExample\n\n", "\n\n## Example\n\n", "<div>", "{", ":::\n"}
	shared := 0
	for seed := range uint64(*trackSeeds) {
		random := rand.New(rand.NewPCG(seed, 2))
		syntax, source := document.Syntax{Dialect: document.Dialect(seed % 4)}, manual(random)
		if name := map[document.Dialect]string{document.MDX: "deploy.mdx", document.MkDocs: "backup.md"}[syntax.Dialect]; name != "" {
			page, err := os.ReadFile("../internal/e2e/testdata/dialects/" + name)
			if err != nil {
				t.Fatal(err)
			}
			source = string(page) + "\n" + source
		}
		d, _ := syntax.Parse(source)
		snapshots := map[string]*document.Document{}
		snapshot := func(revision string) *document.Document { return snapshots[revision] }
		resolver := anchor.NewResolver(snapshot)
		var tracks []anchor.Track
		var last *document.Document
		for step := range 25 {
			for range map[int]int{0: 80, 10: 20}[step] {
				start := random.IntN(len(d.Source()))
				r := document.Range{Start: start, End: min(start+random.IntN(25), len(d.Source()))}
				if block, ok := d.BlockAt(r); ok && random.IntN(3) == 0 {
					r = block.Content
				}
				if a, err := resolver.Describe(d, r); err == nil {
					tracks, snapshots[d.Revision()] = append(tracks, anchor.Track{Anchor: &a}), d
				}
			}
			resolver.Advance(d, last, tracks)
			anchors := make([]anchor.Anchor, len(tracks))
			for i := range tracks {
				anchors[i] = *tracks[i].Anchor
			}
			whole, _ := syntax.Parse(d.Source())
			for i, want := range anchor.NewResolver(snapshot).Resolve(whole, anchors) {
				if !reflect.DeepEqual(tracks[i].Result, want) {
					t.Fatalf("seed %d, step %d: %q is %v, want %v", seed, step, anchors[i].Quote, tracks[i].Result, want)
				}
			}

			text := d.Source()
			line, _ := d.LineRange(1 + random.IntN(strings.Count(text, "\n")))
			r, key := document.Range{Start: line.End, End: line.End}, keys[random.IntN(len(keys))]
			switch random.IntN(6) {
			case 0:
				r, key = line, ""
			case 1:
				r = document.Range{Start: line.Start, End: line.Start}
			case 2: // a twin of some block
				other, _ := d.LineRange(1 + random.IntN(strings.Count(text, "\n")))
				key = "\n\n" + text[other.Start:other.End]
			}
			if text = document.Apply(text, []document.Edit{{Range: r, Text: key}}); step == 2 {
				text = source // undone
			}
			next, err := d.Reparse(text)
			if err != nil {
				t.Fatal(err)
			}
			if head, tail := next.SharedWith(d); head+tail > 0 {
				shared++
			}
			last, d = d, next
		}
	}
	if shared < *trackSeeds*25/3 {
		t.Errorf("only %d edits left blocks to shift", shared)
	}
}
