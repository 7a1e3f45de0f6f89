package document_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
)

var history = flag.String("history", "testdata/history/*.old.md", "old revisions to replay, each beside its NAME.new.md")

// TestReplayedEditsGiveTheAuthorsSource suggests, on each edited block of prose, the words that its
// author wrote next, and compares the result with the author's source, white space aside.
//
// It leaves out a block that gained markup, a link target or a picture, which a wording cannot ask for.
// It counts apart the blocks in which the author put markup on no other words than before.
func TestReplayedEditsGiveTheAuthorsSource(t *testing.T) {
	paths, _ := filepath.Glob(*history)
	var all, sameMarkup struct{ edits, missed int }
	for _, path := range paths {
		old, now := readDocument(t, path), readDocument(t, strings.TrimSuffix(path, ".old.md")+".new.md")
		changes, _ := anchor.Changes(old, now)
		for _, change := range changes {
			from, to := proseOf(old, change.Old), proseOf(now, change.New)
			if from.text == "" || to.text == "" || from.text == to.text || !isSubset(to.markers, from.markers) {
				continue
			}
			source, want := old.Source(), now.Source()[to.Start:to.End]
			edits, err := old.Reword(from.Range, now.Wording(to.Range))
			result := document.Apply(source, edits)
			got, missed := result[from.Start:len(result)-(len(source)-from.End)], 0
			if words(got) != words(want) {
				missed = 1
				t.Logf("%s: %v\n was %s\n got %s\nwant %s", path, err, words(source[from.Start:from.End]), words(got), words(want))
			}
			all.edits, all.missed = all.edits+1, all.missed+missed
			if isSubset(to.elements, from.elements) {
				sameMarkup.edits, sameMarkup.missed = sameMarkup.edits+1, sameMarkup.missed+missed
			}
		}
	}
	t.Logf("%d edits, %d missed; with markup on no new words: %d edits, %d missed", all.edits, all.missed, sameMarkup.edits, sameMarkup.missed)
	if all.edits == 0 || 100*all.missed > all.edits {
		t.Error("want the author's source 99 times in 100")
	}
}

func readDocument(t *testing.T, path string) *document.Document {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	d, err := document.Parse(document.Markdown, string(data))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// words leaves out wrapping, with the ">" that starts a quote's lines.
func words(text string) string {
	lines := strings.Split(text, "\n")
	for i := 1; i < len(lines); i++ {
		lines[i] = strings.TrimLeft(lines[i], "> \t")
	}
	return strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
}

// prose is a block's own text, up to any block inside it, with the source of its inline elements.
type prose struct {
	document.Range
	text              string
	markers, elements []string // without their text, and with it
}

func proseOf(d *document.Document, id int) (p prose) {
	block, ok := d.Element(id)
	if !ok || !slices.Contains([]string{"paragraph", "heading", "listItem", "tableCell"}, block.Kind) {
		return p
	}
	source := d.Source()
	p.Range = block.Content
	for e, ok := d.Element(id + 1); ok && e.Parent >= id; e, ok = d.Element(e.ID + 1) {
		if e.Block {
			p.End = p.Start + len(strings.TrimRight(source[p.Start:max(p.Start, e.Range.Start)], "> \t\r\n"))
			break
		}
		whole := words(source[e.Range.Start:e.Range.End])
		if d.ElementText(e.ID) == "" || e.Kind == "footnoteReference" {
			p.markers = append(p.markers, whole)
		} else if e.Content != e.Range {
			p.markers = append(p.markers, words(source[e.Range.Start:e.Content.Start]+source[e.Content.End:e.Range.End]))
			p.elements = append(p.elements, whole)
		}
	}
	p.text = words(d.Text(p.Range))
	return p
}

func isSubset(some, all []string) bool {
	all = slices.Clone(all)
	for _, item := range some {
		i := slices.Index(all, item)
		if i < 0 {
			return false
		}
		all = slices.Delete(all, i, i+1)
	}
	return true
}
