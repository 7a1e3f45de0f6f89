package document

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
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
		if name == "" && d.format == Markdown {
			base := slug(n.text.of(d.text))
			for name = base; repeats[name] > 0; repeats[base]++ {
				name = base + "-" + strconv.Itoa(repeats[base])
			}
		}
		repeats[name]++
		outline[i] = Heading{Level: int(n.name[1] - '0'), Text: collapse(n.text.of(d.text)), ID: name, Element: int(id)}
	}
	return outline
}

func (d *Document) headingID(id int) string {
	if i, found := slices.BinarySearch(d.headings, int32(id)); found {
		return d.outline()[i].ID
	}
	return ""
}

func slug(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
