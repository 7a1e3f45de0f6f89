package anchor

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// terms are the words of a text as a reader counts them, in lower case: "react-dom" and "4.17.21" are one each,
// and so is an emoji.
type terms []string

func termsOf(text string) (all terms) {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if diff.IsWordRune(r) || unicode.Is(unicode.So, r) {
			size += len(gluedAfter(text[:size], text[size:]))
			all = append(all, strings.ToLower(strings.ReplaceAll(text[:size], "’", "'")))
		}
		text = text[size:]
	}
	return all
}

// shared counts the terms that both have in the same order.
func (t terms) shared(other terms) (n int) {
	for _, to := range diff.Match(t, other) {
		if to != none {
			n++
		}
	}
	return n
}

// isKin reports whether two texts are parallel: half of their terms or more are the same, or a
// third where each stands in the same place, as in "Client waits 3" and "Server waits 5".
func (t terms) isKin(other terms) bool {
	inPlace := 0
	for i := 0; i < len(t) && len(t) == len(other); i++ {
		if t[i] == other[i] {
			inPlace++
		}
	}
	return len(t) > 0 && (3*inPlace >= len(t) || 4*t.shared(other) >= len(t)+len(other))
}

func (t terms) isIn(other terms) bool { return t.shared(other) == len(t) }

func (t terms) isOneOf(others []terms) bool {
	return slices.ContainsFunc(others, func(other terms) bool { return slices.Equal(t, other) })
}

// count returns how often run stands in t.
func (t terms) count(run terms) (n int) {
	for i := 0; len(run) > 0 && i+len(run) <= len(t); i++ {
		if slices.Equal(t[i:i+len(run)], run) {
			n++
		}
	}
	return n
}

// A rewording is some terms that went, and those that came in their place. Either may be empty.
type rewording struct{ lost, added terms }

// rewordings returns what turns t into other.
func (t terms) rewordings(other terms) (all []rewording) {
	for _, h := range diff.Compare(t, other) {
		all = append(all, rewording{t[h.A0:h.A1], other[h.B0:h.B1]})
	}
	return all
}

func losesTerms(all []rewording) bool {
	return slices.ContainsFunc(all, func(r rewording) bool { return len(r.lost) > 0 })
}

// numberWords make another number of the one beside them: "five" is not the five of "five hundred".
var numberWords = strings.Fields(`one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty
	sixty seventy eighty ninety hundred thousand million billion trillion dozen half`)

func isNumber(term string) bool {
	return term != "" && isDigit(term[0]) || slices.Contains(numberWords, term)
}
