package address

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
)

// sourceTypes are the files that pages are written in. A clue can name no other.
var sourceTypes = strings.Fields(`.js .jsx .mjs .cjs .ts .tsx .mts .vue .svelte .astro .html .htm .md .mdx .marko .gjs .gts
	.hbs .ejs .njk .liquid .pug .twig .jinja .j2 .erb .haml .slim .php .cshtml .razor .heex .templ .tmpl .gohtml
	.py .rb .go .rs .ex .elm`)

// outputFolders hold copies of the source, which would make every text match twice.
var outputFolders = []string{"dist", "build", "out", "coverage", "target", "storybook-static"}

// maxSearched is the size above which a file is taken to be generated.
const maxSearched = 1 << 20

// files are a workspace's files, without hidden ones and dependencies.
type files struct {
	workspace *review.Workspace
	names     []string
}

func listFiles(w *review.Workspace) files {
	f := files{workspace: w}
	_ = w.Tree.Walk(".", func(file string) { // What cannot be listed gives no address.
		if !strings.HasPrefix(path.Base(file), ".") {
			f.names = append(f.names, file)
		}
	})
	return f
}

func typeOf(file string) string { return strings.ToLower(path.Ext(file)) }

// named returns the source files that a clue's path can mean. A relative one starts at the dev server's root, which
// may be any folder of the workspace.
func (f files) named(name string) []string {
	matches := func(file string) bool {
		return strings.HasSuffix("/"+file, "/"+path.Clean(strings.ReplaceAll(name, `\`, "/")))
	}
	if filepath.IsAbs(name) {
		rel, _ := f.workspace.Rel(name) // Outside the workspace it matches nothing.
		matches = func(file string) bool { return file == rel }
	}
	var found []string
	for _, file := range f.names {
		if slices.Contains(sourceTypes, typeOf(file)) && matches(file) {
			found = append(found, file)
		}
	}
	return found
}

func (f files) read(file string) (*document.Document, bool) {
	if target, err := f.workspace.Rel(f.workspace.Abs(file)); err != nil || typeOf(target) != typeOf(file) {
		return nil, false // A link to something that is not source.
	}
	view, err := f.workspace.View(file)
	if err != nil || view.Problem != nil {
		return nil, false
	}
	return view.Doc, true
}

// follow returns the place that a clue leads to. Of several files with its name, only one may have the element.
func (f files) follow(clue Clue) (origin, bool) {
	names := f.named(clue.File)
	// A dev server can put folders of its own before its root, as Vite's base does: /shop/src/App.jsx.
	for name := clue.File; clue.Script != "" && len(names) == 0 && isBelowRoot(name); names = f.named(name) {
		_, name, _ = strings.Cut(name, "/")
	}
	var origins []origin
	for _, file := range names {
		doc, ok := f.read(file)
		if !ok {
			continue
		}
		found, ok := originAt(file, doc, clue)
		if !ok {
			found = originIn(file, doc, clue)
		}
		if len(names) == 1 || found.tag != nil && found.tag.likeness(doc.Source(), clue) >= 0 {
			origins = append(origins, found)
		}
	}
	if len(origins) != 1 {
		return origin{}, false
	}
	return origins[0], true
}

// isBelowRoot reports whether a served path has a first folder that may be the dev server's.
func isBelowRoot(name string) bool {
	return strings.Contains(name, "/") && !path.IsAbs(name) && !filepath.IsAbs(name) && !strings.Contains(name, "node_modules/")
}

// isSearched leaves out Markdown, which mostly quotes an app, and takes in JSON, where translations are kept.
func isSearched(file string) bool {
	kind := typeOf(file)
	return (kind == ".json" || kind != ".md" && slices.Contains(sourceTypes, kind)) &&
		!slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(step string) bool { return slices.Contains(outputFolders, step) })
}

// search finds the only place in the workspace at which an element's whole text is written.
func (f files) search(e Element) (element, text *Place) {
	var only string
	for _, file := range f.names {
		if e.Text == "" || !isSearched(file) {
			continue
		}
		if info, err := os.Lstat(f.workspace.Abs(file)); err != nil || !info.Mode().IsRegular() || info.Size() > maxSearched {
			continue
		}
		data, _ := os.ReadFile(f.workspace.Abs(file)) // What cannot be read has no match.
		if len(wholeTexts(string(data), document.Range{End: len(data)}, e.Text)) == 0 {
			continue
		}
		if only != "" {
			return nil, nil
		}
		only = file
	}
	doc, ok := f.read(only)
	if !ok {
		return nil, nil
	}
	found := origin{file: only, doc: doc}
	matches := wholeTexts(doc.Source(), document.Range{End: len(doc.Source())}, e.Text)
	if len(matches) != 1 {
		return nil, nil
	}
	if r, ok := phraseIn(doc.Source(), displayed(only, doc.Source(), matches), e); ok {
		text = found.place(r, kindText)
	}
	return found.place(matches[0], kindText), text
}
