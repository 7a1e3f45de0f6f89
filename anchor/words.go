package anchor

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A token is a word or a mark. White space, and the ">" that continues a quote, are none.
type token struct {
	start, end int32
	hash       uint32 // blind to ASCII case and to the style of quotation marks
	word       bool
}

func (t token) size() int { return int(t.end - t.start) }

// scan calls visit with each token of source[start:end].
func scan(source string, start, end int, visit func(token)) {
	lineStart := false
	for start < end {
		class, length := diff.Next(source[start:end])
		text := source[start : start+length]
		switch {
		case class == diff.Space:
			lineStart = lineStart || text != " " && strings.Contains(text, "\n")
		case !lineStart || text != ">":
			lineStart = false
			visit(token{int32(start), int32(start + length), hashOf(text), class == diff.Word})
		}
		start += length
	}
}

func tokenise(source string, start, end int) []token {
	tokens := make([]token, 0, (end-start)/4+1)
	scan(source, start, end, func(t token) { tokens = append(tokens, t) })
	return tokens
}

func (l *layout) tokens(i int) []token {
	return tokenise(l.source, int(l.units[i].start), int(l.units[i].end))
}

func hashOf(text string) uint32 {
	switch text {
	case "‘", "’":
		text = "'"
	case "“", "”":
		text = `"`
	case "_":
		text = "*"
	}
	hash := uint32(2166136261)
	for i := range len(text) {
		c := text[i]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		hash = (hash ^ uint32(c)) * 16777619
	}
	return hash
}

// features are the words of a text and its pairs of neighbouring words, hashed
// and sorted. The lowest bit is set for a pair.
type features []uint32

// eachFeature calls visit with the features of text, repeats included. A position number has none.
func eachFeature(text string, visit func(uint32)) {
	var previous uint32
	text = unnumbered(text)
	scan(text, 0, len(text), func(t token) {
		if !t.word {
			return
		}
		visit(t.hash &^ 1)
		if previous != 0 {
			visit((bits.RotateLeft32(previous, 13)^t.hash)*2654435761 | 1)
		}
		previous = t.hash
	})
}

func featuresOf(text string) features {
	f := make(features, 0, len(text)/3+1)
	eachFeature(text, func(feature uint32) { f = append(f, feature) })
	slices.Sort(f)
	return slices.Compact(f)
}

// features returns those of a unit. They are kept, since the few units that
// have changed are asked for again with each snapshot and each keystroke.
func (l *layout) features(i int) features {
	l.mu.Lock()
	defer l.mu.Unlock()
	f, ok := l.featureCache[i]
	if !ok {
		f = slices.Clone(featuresOf(l.text(i)))
		l.featureCache[i] = f
	}
	return f
}

// slot spreads a feature over a table whose size is a power of two.
func slot(feature uint32, size int) int { return int((feature^feature>>15)*2246822519>>7) & (size - 1) }

// recognises reports whether unit j is an old text respelt, or the row of the same name.
func (l *layout) recognises(old string, j int) bool {
	return respelt(old, l.text(j)) || l.namesRow(old, j)
}

// maxSpelt is the length in bytes up to which texts are also compared letter by
// letter. In a short one a single mended typo changes most of the features.
const maxSpelt = 48

// respelt reports whether two short texts differ only in a few letters of the words that differ.
func respelt(a, b string) bool {
	if len(a) > maxSpelt || len(b) > maxSpelt {
		return false
	}
	wordsOf := func(text string) (words []string) {
		scan(text, 0, len(text), func(t token) {
			if t.word {
				words = append(words, strings.ToLower(text[t.start:t.end]))
			}
		})
		return words
	}
	lettersOnlyIn := func(words, others []string) (letters []rune) {
		for _, word := range words {
			if !slices.Contains(others, word) {
				letters = append(letters, []rune(word)...)
			}
		}
		return letters
	}
	aWords, bWords := wordsOf(unnumbered(a)), wordsOf(unnumbered(b))
	x, y := lettersOnlyIn(aWords, bWords), lettersOnlyIn(bWords, aWords)
	kept := 0
	for _, to := range diff.Match(x, y) {
		if to >= 0 {
			kept++
		}
	}
	return kept > 0 && 8*kept >= 3*(len(x)+len(y))
}

func wordCount(text string) (count int) {
	scan(text, 0, len(text), func(t token) {
		if t.word {
			count += wordWorth(text[t.start:t.end])
		}
	})
	return count / 2
}

// wordWorth is in halves of a word: one letter of an unspaced script is about that.
func wordWorth(word string) int {
	if _, size := utf8.DecodeRuneInString(word); size == len(word) && size > 1 {
		return 1
	}
	return 2
}

func hasWord(tokens []token) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.word })
}
