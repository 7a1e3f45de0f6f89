package anchor

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A line of code has few words, and most of them are on other lines too. So "log.Fatal(err)" and "t.Fatal(err)" share
// little that is rare. What shows them to be one line is their shape: the same parts of names and the same
// punctuation, in the same order and in the same place.

// minShapeLikeness is how much of its shape a line must keep. Lower values take a new statement for an edited one.
const minShapeLikeness = 0.5

// maxShaped bounds the lines that are compared, in bytes. Longer ones have words enough.
const maxShaped = 300

// shapeLikeness compares an old text with unit j, if that is a line of code. It is 0 below minShapeLikeness.
func (l *layout) shapeLikeness(old string, j int) float64 {
	if !l.units[j].code || max(len(old), len(l.text(j))) > maxShaped {
		return 0
	}
	a, b := shapeOf(old), shapeOf(l.text(j))
	kept, keptWord := 0, false
	for i, to := range diff.Match(a, b) {
		if to != none {
			kept, keptWord = kept+shapeWeight(a[i]), keptWord || strings.ContainsFunc(a[i], diff.IsWordRune)
		}
	}
	total := 0
	for _, part := range append(a, b...) {
		total += shapeWeight(part)
	}
	if likeness := 2 * float64(kept) / float64(max(total, 1)); keptWord && likeness >= minShapeLikeness {
		return likeness
	}
	return 0
}

// shapeWeight counts a part by its length, up to that of a usual word.
func shapeWeight(part string) int { return min(len(part), 6) }

// shapeOf cuts a line into marks and the parts of its names: "newHTTPClient(" is new, http, client and "(".
func shapeOf(line string) (parts []string) {
	scan(line, 0, len(line), func(t token) {
		word, start := line[t.start:t.end], 0
		var last rune
		for i, r := range word {
			next, _ := utf8.DecodeRuneInString(word[i+utf8.RuneLen(r):])
			if i > 0 && (unicode.IsUpper(r) && (!unicode.IsUpper(last) || unicode.IsLower(next)) || unicode.IsDigit(r) != unicode.IsDigit(last)) {
				parts, start = append(parts, strings.ToLower(word[start:i])), i
			}
			last = r
		}
		if word != "_" {
			parts = append(parts, strings.ToLower(strings.ReplaceAll(word[start:], "'", `"`)))
		}
	})
	return parts
}
