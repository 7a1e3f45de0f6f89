package address

import (
	"context"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
)

var sources = map[string]string{
	"web/src/App.jsx": `export const App = () => (
  <main>
    <h1 title="Bread" onClick={() => a > b}>Bread</h1>
    <p>{busy ? "Wait" : label} and <b>more</b></p>
    <p>
      Wrapped over
      two lines
    </p>
    <Card title="Rye" />
    <i>😀</i><i>Echo and Echo</i>
  </main>
);
`,
	"web/src/Card.jsx":   "export const Card = ({ title }) => <h2>{title}</h2>;\n",
	"web/src/List.vue":   "<script></script>\n<template>\n<li>{{ a }}</li>\n<li>{{ b }}</li>\n<li class=\"last\">Rye bread</li>\n</template>\n",
	"web/src/Page.astro": "\ufeff---\r\n---\r\n<p>One</p><p\r\n  id=\"x\">Two</p>\r\n",
	"Shell.jsx":          "<button {...props} />\n<main><Nav />{children}</main>\n<input {...register('a')} />\n<Use>{name}</Use>\n<p>Salt &amp;\n rye</p>\n",
	"Nested.astro":       "<div><div><br></div></div>\n",
	"a/Twin.svelte":      "<h1>First twin</h1>\n",
	"b/Twin.svelte":      "<h1>Second twin</h1>\n",
	"plain.js":           "el.textContent = 'Only here';\nconst a = 'Twice', b = 'Twice';\n// Only here, in passing\n",
	"dist/bundle.js":     "'Only here'",
	"README.md":          `"Only here"`,
	"locales/en.json":    `{"hello": "Good morning"}`,
	".env":               "KEY='Private'",
	".hidden/a.js":       "'Private'",
	"key.pem":            "'Private'",
	"node_modules/a.js":  "'Private'",
	"../outside.js":      "'Private'",
}

// served maps 1:1 of App.jsx, through a map of its own, to 3:5 of the source.
var served = map[string]string{
	"/src/App.jsx":     "h()\n//# sourceMappingURL=App.jsx.map\n",
	"/src/App.jsx.map": `{"version":3,"sources":["App.jsx"],"names":[],"mappings":"AAEI"}`,
	"/src/Card.jsx":    "h()",
	"/__nextjs_source-map": `{"version":3,"sections":[
		{"offset":{"line":4},"map":{"version":3,"sources":["turbopack:///[project]/src/App.jsx"],"mappings":"AAEI"}},
		{"offset":{"line":9},"map":{"version":3,"sources":[],"mappings":""}}]}`,
}

func fetch(_ context.Context, address *url.URL) ([]byte, error) {
	if text, ok := served[address.Path]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func workspace(t *testing.T) *review.Workspace { return workspaceOf(t, sources) }

func workspaceOf(t *testing.T, sources map[string]string) *review.Workspace {
	t.Helper()
	root := filepath.Join(t.TempDir(), "project")
	for name, text := range sources {
		name = filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for link, to := range map[string]string{"out.js": "../outside.js", "key.js": "key.pem", "hidden.js": ".hidden/a.js"} {
		if err := os.Symlink(to, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	w, err := review.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func show(p *Place) string {
	if p == nil {
		return ""
	}
	return p.String() + " " + p.Doc.Source()[p.Range.Start:p.Range.End]
}

func TestFind(t *testing.T) {
	w := workspace(t)
	at := func(kind, file string, line, column int, tag string) Clue {
		return Clue{Kind: kind, File: file, Line: line, Column: column, Tag: tag}
	}
	use := Clue{Kind: "react", File: "Shell.jsx", Line: 4, Column: 1, Tag: "Use", Component: true}
	const heading = `web/src/App.jsx:3:5 <h1 title="Bread" onClick={() => a > b}>Bread</h1>`
	for _, c := range []struct {
		name, text, phrase string
		clues              []Clue
		element, literal   string
	}{
		{"an absolute path", "Bread", "", []Clue{at("react", w.Abs("web/src/App.jsx"), 3, 5, "h1")}, heading, "web/src/App.jsx:3:45 Bread"},
		{"a bare name, and a column from 0", "Bread", "", []Clue{at("attribute", "App.jsx", 3, 4, "h1")}, heading, "web/src/App.jsx:3:45 Bread"},
		{"a stale position", "Bread", "", []Clue{at("react", "src/App.jsx", 4, 5, "h1")}, heading, "web/src/App.jsx:3:45 Bread"},
		{"a line past the end", "Bread", "", []Clue{at("attribute", "src/App.jsx", 99, 5, "h1")}, heading, "web/src/App.jsx:3:45 Bread"},
		{"a server component", "Bread", "", []Clue{{Kind: "react", Script: "about://React/Server/file:///a/%5Broot%5D.js?5", Line: 5, Column: 1, Tag: "h1"}}, heading, "web/src/App.jsx:3:45 Bread"},
		{"a base path", "Bread", "", []Clue{{Kind: "react", Script: "http://x/my/shop/src/App.jsx", Line: 1, Column: 1, Tag: "h1"}}, heading, "web/src/App.jsx:3:45 Bread"},
		{"entities", "Salt & rye", "& rye", []Clue{at("react", "Shell.jsx", 5, 1, "p")}, "Shell.jsx:5:1 <p>Salt &amp;\n rye</p>", "Shell.jsx:5:9 &amp;\n rye"},
		{"a wrapper", "", "", []Clue{at("react", "Shell.jsx", 1, 1, "button"), use}, "Shell.jsx:4:1 <Use>{name}</Use>", ""},
		{"a layout is no wrapper", "", "", []Clue{at("react", "Shell.jsx", 2, 1, "main"), use}, "Shell.jsx:2:1 <main><Nav />{children}</main>", ""},
		{"nor is a form's field", "", "", []Clue{at("react", "Shell.jsx", 3, 1, "input"), use}, "Shell.jsx:3:1 <input {...register('a')} />", ""},
		{"a source map", "Bread", "", []Clue{{Kind: "react", Script: "http://x/src/App.jsx?t=1", Line: 1, Column: 1, Tag: "h1"}}, heading, "web/src/App.jsx:3:45 Bread"},
		{
			"a string that a variable could equal", "Wait", "", []Clue{at("attribute", "src/App.jsx", 4, 5, "p")},
			`web/src/App.jsx:4:5 <p>{busy ? "Wait" : label} and <b>more</b></p>`, "",
		},
		{
			"a variable is not its value", "label and more", "label", []Clue{at("react", "src/App.jsx", 4, 5, "p")},
			`web/src/App.jsx:4:5 <p>{busy ? "Wait" : label} and <b>more</b></p>`, "",
		},
		{
			"wrapped text, at a stale position of the same tag", "Wrapped over two lines", "over two", []Clue{at("react", "src/App.jsx", 4, 5, "p")},
			"web/src/App.jsx:5:5 <p>", "web/src/App.jsx:6:15 over\n      two",
		},
		{
			"text given to a component, without a map", "Rye", "",
			[]Clue{{Kind: "react", Script: "http://x/src/Card.jsx", Line: 1, Column: 1, Tag: "h2"}, {Kind: "react", File: "App.jsx", Line: 9, Column: 5, Tag: "Other", Component: true}},
			`web/src/App.jsx:9:5 <Card title="Rye" />`, "web/src/App.jsx:9:18 Rye",
		},
		{"a repeated phrase, after an emoji", "Echo and Echo", "Echo", []Clue{at("react", "App.jsx", 10, 14, "i")}, "web/src/App.jsx:10:13 <i>Echo and Echo</i>", ""},
		{
			"only the file", "Rye bread", "", []Clue{{Kind: "vue", File: "List.vue", Tag: "li", Class: "last"}},
			`web/src/List.vue:5:1 <li class="last">Rye bread</li>`, "web/src/List.vue:5:18 Rye bread",
		},
		{"only the file, and no tag fits best", "Rye", "", []Clue{at("vue", "List.vue", 0, 0, "li")}, "web/src/List.vue:2:1 <template>", ""},
		{"the end of a start tag", "Two", "", []Clue{at("astro", "Page.astro", 4, 10, "p")}, "web/src/Page.astro:3:11 <p\r\n  id=\"x\">Two</p>", "web/src/Page.astro:4:10 Two"},
		{"the first child of an outer tag", "", "", []Clue{at("astro", "Nested.astro", 1, 7, "div")}, "Nested.astro:1:1 <div><div><br></div></div>", ""},
		{"the first child of an inner tag", "", "", []Clue{at("astro", "Nested.astro", 1, 12, "div")}, "Nested.astro:1:6 <div><br></div>", ""},
		{"a shifted line, and the right column", "", "", []Clue{at("react", "Nested.astro", 20, 6, "div")}, "Nested.astro:1:6 <div><br></div>", ""},
		{"a name that two files have", "Second twin", "", []Clue{at("svelte", "Twin.svelte", 1, 1, "h1")}, "b/Twin.svelte:1:1 <h1>Second twin</h1>", "b/Twin.svelte:1:5 Second twin"},
		{"a line without a tag", "Only here", "", []Clue{at("attribute", "plain.js", 1, 4, "p")}, "plain.js:1:4 textContent = 'Only here';", "plain.js:1:19 Only here"},
		{"unique text", "Only here", "here", nil, "plain.js:1:19 Only here", "plain.js:1:24 here"},
		{"a translation", "Good morning", "", nil, "locales/en.json:1:12 Good morning", "locales/en.json:1:12 Good morning"},
		{"text twice in a file", "Twice", "", nil, "", ""},
		{"part of a text", "Only", "", nil, "", ""},
		{"no text", "", "", nil, "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			for i := range c.clues {
				c.clues[i].Text = c.text
			}
			found := Find(t.Context(), w, fetch, Element{Text: c.text, Phrase: c.phrase, Clues: c.clues})
			element, literal := found.Element, found.Text
			if show(element) != c.element || show(literal) != c.literal {
				t.Errorf("got  %q, %q\nwant %q, %q", show(element), show(literal), c.element, c.literal)
			}
			if element != nil && ((element.Kind == "text-match") != (c.clues == nil) ||
				strings.HasSuffix(element.Kind, "-file") != strings.HasSuffix(c.element, "<template>")) {
				t.Errorf("it is labelled %q", element.Kind)
			}
		})
	}
}

func TestOnlySourceInTheWorkspace(t *testing.T) {
	w := workspace(t)
	for _, file := range []string{
		".env", ".hidden/a.js", "key.pem", "node_modules/a.js", "../outside.js", filepath.Join(w.Root(), "../outside.js"),
		"out.js", "key.js", "hidden.js", "locales/en.json", "missing.js", "", ".", "a\x00.js",
	} {
		seen := Element{Text: "Private", Clues: []Clue{{Kind: "attribute", File: file, Line: 1, Column: 1}}}
		if found := Find(t.Context(), w, fetch, seen); found.Element != nil || found.Text != nil {
			t.Errorf("%q gave %q, %q", file, show(found.Element), show(found.Text))
		}
	}
}

func TestFileOf(t *testing.T) {
	script := &url.URL{Path: "/src/a.js"}
	for source, want := range map[string]string{
		"a.jsx": "src/a.jsx", "../lib/b.jsx": "lib/b.jsx", "/home/p/a.jsx": "/home/p/a.jsx", "../@fs/home/p/a.jsx": "/home/p/a.jsx",
		"../shop/@fs/p/a.jsx":    "/p/a.jsx",
		"file:///C:/p/a%20b.jsx": "C:/p/a b.jsx", "webpack://app/./src/a.jsx": "./src/a.jsx", "turbopack:///[project]/a.jsx": "a.jsx",
	} {
		if got := fileOf(script, source); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

// Any file, at any position that a clue names, gives ranges inside that file.
func FuzzSite(f *testing.F) {
	for _, source := range sources {
		f.Add(source, 3, 5, "p", "Bread")
		f.Add(strings.TrimRight(source[:len(source)/2], "\n"), 1, -1, "h1", "twin")
	}
	f.Fuzz(func(t *testing.T, source string, line, column int, tag, text string) {
		doc, err := document.Parse(document.Plain, source)
		if err != nil {
			return
		}
		clue := Clue{Line: line, Column: column, Tag: tag, Text: text}
		at, _ := originAt("a", doc, clue)
		for _, found := range []origin{at, originIn("a", doc, clue)} {
			if found.doc == nil {
				continue
			}
			literal, _ := (&trail{[]output{{property: children}, {property: "title"}}}).literal(found, Element{Text: text}, true)
			for _, r := range []document.Range{found.extent(), literal} {
				if r.Start < 0 || r.Start > r.End || r.End > len(source) {
					t.Errorf("%v is not in the file", r)
				}
			}
		}
	})
}
