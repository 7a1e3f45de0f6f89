package anchor

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// The "10" in "10,000" is not the "10" that was commented on, nor is the "can"
// in "can't". A range has changed when the word or number at its edge has grown.

const (
	// joiners make one word of the letters or digits on their two sides.
	joiners = ".,:-‑–_/'’@+"
	// Signs and units belong to the number that they touch, and so do numerals in Chinese and Japanese.
	numberSigns = "-−+±~$€£¥#"
	numberUnits = "%‰°+"
	hanNumerals = "〇一二三四五六七八九十百千万萬亿億兆"
)

// isSpelt reports whether a character is a letter or digit that runs on into its neighbours.
func isSpelt(r rune) bool {
	return diff.IsWordRune(r) && (!diff.IsUnspaced(r) || strings.ContainsRune(hanNumerals, r))
}

// gluedAfter returns the start of after that is one word with the end of text.
func gluedAfter(text, after string) string {
	last, _ := utf8.DecodeLastRuneInString(text)
	return after[:glued(last, after, numberUnits, func(rest string, n int) (rune, int) { return utf8.DecodeRuneInString(rest[n:]) })]
}

// gluedBefore returns the end of before that is one word with the start of text.
func gluedBefore(before, text string) string {
	first, _ := utf8.DecodeRuneInString(text)
	return before[len(before)-glued(first, before, numberSigns, func(rest string, n int) (rune, int) {
		return utf8.DecodeLastRuneInString(rest[:len(rest)-n])
	}):]
}

// glued counts the bytes of beyond that continue a word from its edge. next reads on after n bytes.
func glued(edge rune, beyond, affixes string, next func(beyond string, n int) (rune, int)) (n int) {
	for isSpelt(edge) {
		r, size := next(beyond, n)
		following, more := next(beyond, n+size)
		switch {
		case isSpelt(r):
			edge, n = r, n+size
		case strings.ContainsRune(joiners, r) && isSpelt(following):
			edge, n = following, n+size+more
		case unicode.IsDigit(edge) && strings.ContainsRune(affixes, r):
			return n + size
		default:
			return n
		}
	}
	return n
}

// maxGlued is how many bytes beside a range are compared. It is less than an anchor's context holds.
const maxGlued = 24

// grown returns at with what has joined its first or last word since the anchor was made.
func grown(d *document.Document, a *Anchor, at document.Range) (document.Range, bool) {
	if a.Whole || a.Quote == "" || len(a.Evidence) == 0 {
		return at, false
	}
	source := d.Legible()
	before, after := source[runeStart(source, at.Start-maxGlued):at.Start], source[at.End:runeStart(source, at.End+maxGlued)]
	before = before[strings.LastIndexAny(before, blanks)+1:]
	if end := strings.IndexAny(after, blanks); end >= 0 {
		after = after[:end]
	}
	if strings.HasSuffix(a.Evidence[0].Before, before) && strings.HasPrefix(a.Evidence[len(a.Evidence)-1].After, after) {
		return at, false
	}
	// The rendered text decides, since markup may stand between the two halves: "**10**,000".
	readsBefore, readsAfter := contextOf(d, at)
	changed := false
	if has := gluedBefore(readsBefore, a.Quote); has != "" && lastRunes(has, maxGlued) != lastRunes(gluedBefore(a.ContextBefore, a.Quote), maxGlued) {
		at.Start, changed = at.Start-len(gluedBefore(source[:at.Start], a.Quote)), true
	}
	if has := gluedAfter(a.Quote, readsAfter); has != "" && firstRunes(has, maxGlued) != firstRunes(gluedAfter(a.Quote, a.ContextAfter), maxGlued) {
		at.End, changed = at.End+len(gluedAfter(a.Quote, source[at.End:])), true
	}
	return at, changed
}
