package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// mend puts the markers right once the words have changed, and takes out what was dropped.
func (w *draft) mend() {
	w.parts = slices.DeleteFunc(w.parts, func(p part) bool { return p.dropped })
	w.eachElement(w.mendElement)
	w.parts = slices.DeleteFunc(w.parts, func(p part) bool { return p.dropped || p.source == "" && p.role != edge })
	isSpace := func(p part) bool { return p.role == prefix || p.source != "" && strings.TrimSpace(p.source) == "" }
	// Markdown allows no space just inside emphasis.
	for i := 1; i < len(w.parts); i++ {
		for j := i; j > 0 && (w.isEmphasis(j, closer) && isSpace(w.parts[j-1]) || isSpace(w.parts[j]) && w.isEmphasis(j-1, opener)); j-- {
			w.parts[j], w.parts[j-1] = w.parts[j-1], w.parts[j]
		}
	}
	w.eachElement(w.mendFlanks)
}

// eachElement visits the places of the two markers of each inline element, inner ones first.
func (w *draft) eachElement(visit func(first, last int)) {
	var open []int
	for i := range w.parts {
		switch p := &w.parts[i]; p.role {
		case opener:
			open = append(open, p.node)
		case closer:
			if len(open) == 0 || open[len(open)-1] != p.node {
				continue
			}
			open = open[:len(open)-1]
			first := i
			for w.parts[first].role != opener || w.parts[first].node != p.node {
				first--
			}
			visit(first, i)
		}
	}
}

func (w *draft) isEmphasis(i int, side role) bool {
	p := &w.parts[i]
	return p.role == side && !w.nodes[p.node].written && strings.Trim(p.source, "*_~") == ""
}

// mendElement drops the markers of an element that has lost all its text, and fits those of a
// link or a code span to its new text.
func (w *draft) mendElement(first, last int) {
	var source, text strings.Builder
	isEmpty := true
	for _, p := range w.parts[first+1 : last] {
		if !p.dropped {
			source.WriteString(p.source)
			isEmpty = isEmpty && (p.role == prefix || isBlank(p.source))
			if !p.continues {
				text.WriteString(p.text)
			}
		}
	}
	opening, closing := &w.parts[first], &w.parts[last]
	switch n := &w.nodes[opening.node]; {
	case source.String() == w.Document.source[opening.start+len(opening.source):closing.start]:
	case isEmpty:
		opening.dropped, closing.dropped = true, true
	case n.tag == tagLink:
		w.mendLink(opening, closing, text.String())
	case n.tag == tagCode && !n.written:
		refence(opening, closing, source.String())
	}
}

// refence gives a code span more backticks than its new text has in a row.
func refence(opening, closing *part, code string) {
	if !strings.Contains(code, "`") {
		return
	}
	ticks, padding := strings.Trim(opening.source, blanks), ""
	for strings.Contains(code, ticks) {
		ticks += "`"
	}
	if strings.Trim(code, "`") != code {
		padding = " "
	}
	opening.source, closing.source = ticks+padding, padding+ticks
}

// mendFlanks keeps emphasis working where a word touches it from outside. CommonMark then allows
// neither "_" nor punctuation just inside, so "**注意：**先" becomes "**注意**：先".
func (w *draft) mendFlanks(first, last int) {
	if !w.isEmphasis(first, opener) {
		return
	}
	var before, after rune
	if first > 0 {
		before, _ = utf8.DecodeLastRuneInString(w.parts[first-1].source)
	}
	if last+1 < len(w.parts) {
		after, _ = utf8.DecodeRuneInString(w.parts[last+1].source)
	}
	if diff.IsWordRune(before) || diff.IsWordRune(after) {
		stars := strings.ReplaceAll(w.parts[first].source, "_", "*")
		w.parts[first].source, w.parts[last].source = stars, stars
	}
	isMark := func(p part) bool {
		return (p.role == words || p.role == fresh) && p.text != "" && strings.TrimFunc(p.text, isUnicodePunctuation) == ""
	}
	if diff.IsWordRune(before) && first+2 < last && isMark(w.parts[first+1]) {
		w.parts[first], w.parts[first+1] = w.parts[first+1], w.parts[first]
	}
	if diff.IsWordRune(after) && first+2 < last && isMark(w.parts[last-1]) {
		w.parts[last], w.parts[last-1] = w.parts[last-1], w.parts[last]
	}
}

// isUnicodePunctuation is punctuation as CommonMark counts it.
func isUnicodePunctuation(r rune) bool { return unicode.In(r, unicode.Punct, unicode.Symbol) }
