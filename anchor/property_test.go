package anchor_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A labelled block remembers which block of the first revision it is, or -1.
type labelled struct {
	id   int
	text string
}

func join(blocks []labelled) (source string, ranges map[int]document.Range) {
	ranges = map[int]document.Range{}
	for _, b := range blocks {
		ranges[b.id] = document.Range{Start: len(source), End: len(source) + len(b.text)}
		source += b.text + "\n\n"
	}
	return source, ranges
}

// TestRandomRevisions edits, moves, deletes and replaces paragraphs, some of
// them one word apart, and knows what became of each. No comment may land on
// another paragraph, and nearly all whose paragraph is left must be placed.
func TestRandomRevisions(t *testing.T) {
	var left, placed [2]int
	for seed := range uint64(150) {
		w := newWriter(seed)
		var blocks []labelled
		for id := range 24 {
			text := w.words(6+w.IntN(24)) + "."
			if id > 0 && w.IntN(5) == 0 {
				_, rest, _ := strings.Cut(blocks[w.IntN(id)].text, " ")
				text = fmt.Sprintf("Case%d %s", id, rest)
			}
			blocks = append(blocks, labelled{id, text})
		}
		source, before := join(blocks)
		for range 8 {
			i := w.IntN(len(blocks))
			switch b := blocks[i]; w.IntN(5) {
			case 0:
				blocks = slices.Delete(blocks, i, i+1)
			case 1:
				blocks[i] = labelled{-1, w.words(len(strings.Fields(b.text))) + "."}
			case 2:
				blocks = slices.Insert(slices.Delete(blocks, i, i+1), w.IntN(len(blocks)-1), b)
			case 3:
				blocks = slices.Insert(blocks, i, labelled{-1, w.words(12)})
			default:
				at := w.space(b.text)
				blocks[i].text = b.text[:at] + "\n" + w.words(1) + b.text[at:]
			}
		}
		revised, after := join(blocks)
		old, now := parse(t, document.Markdown, source), parse(t, document.Markdown, revised)
		for id := range 24 {
			r := before[id]
			if id%2 == 1 {
				r.Start += w.space(source[r.Start:r.End]) + 1
			}
			anchors := []anchor.Anchor{describe(t, old, r)}
			want, survives := after[id]
			for mode, resolver := range []*anchor.Resolver{withSnapshots(old), withSnapshots()} {
				result := resolver.Resolve(now, anchors)[0]
				if survives {
					left[mode]++
				}
				if result.State != anchor.Exact && result.State != anchor.Changed {
					continue
				}
				if placed[mode]++; !survives || result.Range.Start < want.Start || result.Range.End > want.End {
					t.Errorf("seed %d, mode %d: %q landed on %q", seed, mode, source[before[id].Start:before[id].End], revised[result.Range.Start:result.Range.End])
				}
			}
		}
	}
	if 100*placed[0] < 99*left[0] || 100*placed[1] < 97*left[1] {
		t.Errorf("placed %v of %v, with and without snapshots", placed, left)
	}
}

func TestResultsDoNotDependOnEarlierCalls(t *testing.T) {
	w := newWriter(7)
	source := w.document(8 << 10)
	var revisions []*document.Document
	var anchors []anchor.Anchor
	for range 6 {
		d := parse(t, document.Markdown, source)
		for range 25 {
			at := w.space(source)
			anchors = append(anchors, describe(t, d, document.Range{Start: at + 1, End: min(at+1+w.IntN(200), len(source))}))
		}
		revisions, source = append(revisions, d), w.revise(source)
	}
	snapshots := revisions[:4]
	want := make([][]anchor.Result, len(revisions))
	for i, d := range revisions {
		for _, a := range anchors {
			want[i] = append(want[i], withSnapshots(snapshots...).Resolve(d, []anchor.Anchor{a})[0])
			if i < len(revisions)-2 {
				break
			}
		}
	}
	shared := withSnapshots(snapshots...)
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			for i, d := range revisions {
				if got := shared.Resolve(d, anchors); !reflect.DeepEqual(got[:len(want[i])], want[i]) {
					t.Errorf("revision %d resolves differently in a batch", i)
				}
			}
		})
	}
	group.Wait()
}

func TestSnapshotsAreReadOnce(t *testing.T) {
	old, reads := parse(t, document.Markdown, "One two.\n"), 0
	anchors := []anchor.Anchor{describe(t, old, document.Range{Start: 4, End: 7})}
	resolver := anchor.NewResolver(func(string) *document.Document { reads++; return old })
	for _, now := range []string{"One two!\n", "One two?\n"} {
		resolver.Resolve(parse(t, document.Markdown, now), anchors)
	}
	if reads != 1 {
		t.Errorf("the snapshot was read %d times", reads)
	}
}

// stored is in people's queues. It must go on resolving, and its keys must not change.
const stored = `{"start":18,"end":23,"quote":"beans","contextBefore":"Care\nWater the ","contextAfter":" every morning.\nWater the leeks every morning.",` +
	`"blockType":"paragraph","headings":["Care"],"revision":"269bd1f83c567e77f1ba77dd862d6471",` +
	`"evidence":[{"before":"Water the ","source":"beans","after":" every morning.","key":"yxa280","above":"# Care",` +
	`"below":"Water the leeks every morning.\n","section":"ezl24w","landmarks":"ezl24w:-1 cyixcb:1","rivals":"cyixcb:1:104"}],` +
	`"letters":"361b996123:12"}`

func TestStoredFormat(t *testing.T) {
	source, r := unmark("# Care\n\nWater the «beans» every morning.\n\nWater the leeks every morning.\n")
	a, err := anchor.Describe(parse(t, document.Markdown, source), r)
	if err != nil {
		t.Fatal(err)
	}
	got, err := json.Marshal(a)
	if err != nil || string(got) != stored {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAnchorWithOnlyAQuote(t *testing.T) {
	d := parse(t, document.Markdown, "Dig here, or dig **there**, or dig there too.\n")
	for a, want := range map[*anchor.Anchor]string{
		{Quote: "there", ContextAfter: " too."}: "Dig here, or dig **there**, or dig «there» too.\n",
		{Quote: "there"}:                        "Dig here, or dig **‹there›**, or dig ‹there› too.\n",
		{Quote: "nowhere", Start: 4}:            "Dig ‸here, or dig **there**, or dig there too.\n",
	} {
		if got := draw(d.Source(), withSnapshots().Resolve(d, []anchor.Anchor{*a})[0]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func checkResult(t *testing.T, d *document.Document, result anchor.Result) {
	for _, r := range append(result.Candidates, result.Range, document.Range{Start: result.Near, End: result.Near}) {
		if err := d.Check(r); err != nil {
			t.Fatalf("%+v in %q: %v", result, d.Source(), err)
		}
	}
}

// exercise makes every call with an anchor, none of which may panic or point outside the file.
func exercise(t *testing.T, old, now *document.Document, a anchor.Anchor) {
	for _, resolver := range []*anchor.Resolver{withSnapshots(old), withSnapshots()} {
		checkResult(t, now, resolver.Resolve(now, []anchor.Anchor{a})[0])
		for _, text := range []string{"", "a"} {
			resolver.Applied(now, a, text, false)
			resolver.Applied(now, a, text, true)
			resolver.CanEdit(now, a, text, false, func(yield func(anchor.Anchor, string) bool) { yield(a, text) })
		}
	}
}

func TestAnyRangeInAnyMarkup(t *testing.T) {
	fragments := strings.Split("a¦the word ¦one two three four five ¦é日¦ ¦\u00a0¦\t¦\n¦\n\n¦\r\n¦\r¦*¦`¦```\n¦[x](y)¦> ¦- ¦# ¦---¦|¦|a|b|\n|-|-|\n¦|c|d|\n¦[^1]¦[^1]: ¦<div>¦</div>¦<p>¦<br>¦<table><tr><th>¦<tr><td>¦<script>¦<!--", "¦")
	w := newWriter(9)
	for range 5000 {
		parts := make([]string, w.IntN(14))
		for i := range parts {
			parts[i] = fragments[w.IntN(len(fragments))]
		}
		format := document.Format(w.IntN(3))
		old := parse(t, format, strings.Join(parts, ""))
		for range min(len(parts), 1+w.IntN(3)) {
			parts[w.IntN(len(parts))] = strings.Repeat(fragments[w.IntN(len(fragments))], w.IntN(3))
		}
		now := parse(t, format, strings.Join(parts, ""))
		r := document.Range{Start: w.IntN(len(old.Source()) + 1)}
		r.End = r.Start + w.IntN(len(old.Source())-r.Start+1)
		if old.Check(r) == nil {
			exercise(t, old, now, describe(t, old, r))
			anchor.DescribeElement(old, r)
		}
		edited, _ := anchor.Changes(old, now)
		for _, c := range edited {
			checkResult(t, now, anchor.Result{Near: c.At})
		}
	}
}

// FuzzStoredAnchor stands for a queue from anywhere.
func FuzzStoredAnchor(f *testing.F) {
	old := parse(f, document.Markdown, "# Care\n\nWater the beans every morning.\n\nWater the leeks every morning.\n")
	now := parse(f, document.Markdown, "# Care é\r\n\r\nWater the beans each morning.\r\n\r\n|a|b|\n|-|-|\n|c|c|\n\nSame.\n\nSame.")
	for _, seed := range []string{
		stored,
		strings.Replace(stored, `"start":18`, `"start":-9223372036854775808`, 1),
		`{"start":9223372036854775807,"end":-1,"whole":true,"column":"a","columns":-1,"evidence":[{"source":"c","twins":-1,"twin":99,"size":-5},{"source":" "}]}`,
		`{"evidence":[{"source":"Same.","twins":9223372036854775807,"landmarks":"0:0 x:-99999 ::","rivals":"0:1:65535"}]}`,
		`{"element":{"selector":"#\\ > p:nth-of-type(0) > :nth-of-type(99999999999999999999)","signature":"|="}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, record string) {
		var a anchor.Anchor
		if json.Unmarshal([]byte(record), &a) == nil {
			exercise(t, old, now, a)
		}
	})
}
