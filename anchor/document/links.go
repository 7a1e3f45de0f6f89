package document

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A Link is a link that the author wrote.
type Link struct {
	Element int
	Address string
	// Fragment is the source of what follows "#", which for a reference link is in its
	// definition. It is empty if there is none, or if it is written with escapes.
	Fragment Range
}

// Links returns the links in page order, without those of footnotes' marks.
func (d *Document) Links() (links []Link) {
	for id := range d.nodes {
		n, address := &d.nodes[id], d.Attribute(id, "href")
		if n.tag != tagLink || n.implied || address == "" || d.isNoteMark(id) {
			continue
		}
		link := Link{Element: id, Address: address}
		if _, fragment, _ := strings.Cut(address, "#"); fragment != "" {
			if end := d.addressEnd(n, address); end > 0 {
				link.Fragment = Range{end - len(fragment), end}
			}
		}
		links = append(links, link)
	}
	return links
}

// addressEnd returns where a link's address ends in the source, or 0.
func (d *Document) addressEnd(n *node, address string) int {
	marker := span{n.content.end, n.outer.end}
	if n.written || n.content == n.outer {
		marker = n.outer
	}
	if i := strings.Index(marker.of(d.source), address); i >= 0 {
		return int(marker.start) + i + len(address)
	}
	label := strings.Trim(marker.of(d.source), "[]")
	if label == "" {
		label = n.content.of(d.source)
	}
	definition, err := regexp.Compile(`(?i)\[\s*` + strings.ReplaceAll(regexp.QuoteMeta(plaintext.OneLine(label)), " ", `\s+`) + `\s*\]:\s*<?` + regexp.QuoteMeta(address))
	if err != nil {
		return 0
	}
	for _, at := range definition.FindAllStringIndex(d.source, -1) {
		if d.Text(Range{at[0], at[1]}) == "" { // and not an example in a code block
			return at[1]
		}
	}
	return 0
}

// HasFragment reports whether a link to "#" and fragment leads anywhere in the document.
func (d *Document) HasFragment(fragment string) bool {
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	if d.format != HTML {
		fragment = strings.TrimPrefix(fragment, "user-content-")
	}
	return fragment == "" || strings.EqualFold(fragment, "top") ||
		slices.ContainsFunc(d.outline(), func(h Heading) bool { return strings.EqualFold(h.ID, fragment) }) ||
		slices.ContainsFunc(d.attributes, func(a attribute) bool { return (a.name == "id" || a.name == "name") && a.value == fragment })
}
