package document

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A change replaces some old tokens with some new ones.
type change struct{ oldStart, oldEnd, newStart, newEnd int }

// changes lines up the words alone, since a space is no sign that two places correspond.
// same says whether old token i may stand for a new one.
func changes(before, after []string, same func(i int, token string) bool) []change {
	oldAt, oldWords := wordsOf(before)
	newAt, newWords := wordsOf(after)
	var changes []change
	between := func(c change) {
		for ; c.oldStart < c.oldEnd && c.newStart < c.newEnd && same(c.oldStart, after[c.newStart]); c.newStart++ {
			c.oldStart++
		}
		for ; c.oldStart < c.oldEnd && c.newStart < c.newEnd && same(c.oldEnd-1, after[c.newEnd-1]); c.newEnd-- {
			c.oldEnd--
		}
		// As many words as before take over the old ones' places, one by one.
		if !slices.EqualFunc(before[c.oldStart:c.oldEnd], after[c.newStart:c.newEnd], func(a, b string) bool { return isBlank(a) == isBlank(b) }) {
			changes = append(changes, c)
			return
		}
		for i, j := c.oldStart, c.newStart; i < c.oldEnd; i, j = i+1, j+1 {
			if !same(i, after[j]) {
				changes = append(changes, change{i, i + 1, j, j + 1})
			}
		}
	}
	var next change
	for i, j := range matchWords(oldWords, newWords) {
		if j >= 0 {
			next.oldEnd, next.newEnd = oldAt[i], newAt[j]
			between(next)
			next = change{oldStart: oldAt[i] + 1, newStart: newAt[j] + 1}
		}
	}
	next.oldEnd, next.newEnd = len(before), len(after)
	between(next)
	return changes
}

// matchWords prefers to leave words in their places when that keeps as many, so
// that a repeated word does not take on the markup of its twin.
func matchWords(before, after []string) []int32 {
	match := diff.Match(before, after)
	if len(before) != len(after) {
		return match
	}
	inPlace, gain := make([]int32, len(before)), 0
	for i := range before {
		if inPlace[i] = -1; before[i] == after[i] {
			inPlace[i] = int32(i)
			gain++
		}
		if match[i] >= 0 {
			gain--
		}
	}
	if gain < 0 {
		return match
	}
	return inPlace
}

func wordsOf(tokens []string) (at []int, words []string) {
	for i, token := range tokens {
		if !isBlank(token) {
			at, words = append(at, i), append(words, token)
		}
	}
	return at, words
}

// survivors returns, for each of count old tokens, the new one that it is, or -1.
func survivors(count int, changes []change) []int {
	match := make([]int, 0, count)
	shift := 0
	for _, c := range append(slices.Clone(changes), change{oldStart: count, oldEnd: count}) {
		for len(match) < c.oldStart {
			match = append(match, len(match)+shift)
		}
		for len(match) < c.oldEnd {
			match = append(match, -1)
		}
		shift = c.newEnd - c.oldEnd
	}
	return match
}

// cutAlike cuts new words where markup cuts the old ones, so that "Providers" can keep
// "`Provider`s". depth says how deep in markup an old token lies.
func cutAlike(after, before []string, depth func(i int) int) []string {
	whole := map[string][]string{}
	var heads, tails []string // the marked pieces that start and end a word
	for from := 0; from < len(before); {
		to := from + 1
		for to < len(before) && !isBlank(before[to]) && len(diff.Split(before[to-1]+before[to])) == 1 {
			to++
		}
		if word := strings.Join(before[from:to], ""); to > from+1 || whole[word] == nil {
			whole[word] = before[from:to]
		}
		if to > from+1 && depth(from) > depth(from+1) {
			heads = append(heads, before[from])
		}
		if to > from+1 && depth(to-1) > depth(to-2) {
			tails = append(tails, before[to-1])
		}
		from = to
	}
	var cut []string
	for _, word := range after {
		pieces := whole[word]
		for _, head := range heads {
			if rest, ok := strings.CutPrefix(word, head); pieces == nil && ok && rest != "" {
				pieces = []string{head, rest}
			}
		}
		for _, tail := range tails {
			if rest, ok := strings.CutSuffix(word, tail); pieces == nil && ok && rest != "" {
				pieces = []string{rest, tail}
			}
		}
		if pieces == nil {
			pieces = []string{word}
		}
		cut = append(cut, pieces...)
	}
	return cut
}
