package anchor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// Element is how comment-review names an element: its selector, anchorText and anchorSig.
type Element struct {
	Selector  string `json:"selector,omitempty"`
	Text      string `json:"text,omitempty"`
	Signature string `json:"signature,omitempty"`
}

// maxElementText is where comment-review cuts text and signatures, in UTF-16 units.
const maxElementText = 300

// FromElement makes an anchor for a comment that comment-review wrote.
func FromElement(e Element) Anchor { return Anchor{Quote: e.Text, Element: &e} }

// DescribeElement names the element at r as comment-review would, so that it can show our comments.
func DescribeElement(d *document.Document, r document.Range) Element {
	return NewResolver(nil).DescribeElement(d, r)
}

// DescribeElement is like the function [DescribeElement], but indexes a document only once.
func (r *Resolver) DescribeElement(d *document.Document, at document.Range) Element {
	e, ok := d.BlockAt(at)
	if spot, found := d.Locate(at); found && spot.Whole {
		e, ok = d.Element(spot.From.Element)
	}
	if !ok || d.Format() == document.Plain || d.Format() == document.Notebook {
		return Element{Text: cutUTF16(collapseAsJS(d.Text(at)))}
	}
	described := Element{Selector: r.elementTree(d).selector(e.ID), Text: cutUTF16(collapseAsJS(elementText(d, e)))}
	if described.Text == "" {
		described.Signature = signature(d, e)
	}
	return described
}

// elementText leaves out what comment-review does not render: unpublished markup, and the line end after a hard break.
func elementText(d *document.Document, e document.Element) string {
	text := d.PublishedText(e.ID)
	if d.Format() != document.Markdown {
		return text
	}
	for id := e.ID + 1; ; id++ {
		inner, ok := d.Element(id)
		if !ok || inner.Parent < e.ID {
			return text
		}
		if inner.Tag != "br" || strings.HasPrefix(d.Source()[inner.Range.Start:], "<") {
			continue
		}
		around := d.Text(document.Range{Start: runeStart(d.Source(), max(e.Range.Start, inner.Range.Start-maxOutside)), End: inner.Range.End})
		text = strings.Replace(text, around+"\n", around, 1)
		if inner.Range.Start-e.Range.Start > 16*maxElementText {
			return text
		}
	}
}

func isJSSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }

func collapseAsJS(text string) string { return strings.Join(strings.FieldsFunc(text, isJSSpace), " ") }

// cutUTF16 stops short of half a character, which JSON from Go cannot carry.
func cutUTF16(text string) string {
	units := 0
	for i, r := range text {
		if units += utf16.RuneLen(r); units > maxElementText {
			return text[:i]
		}
	}
	return text
}

func signature(d *document.Document, e document.Element) string {
	parts := []string{e.Tag}
	for _, name := range []string{"id", "src", "srcset", "href", "alt", "name", "type", "value", "width", "height"} {
		if value := d.Attribute(e.ID, name); value != "" {
			parts = append(parts, name+"="+value)
		}
	}
	classes := slices.DeleteFunc(strings.Fields(d.Attribute(e.ID, "class")), func(class string) bool { return strings.HasPrefix(class, "cr-") })
	if len(classes) > 0 {
		parts = append(parts, "class="+strings.Join(classes, " "))
	}
	return cutUTF16(strings.Join(parts, "|"))
}

// An elementTree is a document's elements as comment-review renders them: without
// front matter, <html>, <head>, <body> or the blocks that we put around stray HTML.
type elementTree struct {
	d      *document.Document
	layout *layout
	*elementIndex
}

// An elementIndex is the part of a tree that can be cached without keeping its document alive.
type elementIndex struct {
	tags     []string // "" for an element that is left out
	parents  []int    // -1 at the root
	byID     map[string][]int
	siblings map[family][]int
}

// A family is the children of one element that have one tag.
type family struct {
	parent int
	tag    string
}

func (r *Resolver) elementTree(d *document.Document) *elementTree {
	cached := r.cacheOf(d)
	cached.indexing.Do(func() { cached.elements = indexElements(d) })
	return &elementTree{d, cached.layout, cached.elements}
}

func indexElements(d *document.Document) *elementIndex {
	t := &elementIndex{byID: map[string][]int{}, siblings: map[family][]int{}}
	var hidden []bool
	for id := 0; ; id++ {
		e, ok := d.Element(id)
		if !ok {
			return t
		}
		parent := e.Parent
		hidden = append(hidden, e.Kind == "frontMatter" || e.Tag == "head" || parent >= 0 && hidden[parent])
		if parent >= 0 && t.tags[parent] == "" {
			parent = t.parents[parent]
		}
		if hidden[id] || e.Tag == "html" || e.Tag == "body" || e.Implied && e.Tag == "div" {
			e.Tag = ""
		} else if name := d.Attribute(id, "id"); name != "" {
			t.byID[name] = append(t.byID[name], id)
		}
		t.tags, t.parents = append(t.tags, e.Tag), append(t.parents, parent)
		t.siblings[family{parent, e.Tag}] = append(t.siblings[family{parent, e.Tag}], id)
	}
}

func (t *elementTree) children(parent int, tag string) []int { return t.siblings[family{parent, tag}] }

func (t *elementTree) selector(id int) string {
	var steps []string
	for ; id >= 0 && t.tags[id] != ""; id = t.parents[id] {
		if name := t.d.Attribute(id, "id"); len(t.byID[name]) == 1 {
			steps = append(steps, "#"+escapeCSS(name))
			break
		}
		step := t.tags[id]
		if same := t.children(t.parents[id], step); len(same) > 1 {
			before, _ := slices.BinarySearch(same, id)
			step += fmt.Sprintf(":nth-of-type(%d)", before+1)
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return strings.Join(steps, " > ")
}

// escapeCSS is the DOM's CSS.escape.
func escapeCSS(name string) string {
	var out strings.Builder
	for i, r := range name {
		isDigit := '0' <= r && r <= '9'
		switch {
		case r < ' ' || r == 0x7F || isDigit && (i == 0 || i == 1 && name[0] == '-'):
			fmt.Fprintf(&out, `\%x `, r)
		case r > 0x7F || r == '_' || r == '-' && name != "-" || isDigit || unicode.IsLetter(r):
			out.WriteRune(r)
		default:
			out.WriteString(`\` + string(r))
		}
	}
	return out.String()
}

var stepPattern = lazy.Regexp(`^([^#:\s]+)(?::nth-of-type\((\d+)\))?$`)

// find follows a selector from the root. It returns the element, or -1 and the
// last one that it reached; and the tag that the selector ends in, if it says.
func (t *elementTree) find(selector string) (id, reached int, tag string) {
	id, reached = -1, -1
	lost := selector == ""
	for step := range strings.SplitSeq(selector, " > ") {
		var options []int
		nth := 1
		tag = ""
		if match := stepPattern().FindStringSubmatch(step); match != nil {
			if tag = strings.ToLower(match[1]); !lost {
				options = t.children(id, tag)
			}
			if match[2] != "" {
				nth, _ = strconv.Atoi(match[2])
			}
		} else if !lost {
			for name, ids := range t.byID {
				if "#"+escapeCSS(name) == step {
					options = ids
				}
			}
		}
		if lost = nth < 1 || nth > len(options); !lost {
			id, reached = options[nth-1], options[nth-1]
		} else if id = -1; len(options) > 0 {
			reached = options[len(options)-1]
		}
	}
	return id, reached, tag
}

// minElementLikeness is how alike the text at a selector must be to count as edited.
// It is high, since nothing else is known about the element.
const minElementLikeness = 0.6

func (t *elementTree) resolve(wanted Element) Result {
	content := func(id int) document.Range {
		e, _ := t.d.Element(id)
		return e.Content
	}
	id, reached, tag := t.find(wanted.Selector)
	if id >= 0 && t.answers(id, wanted) {
		return Result{State: Exact, Range: content(id)}
	}
	var found []document.Range
	for other, otherTag := range t.tags {
		if otherTag != "" && (tag == "" || otherTag == tag) && len(found) < maxCandidates && t.answers(other, wanted) {
			found = append(found, content(other))
		}
	}
	switch found = slices.Compact(found); {
	case len(found) == 1:
		return Result{State: Exact, Range: found[0]}
	case len(found) > 1:
		return Result{State: Ambiguous, Candidates: found, Near: found[0].Start}
	case id >= 0:
		text := cutUTF16(collapseAsJS(t.d.PublishedText(id)))
		if t.layout.rarity().similarity(featuresOf(cutUTF16(wanted.Text)), featuresOf(text)) >= minElementLikeness {
			return Result{State: Changed, Range: content(id)}
		}
	}
	return Result{State: Detached, Near: content(reached).Start}
}

// answers reports whether an element has the wanted text or signature. White
// space does not count, since renderers differ in it.
func (t *elementTree) answers(id int, wanted Element) bool {
	text := t.d.PublishedText(id)
	if wanted.Text == "" {
		e, _ := t.d.Element(id)
		// An empty attribute is in their signature, but ours cannot tell it from none.
		parts := slices.DeleteFunc(strings.Split(wanted.Signature, "|"), func(part string) bool { return strings.Index(part, "=") == len(part)-1 })
		return strings.TrimFunc(text, isJSSpace) == "" && signature(t.d, e) == strings.Join(parts, "|")
	}
	rest := wanted.Text
	wasCut := len(rest) >= maxElementText-1 && len(utf16.Encode([]rune(rest))) >= maxElementText-1
	if wasCut {
		rest = strings.TrimSuffix(rest, "\uFFFD") // half a character
	}
	for word := range strings.FieldsFuncSeq(text, isJSSpace) {
		for word != "" {
			if rest = strings.TrimLeftFunc(rest, isJSSpace); rest == "" {
				return wasCut
			}
			n := commonPrefix(word, rest)
			if n == 0 {
				return false
			}
			word, rest = word[n:], rest[n:]
		}
	}
	return strings.TrimFunc(rest, isJSSpace) == ""
}
