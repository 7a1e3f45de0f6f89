package anchor

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A home is what a unit stands under: the keys of its heading and of its parent.
type home struct{ section, parent string }

func (l *layout) homeOf(i int) (h home) {
	if l.units[i].section != none {
		h.section = formatKey(l.sectionKey(i))
	}
	if parent := l.parent(i); parent != none {
		h.parent = formatKey(l.units[parent].key)
	}
	return h
}

// How far a parent is looked for, in units, and how deep an indent is counted, in bytes.
const parentReach, maxIndent = 64, 256

// parent returns the nearest unit of its section that is above i and indented less, or else a label, or none.
func (l *layout) parent(i int) int {
	depth := l.indent(i)
	if depth == 0 && l.isLabel(i) {
		return none
	}
	for j := i - 1; j > int(l.units[i].section) && j >= i-parentReach; j-- {
		if depth > 0 && l.indent(j) < depth || depth == 0 && l.isLabel(j) && (l.units[j].kind != line || l.units[j].element == l.units[i].element) {
			return j
		}
	}
	return none
}

// isLabel reports whether a unit serves as a heading: a paragraph all in bold, or a "[table]" in code.
func (l *layout) isLabel(i int) bool {
	text := l.text(i)
	if l.units[i].kind == line {
		return text[0] == '[' && text[len(text)-1] == ']'
	}
	return strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**")
}

func (l *layout) indent(i int) int {
	start := int(l.units[i].start)
	before := l.source[max(start-maxIndent, 0):start]
	return len(before) - len(strings.TrimRight(before, " \t"))
}

// isWithin reports whether unit j is in the home of unit i, at any depth.
func (l *layout) isWithin(j, i int) bool {
	if l.units[i].section != l.units[j].section {
		return false
	}
	parent := l.parent(i)
	for j != none && j != parent {
		j = l.parent(j)
	}
	return j == parent
}

// names reports whether a stored key is that of unit i. The empty key is that of no unit.
func (l *layout) names(stored string, i int) bool {
	if stored == "" || i == none {
		return stored == "" && i == none
	}
	return l.parseKey(stored) == shortKey(l.units[i].key)
}

func (q *query) hasSection(j int) bool { return q.names(q.Section, int(q.units[j].section)) }

func (q *query) hasParent(j int) bool { return q.names(q.Parent, q.parent(j)) }

// isHome reports whether unit j stands where an anchor's did.
func (s *session) isHome(a *Anchor, e *Evidence, j int) bool {
	l := s.now()
	return l.names(e.Section, int(l.units[j].section)) && l.names(e.Parent, l.parent(j)) && l.isUnder(s.d, a, j)
}

// isUnder reports whether the headings above unit j are an anchor's, where its own heading has a twin and so cannot tell.
func (l *layout) isUnder(d *document.Document, a *Anchor, j int) bool {
	section := l.units[j].section
	return section == none || !l.units[section].repeated ||
		slices.EqualFunc(d.Headings(int(l.units[j].start)), a.Headings, func(x, y string) bool { return title(x) == title(y) })
}
