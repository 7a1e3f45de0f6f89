package document

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Heading is one entry of the outline.
type Heading struct {
	Level int
	Text  string
	// ID is what follows "#" in a link to it. In Markdown it is made as GitHub
	// makes it, and the element's id is "user-content-" and this.
	ID      string
	Element int
}

// Outline returns the headings in order.
func (d *Document) Outline() []Heading { return slices.Clone(d.outline()) }

func (d *Document) makeOutline() []Heading {
	outline := make([]Heading, len(d.headings))
	repeats := map[string]int{}
	for i, id := range d.headings {
		n := &d.nodes[id]
		name := d.Attribute(int(id), "id")
		if name == "" && d.dialect == MkDocs {
			base := pythonSlug(d.slugText(int(id)))
			for name = base; repeats[name] > 0 || name == ""; name = base + "_" + strconv.Itoa(max(repeats[base]-1, 1)) {
				repeats[base]++
			}
		} else if name == "" && d.format != HTML {
			base := slug(d.slugText(int(id)))
			for name = base; repeats[name] > 0; repeats[base]++ {
				name = base + "-" + strconv.Itoa(repeats[base])
			}
		}
		repeats[name]++
		outline[i] = Heading{Level: int(n.name[1] - '0'), Text: plaintext.OneLine(n.text.of(d.text)), ID: name, Element: int(id)}
	}
	return outline
}

func (d *Document) headingID(id int) string {
	if i, found := slices.BinarySearch(d.headings, int32(id)); found {
		return d.outline()[i].ID
	}
	return ""
}

// slugText is a heading's text as GitHub has it when it makes the id: an emoji written as ":rocket:" is still its name.
func (d *Document) slugText(id int) string {
	var text strings.Builder
	for run := range d.runsIn(d.nodes[id].outer.toRange()) {
		switch source := run.source.of(d.source); {
		case d.nodes[run.node].tag == tagUnpublished:
		case run.atomic && source[0] == ':':
			text.WriteString(source)
		default:
			text.WriteString(run.text.of(d.text))
		}
	}
	return text.String()
}

// pythonSlug is Python-Markdown's, which keeps only ASCII and never has two hyphens in a row: "Café & bar" becomes "cafe-bar".
func pythonSlug(text string) string {
	kept := strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (isAlphanumeric(byte(r)) || r == '_' || r == '-' || isBlankRune(r)) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
	return separators().ReplaceAllLiteralString(strings.TrimSpace(kept), "-")
}

var separators = lazy.Regexp(`[-\s]+`)

// slug keeps what Unicode counts as part of a word. That takes in the invisible joiners and selectors of an emoji, but
// not its pictures: "⚠️ Risks" becomes "\uFE0F-risks".
func slug(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || unicode.In(r, unicode.Letter, unicode.Other_Alphabetic, unicode.Nl, unicode.Nd, unicode.Mark, unicode.Pc, unicode.Join_Control):
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Headings returns the text of the headings above offset, outermost first. A
// heading counts as above itself.
func (d *Document) Headings(offset int) []string {
	var path []string
	i := sort.Search(len(d.headings), func(i int) bool { return int(d.nodes[d.headings[i]].outer.start) > offset })
	for level := byte('7'); i > 0 && level > '1'; i-- {
		if n := &d.nodes[d.headings[i-1]]; n.name[1] < level {
			level = n.name[1]
			path = append(path, plaintext.OneLine(n.text.of(d.text)))
		}
	}
	slices.Reverse(path)
	return path
}
