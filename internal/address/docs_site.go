package address

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// A docs site's pages carry no clues, so a block is matched against the workspace's documents by what it reads. Only
// letters and digits are compared, since a generator curls quotes and adds a "¶" to headings.
//
// A README often quotes an app. So it is not enough that a document has the block: the route or the blocks around it
// must say that the page is that document.

// Prose is where an element stands in a page's text. See preview/web/picker/protocol.js.
type Prose struct {
	Route string `json:"route"`
	// Tag and Text are those of the block that the element is, or is in. Lead is its text before what was picked.
	Tag  string `json:"tag"`
	Text string `json:"text"`
	Lead string `json:"lead"`
	// Heading is the nearest above the block, and Near some other blocks of the page.
	Heading string   `json:"heading"`
	Near    []string `json:"near"`
	// How many blocks on each side read the same.
	TwinsBefore int `json:"twinsBefore"`
	TwinsAfter  int `json:"twinsAfter"`
}

const (
	// minWitnesses is how many other blocks must be in a document that the route does not name.
	minWitnesses = 3
	// maxNear bounds the work that one pick can ask for.
	maxNear = 16
)

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if diff.IsWordRune(r) {
			return r
		}
		return -1
	}, text)
}

// A page is a document that may be the one on show.
type page struct {
	file   string
	doc    *document.Document
	blocks map[string][]document.Element // the innermost with each text, by its letters
	title  document.Range                // the value of "title" in its front matter
	// How well the route fits its path, and how many of the other blocks it has.
	route, witnesses int
}

// inDocuments returns the source of a block on a docs site. isPage says that the page was made from a document, even
// if the block's place in it is not sure.
func inDocuments(w *review.Workspace, e Element) (found Found, isPage bool) {
	p := e.Prose
	if p == nil || lettersOf(p.Text) == "" {
		return found, false
	}
	pages := p.pages(w)
	if len(pages) == 0 || len(pages) > 1 && comparePages(pages[0], pages[1]) == 0 {
		return found, len(pages) > 0
	}
	best := pages[0]
	block, ok := best.find(p)
	if !ok {
		return found, true
	}
	place := func(r document.Range) *Place {
		return &Place{view.Target{File: best.file, Doc: best.doc, Range: r}, view.KindDocument}
	}
	found.Element = place(block)
	if lettersOf(e.picked()) == lettersOf(p.Text) && e.Phrase == "" {
		found.Text = found.Element
	} else if r, ok := phraseAt(best.doc, block, p.Lead, e.picked()); ok {
		found.Element, found.Text = place(r), place(r)
	}
	return found, true
}

func comparePages(a, b page) int {
	return cmp.Or(b.route-a.route, b.witnesses-a.witnesses)
}

// pages returns the documents that the page may be, the likeliest first.
func (p *Prose) pages(w *review.Workspace) (pages []page) {
	files, _ := w.Tree.Documents(".") // What cannot be listed gives no address.
	word := longestWord(p.Text)
	for _, file := range files {
		if document.FormatOf(file) == document.HTML {
			continue
		}
		fit := routeFit(p.Route, file)
		if source, _ := w.Text.Disk(file); fit == 0 && !strings.Contains(source, word) { // It spares most files a parse.
			continue
		}
		reading, err := w.Text.Read(file, text.UnlessUnsaved)
		if err != nil || reading.Problem != nil {
			continue
		}
		candidate := readPage(file, reading.Doc)
		candidate.route = fit
		own := lettersOf(p.Text)
		for _, other := range slices.Compact(slices.Sorted(slices.Values(p.Near[:min(len(p.Near), maxNear)]))) {
			if other = lettersOf(other); other != own && candidate.has(other) {
				candidate.witnesses++
			}
		}
		isAll := len(p.Near) == 0 && candidate.has(own) && len(candidate.blocks) <= 1
		if candidate.witnesses >= minWitnesses || fit > 0 && (candidate.witnesses > 0 || isAll) {
			pages = append(pages, candidate)
		}
	}
	slices.SortStableFunc(pages, comparePages)
	return pages
}

func longestWord(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) })
	return slices.MaxFunc(append(words, ""), func(a, b string) int { return len(a) - len(b) })
}

func readPage(file string, doc *document.Document) page {
	p := page{file: file, doc: doc, blocks: map[string][]document.Element{}}
	for e, ok := doc.Element(0); ok; e, ok = doc.Element(e.ID + 1) {
		if e.Kind == "frontMatter" {
			p.title = cmp.Or(p.title, titleIn(doc.Source(), e.Range))
		} else if letters := lettersOf(doc.PublishedText(e.ID)); e.Block && letters != "" {
			same := p.blocks[letters]
			if last := len(same) - 1; last >= 0 && same[last].Range.End > e.Range.Start {
				same = same[:last] // It holds this one.
			}
			p.blocks[letters] = append(same, e)
		}
	}
	return p
}

// titleIn returns the value of a front matter's title, which a site shows as the page's heading.
func titleIn(source string, matter document.Range) document.Range {
	at := matter.Start
	for line := range strings.Lines(source[matter.Start:matter.End]) {
		if rest, ok := strings.CutPrefix(line, "title"); ok && strings.IndexAny(strings.TrimLeft(rest, " "), ":=") == 0 {
			value := strings.TrimSpace(strings.TrimLeft(rest, " ")[1:])
			if n := len(value); n > 1 && strings.ContainsAny(value[:1], `"'`) && value[n-1] == value[0] {
				value = value[1 : n-1]
			}
			start := at + strings.LastIndex(line, value)
			return document.Range{Start: start, End: start + len(value)}
		}
		at += len(line)
	}
	return document.Range{}
}

func (p page) isTitle(letters string) bool {
	return letters != "" && letters == lettersOf(p.doc.Source()[p.title.Start:p.title.End])
}

func (p page) has(letters string) bool { return len(p.blocks[letters]) > 0 || p.isTitle(letters) }

// find returns the block's content. Of twins it takes the one with its number, or the only one under its heading.
func (p page) find(seen *Prose) (document.Range, bool) {
	letters := lettersOf(seen.Text)
	twins := p.blocks[letters]
	if seen.Tag == "h1" && p.isTitle(letters) && !slices.ContainsFunc(twins, func(e document.Element) bool { return e.Tag == "h1" }) {
		return p.title, true
	}
	if seen.TwinsBefore >= 0 && seen.TwinsAfter >= 0 && seen.TwinsBefore < len(twins) && len(twins) == seen.TwinsBefore+1+seen.TwinsAfter {
		return twins[seen.TwinsBefore].Content, true
	}
	twins = slices.DeleteFunc(slices.Clone(twins), func(e document.Element) bool {
		above := append([]string{p.doc.Source()[p.title.Start:p.title.End]}, p.doc.Headings(e.Range.Start-1)...)
		return lettersOf(above[len(above)-1]) != lettersOf(seen.Heading) || (e.Kind == "heading") != isHeading(seen.Tag)
	})
	if len(twins) != 1 || seen.TwinsBefore+seen.TwinsAfter >= len(p.blocks[letters]) && !p.isTitle(letters) {
		return document.Range{}, false // The page has more of them than the document, so this one may come from elsewhere.
	}
	return twins[0].Content, true
}

func isHeading(tag string) bool { return len(tag) == 2 && tag[0] == 'h' && tag != "hr" }

// phraseAt finds a phrase in a block, after the text lead.
func phraseAt(doc *document.Document, block document.Range, lead, phrase string) (document.Range, bool) {
	found := slices.DeleteFunc(doc.Search(phrase), func(r document.Range) bool {
		return r.Start < block.Start || r.End > block.End || lettersOf(doc.Text(document.Range{Start: block.Start, End: r.Start})) != lettersOf(lead)
	})
	if len(found) != 1 {
		return document.Range{}, false
	}
	return found[0], true
}

// routeFit is 0 if a route cannot be a file's, and grows with the steps that the two have in common at their ends:
// /guide/set-up/ fits docs/guide/01-set-up.md better than docs/set-up.md. A folder called docs does not count, since a
// site may serve an older version of it under that name.
func routeFit(route, file string) int {
	address, err := url.Parse(route)
	if err != nil {
		return 0
	}
	if strings.HasPrefix(strings.TrimPrefix(address.Fragment, "!"), "/") {
		address.Path = address.Fragment
	}
	steps := func(name string) (all []string) {
		for step := range strings.SplitSeq(strings.ToLower(name), "/") {
			if step = lettersOf(cmp.Or(strings.TrimLeft(step, "0123456789"), step)); !slices.Contains([]string{"", "docs", "index", "readme"}, step) {
				all = append(all, step)
			}
		}
		return all
	}
	stem := strings.TrimSuffix(file, path.Ext(file))
	asked, own := steps(strings.TrimSuffix(address.Path, ".html")), steps(stem)
	if len(asked) == 0 && path.Base(stem) == "index" {
		return 1
	}
	common := 0
	for common < min(len(asked), len(own)) && asked[len(asked)-1-common] == own[len(own)-1-common] {
		common++
	}
	return common
}
