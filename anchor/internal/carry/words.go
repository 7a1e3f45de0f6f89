package carry

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

func classOf(token string) diff.Class {
	class, _ := diff.Next(token)
	return class
}

func isSpace(token string) bool { return classOf(token) == diff.Space }
func isWord(token string) bool  { return classOf(token) == diff.Word }
func isMark(token string) bool  { return classOf(token) == diff.Mark }
func isASCII(text string) bool  { return utf8.RuneCountInString(text) == len(text) }

// standsAlone reports whether a token is a letter of a script without spaces.
func standsAlone(token string) bool {
	r, _ := utf8.DecodeRuneInString(token)
	return diff.IsUnspaced(r)
}

func text(tokens []string, e Extent) string { return strings.Join(tokens[e.From:e.To], "") }

// neighbour returns the first token from i on, in a direction, that is not white space.
func neighbour(tokens []string, i, step int) string {
	for ; i >= 0 && i < len(tokens); i += step {
		if !isSpace(tokens[i]) {
			return tokens[i]
		}
	}
	return ""
}

// significant returns the places of the words in e or, if it has none, of its punctuation.
func significant(tokens []string, e Extent) (places []int) {
	for _, test := range []func(string) bool{isWord, isMark} {
		for i := e.From; i < e.To; i++ {
			if test(tokens[i]) {
				places = append(places, i)
			}
		}
		if places != nil {
			break
		}
	}
	return places
}

// units returns what a person counts as words: "don't" and "std::io" are one each.
func units(tokens []string, e Extent) (all []Extent) {
	parts := func(token string) bool { return isSpace(token) || isMark(token) && !isASCII(token) && token != "’" }
	for from := e.From; from < e.To; {
		to := from + 1
		for to < e.To && !parts(tokens[from]) && !parts(tokens[to]) && !standsAlone(tokens[from]) && !standsAlone(tokens[to]) {
			to++
		}
		if slices.ContainsFunc(tokens[from:to], isWord) {
			all = append(all, bare(tokens, Extent{from, to}))
		}
		from = to
	}
	return all
}

var closerOf = map[string]string{"(": ")", "[": "]", "{": "}", `"`: `"`}

// bare takes the sentence's punctuation off a word: `("open()"),` becomes `open()`.
func bare(tokens []string, e Extent) Extent {
	for e.To-e.From > 1 {
		first, last := tokens[e.From], tokens[e.To-1]
		inner := text(tokens, e)
		unpaired := func(opener, closer string) int {
			if opener == closer {
				return strings.Count(inner, opener) % 2
			}
			return strings.Count(inner, opener) - strings.Count(inner, closer)
		}
		switch {
		case strings.ContainsAny(last, ".,;:!?'"),
			last == ")" && unpaired("(", ")") < 0, last == "]" && unpaired("[", "]") < 0:
			e.To--
		case first == "'", closerOf[first] != "" && unpaired(first, closerOf[first]) > 0:
			e.From++
		case last == `"` && unpaired(last, last) > 0:
			e.To--
		case first != "{" && closerOf[first] == last && e.To-e.From > 2:
			e = Extent{e.From + 1, e.To - 1}
		default:
			return e
		}
	}
	return e
}

// minStem is how many letters two words must share at one end to count as forms of one word.
// Lower, "the" resembles "then"; higher, "test" no longer resembles "tests".
const minStem = 4

func similar(a, b string) bool {
	x, y := []rune(strings.ToLower(a)), []rune(strings.ToLower(b))
	n := max(minStem, (max(len(x), len(y))+1)/2)
	return min(len(x), len(y)) >= n && (slices.Equal(x[:n], y[:n]) || slices.Equal(x[len(x)-n:], y[len(y)-n:]))
}

// codeWord matches a word that prose has no use for: snake_case, camelCase, --flag, a.md, f().
var codeWord = lazy.Regexp(`\w_\w|[a-z][A-Z]|^--?[a-z]|\w\w\.\w\w|::|\(\)|\w=|\d\.\d+\.\d|^[./~$@]\w`)

func looksLikeCode(word string) bool { return codeWord().MatchString(word) }
