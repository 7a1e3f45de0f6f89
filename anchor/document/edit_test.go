package document

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// unmark takes the « » out of a source and returns the range that they enclose.
func unmark(marked string) (string, Range) {
	before, rest, _ := strings.Cut(marked, "«")
	inside, after, _ := strings.Cut(rest, "»")
	return before + inside + after, Range{len(before), len(before) + len(inside)}
}

func onWindows(source string) string { return plaintext.BOM + strings.ReplaceAll(source, "\n", "\r\n") }

// TestEdits reads testdata/edits/*.txtar. A file named NAME.EXT is a document
// with a range between « and ». Each file after it is named `remove`,
// `reword "TEXT"` or `replace "SOURCE"`, and holds the result or "refused: " and
// a part of the reason. A last line "drops: " lists the markup that a rewording
// says it takes away. Each case also runs with CRLF and a byte order mark.
func TestEdits(t *testing.T) {
	paths, _ := filepath.Glob("testdata/edits/*.txtar")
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
			verb, quoted, _ := strings.Cut(file.Name, " ")
			if strings.Contains(verb, ".") {
				start = file
				continue
			}
			text, _ := strconv.Unquote(quoted)
			t.Run(start.Name+"/"+file.Name, func(t *testing.T) {
				syntax, marked, want := syntaxOfCase(start.Name), string(start.Data), string(file.Data)
				want, drops, _ := strings.Cut(want, "drops: ")
				got, dropped, err := edit(t, syntax, marked, verb, text)
				if drops = strings.TrimSpace(drops); dropped != drops && (drops != "" || verb == "reword" && text != "") {
					t.Errorf("it drops %q, want %q", dropped, drops)
				}
				if reason, refused := strings.CutPrefix(want, "refused: "); refused {
					if err == nil || !strings.Contains(err.Error(), strings.TrimSpace(reason)) {
						t.Errorf("got %q, %v; want %s", got, err, want)
					}
				} else if err != nil || got != want {
					t.Errorf("got %q, %v; want %q", got, err, want)
				} else if got, _, err := edit(t, syntax, onWindows(marked), verb, text); err != nil || got != onWindows(want) {
					t.Errorf("got %q, %v; want %q", got, err, onWindows(want))
				}
			})
		}
	}
}

func edit(t *testing.T, syntax Syntax, marked, verb, text string) (result, dropped string, err error) {
	source, r := unmark(marked)
	d, err := syntax.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	edits, err := map[string]func(Range, string) ([]Edit, error){
		"reword":  d.Reword,
		"replace": d.Replace,
		"remove":  func(r Range, _ string) ([]Edit, error) { return d.Remove(r) },
	}[verb](r, text)
	if err != nil {
		return "", "", err
	}
	effect, err := d.EffectOf(r, edits)
	var losses []string
	for _, loss := range effect.Dropped {
		losses = append(losses, loss.String())
	}
	return Apply(source, edits), strings.Join(losses, ", "), err
}

func TestEditsTouchOnlyTheWordsThatDiffer(t *testing.T) {
	source, r := unmark("«One **two** three\nfour [five](x) six.»\n")
	d := mustParse(t, Markdown, source)
	reworded, err := d.Reword(r, "One 2 three four five 6.")
	replaced, replaceErr := d.Replace(r, "One **2** three\nfour [five](x) 6.")
	for _, edits := range [][]Edit{reworded, replaced} {
		if want := [2]Edit{{Range{6, 9}, "2"}, {Range{33, 36}, "6"}}; len(edits) != 2 || [2]Edit(edits) != want {
			t.Errorf("got %v (%v, %v), want %v", edits, err, replaceErr, want)
		}
	}
}

func TestEditsRefuseBadInput(t *testing.T) {
	d := mustParse(t, Markdown, "héllo\n")
	for name, attempt := range map[string]func() ([]Edit, error){
		"inside a character": func() ([]Edit, error) { return d.Reword(Range{0, 2}, "x") },
		"outside the file":   func() ([]Edit, error) { return d.Remove(Range{0, 99}) },
		"not UTF-8":          func() ([]Edit, error) { return d.Replace(Range{0, 1}, "\xff") },
		"nothing to remove":  func() ([]Edit, error) { return d.Remove(Range{1, 1}) },
	} {
		if edits, err := attempt(); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, %v; want an error that says %q", edits, err, name)
		}
	}
}
