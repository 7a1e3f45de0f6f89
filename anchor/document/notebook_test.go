package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

const notebookSample = `{
 "cells": [
  {
   "attachments": {"a b.png": {"image/png": "QUJD"}},
   "cell_type": "markdown",
   "id": "intro",
   "source": [
    "# Caf\u00e9 \"sales\"\n",
    "\n",
    "Wrapped **over\n",
    "two** lines \\* &amp; \ud83d\ude00[^1]. ![chart](attachment:a%20b.png)\n",
    "\n",
    "[^1]: A note.\n",
    "\n",
    "<script>alert(1)</script>"
   ]
  },
  {
   "cell_type": "code",
   "execution_count": 3,
   "outputs": [
    {"name": "stdout", "output_type": "stream", "text": ["10%\r50%\r100%\n", "\u001b[1;32mdone\u001b[0m\n"]},
    {"output_type": "error", "evalue": "x", "traceback": ["\u001b[31mKeyError\u001b[39m", "at <cell>"]},
    {"data": {"image/png": "QUJD\nREVG\n", "text/plain": ["<Figure>"]}, "output_type": "display_data"},
    {"data": {"text/html": ["<div><style>td{}</style>\n", "\n", "    <table><tr><td onclick=\"x()\">1.5</td></tr></table></div>"], "text/plain": "a"}},
    {"data": {"text/html": "<script>draw()</script>", "text/plain": "Chart()"}},
    {"data": {"application/json": {"a": [1]}}}
   ],
   "source": ["if a:\n", "\tprint(\"a\\n\")\r\n", "\n", "b"]
  },
  {"cell_type": "raw", "source": "one\ntwo\n", "outputs": [{"text": "late"}]},
  {"cell_type": "code", "source": []}
 ],
 "metadata": {"language_info": {"name": "R"}}
}
`

func TestNotebookPage(t *testing.T) {
	for _, source := range []string{notebookSample, plaintext.BOM + strings.ReplaceAll(notebookSample, "\n", "\r\n")} {
		d := mustParse(t, Notebook, source)
		checkAll(t, d)
		markup := page(d)
		for _, want := range []string{
			`id="user-content-café-sales"`, `src="data:image/png;base64,QUJD"`, `src="data:image/png;base64,QUJDREVG" alt="&lt;Figure&gt;"`,
			">100%\ndone\n<", ">KeyError\nat &lt;cell&gt;<", ">1.5</td>", ">Chart()<", `value="3"`, "language-R", "A note.", "&lt;script&gt;",
		} {
			if !strings.Contains(markup, want) {
				t.Errorf("no %q in %s", want, markup)
			}
		}
		if err := checkSafe(markup); err != nil || strings.Contains(markup, "td{}") {
			t.Errorf("%v in %s", err, markup)
		}
		for quote, want := range map[string]string{
			`Café "sales"`:      `1:1 Caf\u00e9 \"sales\"`,
			"two lines * & 😀":   `1:4 two** lines \\* &amp; \ud83d\ude00`,
			"\tprint(\"a\\n\")": `2:2 \tprint(\"a\\n\")`,
			"done":              "2:0 done",
			"one two":           `3:1 one\ntwo`,
			"late":              "3:0 late",
		} {
			r := d.Find(quote)[0]
			c, _ := d.CellAt(r.Start)
			if got := fmt.Sprintf("%d:%d %s", c.Number, c.Line(r.Start), source[r.Start:r.End]); got != want {
				t.Errorf("%q is at %s, want %s", quote, got, want)
			}
		}
		if _, err := d.Reword(d.Find("done")[0], "x"); !errors.Is(err, errOutsideCell) {
			t.Errorf("an output was edited: %v", err)
		}
	}
}

func TestNotebookRefusals(t *testing.T) {
	for source, want := range map[string]string{
		"{\n\"cells\": [\n<<<<<<< HEAD\n":                                    "not a Jupyter notebook: line 3",
		`{"worksheets": []}`:                                                 "open and save it in Jupyter",
		`{"cells": [{"cell_type": "code"}]}`:                                 "a cell has no source",
		`{"cells": []} {}`:                                                   "text follows",
		`{"cells": [` + strings.Repeat(`{"source":""},`, 20_000):             "more than 10,000 cells",
		`{"cells": [{"source": "` + strings.Repeat(`\n`, 1_000_001) + `"}]}`: "more than a million lines",
		// Each of these cells is within the budget by itself.
		`{"cells": [` + strings.Repeat(`{"cell_type": "markdown", "source": "`+strings.Repeat(`a|`, 200)+`\n`+strings.Repeat(`-|`, 200)+strings.Repeat(`\nb`, 200)+`"},`, 50) + `{"source": ""}]}`: "take too long to read",
	} {
		if _, err := Parse(Notebook, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v, want %q", source, err, want)
		}
	}
}

// saved writes a code cell between two others as a notebook program would.
func saved(text, indent string, asList, escapeHTML bool) string {
	var source any = text
	if asList {
		source = append([]string{}, slices.Collect(strings.Lines(text))...)
	}
	other := map[string]any{"cell_type": "markdown", "source": []string{"<é>\n", "b"}}
	var out bytes.Buffer
	e := json.NewEncoder(&out)
	e.SetIndent("", indent)
	e.SetEscapeHTML(escapeHTML)
	_ = e.Encode(map[string]any{"cells": []any{other, map[string]any{"cell_type": "code", "source": source}, other}})
	return out.String()
}

// An edit leaves the bytes that the file's own program would have written.
func TestNotebookEditsKeepTheStyle(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab \n\n\t\"\\<é😀")), 0, 8, -1)
	rapid.Check(t, func(t *rapid.T) {
		before, old, after, added := text.Draw(t, "before"), text.Draw(t, "old"), text.Draw(t, "after"), text.Draw(t, "added")
		indent, asList, escapeHTML := rapid.SampledFrom([]string{"", " ", "\t"}).Draw(t, "indent"), rapid.Bool().Draw(t, "list"), rapid.Bool().Draw(t, "html")
		d, err := Parse(Notebook, saved(before+old+after, indent, asList, escapeHTML))
		if err != nil {
			t.Fatal(err)
		}
		c, _ := d.Cell(2)
		edits, err := d.Replace(c.InFile(Range{len(before), len(before + old)}), added)
		if err != nil {
			t.Fatal(err)
		}
		got, want := Apply(d.source, edits), saved(before+added+after, indent, asList, escapeHTML)
		if c.Source == "" && asList { // An empty list shows no style.
			got, want = plaintext.WithoutSpace(got), plaintext.WithoutSpace(want)
		}
		if got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func FuzzNotebook(f *testing.F) {
	f.Add(notebookSample, "")
	f.Add("", "\x00\r\x1b[")
	for _, seed := range markdownSeeds {
		f.Add("", seed)
	}
	f.Fuzz(func(t *testing.T, source, text string) {
		if source == "" {
			list, _ := json.Marshal(slices.Collect(strings.Lines(text)))
			source = strings.ReplaceAll(`{"cells": [{"cell_type": "markdown", "source": $},
				{"outputs": [{"data": {"text/html": $}}, {"traceback": $}, {"text": $}], "source": $}]}`, "$", string(list))
		}
		d, err := Parse(Notebook, source)
		if err != nil {
			if strings.Contains(err.Error(), "runtime error") {
				t.Fatal(err)
			}
			return
		}
		checkAll(t, d)
		if err := checkSafe(page(d)); err != nil || len(d.Legible()) != len(source) {
			t.Fatalf("%q: %v", source, err)
		}
		askEverything(t, d)
	})
}
