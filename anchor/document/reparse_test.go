package document

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

var reparseSeeds = flag.Int("reparse-seeds", 100, "how many series of edits TestReparseEqualsAWholeParse makes")

// sameTables reports a table in which a document differs from a whole parse of its source.
func sameTables(got *Document) error {
	want, err := got.Syntax().Parse(got.source)
	if err != nil {
		return fmt.Errorf("a whole parse is refused: %w", err)
	}
	for name, same := range map[string]bool{
		"text": got.text == want.text, "runs": slices.Equal(got.runs, want.runs), "attributes": slices.Equal(got.attributes, want.attributes),
		"nodes":    len(got.nodes) == len(want.nodes) && (len(got.nodes) == 0 || reflect.DeepEqual(got.nodes, want.nodes)),
		"headings": slices.Equal(got.headings, want.headings), "seams": slices.Equal(got.seams, want.seams),
		"notes": got.bodyEnd == want.bodyEnd && slices.Equal(got.notes, want.notes) && slices.Equal(got.bySource, want.bySource),
	} {
		if !same {
			return fmt.Errorf("the %s differ", name)
		}
	}
	return nil
}

// keys are what the random edits type: words, and whatever starts or ends something in any dialect.
var keys = []string{
	"a", " ", "word ", "é", "\n", "\n\n", "\r\n", "\r", "\t", "    ", "- ", "1. ", "> ", "# ", "---\n", "===", "|", "\n|-|\n", "*", "`", "```", "```\n",
	"$$\n", "[", "]", "[g]", "\n\n[g]: new\n", "[^1]", "\n\n[^1]: n\n", "<b>", "</b>", "<div>\n", "</div>\n", "<!--", "-->", "<script>", plaintext.BOM, "\x00",
	":::note\n", ":::\n", "{", "}", "{{", "<A>\n", "</A>\n", "<A b=\"", "\"", "import a {\n", "!!! note\n", "=== \"t\"\n", "/// tab\n", "///\n", "\n: ", "--8<--\n",
}

func TestReparseEqualsAWholeParse(t *testing.T) {
	blocks := slices.Concat(markdownSeeds, []string{"Plain words.", "More *plain* words\non two lines.", "Copy <b> to [g] and [h].", "[h]: i \"j\nk\""})
	for _, c := range dialectCases {
		blocks = append(blocks, c.source)
	}
	pages, edits, patched := samples(t), 0, 0
	for seed := range uint64(*reparseSeeds) {
		random := rand.New(rand.NewPCG(seed, 1))
		syntax := Syntax{Markdown, Dialect(seed % uint64(len(dialects)))}
		var source strings.Builder
		for range 12 {
			source.WriteString(blocks[random.IntN(len(blocks))] + "\n\nBetween.\n\n")
		}
		text := source.String()
		if sample := pages[syntax.Dialect]; sample != "" && seed%3 == 0 {
			text = sample
		}
		if seed%5 == 0 {
			text = onWindows(text)
		}
		d, err := syntax.Parse(text)
		for range 40 {
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			start := random.IntN(len(d.source) + 1)
			r := Range{start, min(start+[]int{0, 0, 1, 2, 30}[random.IntN(5)], len(d.source))}
			if random.IntN(3) == 0 { // Most syntax counts only at the start of a line.
				r.Start = d.lineAround(start).Start
				r.End = r.Start + min(r.End-start, len(d.source)-r.Start)
			}
			key := keys[random.IntN(len(keys))]
			if r.Start < r.End && random.IntN(2) == 0 {
				key = ""
			}
			next := Apply(d.source, []Edit{{r, key}})
			if d.Check(r) != nil {
				continue
			}
			edits++
			result := d.patched(next)
			if result == nil {
				d, err = syntax.Parse(next)
				continue
			}
			patched++
			if err := sameTables(result); err != nil {
				t.Fatalf("seed %d, dialect %d, %v to %q in %q: %v", seed, syntax.Dialect, r, key, d.source, err)
			}
			d = result
		}
	}
	t.Logf("%d of %d edits were parsed in part", patched, edits)
	if patched < edits/3 {
		t.Error("that is too few to test much")
	}
}

func TestAKeystrokeParsesOnlyItsBlocks(t *testing.T) {
	source := "---\na: b\n---\n\n" + strings.Repeat("# Title\n\nSome [linked] *words*.\n\n- a\n- b\n\n", 2000) + "End[^1]\n\n[linked]: c\n\n[^1]: d\n"
	for name, dialect := range dialects {
		d, _ := Syntax{Markdown, dialect}.Parse(source)
		at := len(source)/2 + strings.Index(source[len(source)/2:], "Some")
		result, err := d.Reparse(source[:at] + "x" + source[at:])
		if err == nil {
			err = sameTables(result)
		}
		if err != nil || result.cost.pieces <= d.cost.pieces || result.cost.pieces > d.cost.pieces+50 {
			t.Errorf("%s: %v; it read %d pieces of %d", name, err, result.cost.pieces-d.cost.pieces, d.cost.pieces)
		}
	}
}

func FuzzReparse(f *testing.F) {
	for i, c := range dialectCases {
		f.Add("a\n\n"+c.source+"\n\nb\n\n"+markdownSeeds[i%len(markdownSeeds)], uint8(c.dialect), uint16(i), uint8(i%3), keys[i%len(keys)])
	}
	f.Fuzz(func(t *testing.T, source string, dialect uint8, start uint16, length uint8, key string) {
		d := parseOrSkip(t, Syntax{Markdown, Dialect(int(dialect) % len(dialects))}, source)
		at := int(start) % (len(source) + 1)
		if result := d.patched(source[:at] + key + source[min(at+int(length), len(source)):]); result != nil {
			if err := sameTables(result); err != nil {
				t.Fatalf("%q to %q: %v", source, result.source, err)
			}
		}
	})
}
