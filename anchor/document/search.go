package document

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Find returns every place whose rendered text is quote. White space in the
// quote matches any white space, and the edge of a block. In code it does so only
// if the quote is nowhere as it was written, indentation included.
func (d *Document) Find(quote string) []Range {
	words := strings.Fields(quote)
	if len(words) == 0 {
		return nil
	}
	found := d.findVerbatim(plaintext.WithLF(quote))
	if len(found) > 0 {
		return found
	}
	for at := 0; ; at++ {
		i := strings.Index(d.text[at:], words[0])
		if i < 0 {
			break
		}
		at += i
		end, ok := d.matchWords(at, words)
		if next, _ := utf8.DecodeRuneInString(d.text[end:]); !ok || continuesLetter(next) { // "cafe" is not in "café"
			continue
		}
		if r, ok := d.sourceOf(at, end); ok && plaintext.OneLine(d.Text(r)) == strings.Join(words, " ") {
			found = append(found, r)
			at = end - 1
		}
	}
	sort.Slice(found, func(i, j int) bool { return found[i].Start < found[j].Start })
	return found
}

// matchWords is Find's quick first test: it lets words touch, as they do in the
// text of neighbouring blocks.
func (d *Document) matchWords(at int, words []string) (end int, ok bool) {
	for _, word := range words {
		for {
			at = len(d.text) - len(strings.TrimLeftFunc(d.text[at:], unicode.IsSpace))
			if strings.HasPrefix(d.text[at:], word) {
				break
			}
			i := d.firstRunAfterText(at)
			if i == len(d.runs) || !d.runs[i].unseen {
				return 0, false
			}
			at = int(d.runs[i].text.end) // a script stands between two words
		}
		at += len(word)
	}
	return at, true
}

// findVerbatim returns the places in code that are quote to the letter.
func (d *Document) findVerbatim(quote string) (found []Range) {
	// In a notebook, the prose may hold the quote too, wrapped in another way.
	for at := 0; d.format == Plain || d.format == Notebook && quote != plaintext.OneLine(quote); at += len(quote) {
		i := strings.Index(d.text[at:], quote)
		if i < 0 {
			break
		}
		at += i
		next, _ := utf8.DecodeRuneInString(d.text[at+len(quote):])
		if r, ok := d.sourceOf(at, at+len(quote)); ok && !continuesLetter(next) && d.isVerbatim(r) {
			found = append(found, r)
		}
	}
	return found
}

// Search is [Document.Find] for a quote that a person typed. It also finds text that differs in
// its Unicode normal form, curly quotes, no-break spaces or soft hyphens.
func (d *Document) Search(quote string) []Range { return d.search(quote, false) }

// SearchWords is Search for whole words within one block: "log" is not found in "login", "log_file" or an address.
func (d *Document) SearchWords(quote string) []Range {
	return slices.DeleteFunc(d.search(quote, true), func(r Range) bool {
		link := d.within(r, func(n *node) bool { return n.tag == tagLink })
		return link >= 0 && (d.isNoteMark(link) || d.showsAddress(link) && !d.Reads(r, d.ElementText(link))) ||
			d.blockOf(d.innermost(Range{r.Start, r.Start + 1})) != d.blockOf(d.innermost(Range{r.End - 1, r.End})) ||
			d.within(r, func(n *node) bool { return n.tag == tagAlertTitle || n.has(fixed) }) >= 0
	})
}

// A letter is a character with its accents: where it starts in the plain text, and its source.
type letter struct {
	at     int32
	source span
}

// plainText returns the page's text as it would be typed, with single spaces.
func (d *Document) plainText() (string, []letter) {
	text, letters := make([]byte, 0, len(d.text)), make([]letter, 0, len(d.text))
	add := func(typed string, source span) {
		if typed != "" && (typed != " " || len(text) > 0 && text[len(text)-1] != ' ') {
			text, letters = append(text, typed...), append(letters, letter{int32(len(text)), source})
		}
	}
	for run := range d.runsIn(Range{0, len(d.source)}) {
		if run.breaks {
			add(" ", span{run.source.start, run.source.start})
		}
		for at, end := int(run.text.start), int(run.text.end); at < end; {
			r, size := utf8.DecodeRuneInString(d.text[at:end])
			next := end - len(strings.TrimLeftFunc(d.text[at+size:end], continuesLetter))
			typed := d.text[at:next]
			if unicode.IsSpace(r) {
				typed = " "
			} else if len(typed) > 1 {
				typed = asTyped(typed, true)
			}
			add(typed, span{int32(run.sourceAt(at, false)), int32(run.sourceAt(next, true))})
			at = next
		}
	}
	return string(text), append(letters, letter{at: int32(len(text))})
}

// continuesLetter reports whether r is an accent, or the vowel or final of a decomposed Korean syllable.
func continuesLetter(r rune) bool {
	return r >= 0x300 && (unicode.IsMark(r) || r >= 0x1160 && r <= 0x11FF)
}

func (d *Document) search(quote string, wholeWords bool) (found []Range) {
	quote = plaintext.OneLine(asTyped(quote, true))
	if quote == "" {
		return nil
	}
	text, letters := d.plainText()
	letterAt := func(offset int) (int, bool) {
		i := sort.Search(len(letters), func(i int) bool { return int(letters[i].at) >= offset })
		return i, int(letters[i].at) == offset && (!wholeWords || !insideWord(text, offset))
	}
	for at := 0; ; at++ {
		i := strings.Index(text[at:], quote)
		if i < 0 {
			return found
		}
		at += i
		first, starts := letterAt(at)
		after, ends := letterAt(at + len(quote))
		if starts && ends {
			found = append(found, Range{int(letters[first].source.start), int(letters[after-1].source.end)})
			at += len(quote) - 1
		}
	}
}

func insideWord(text string, offset int) bool {
	left, _ := utf8.DecodeLastRuneInString(text[:offset])
	right, _ := utf8.DecodeRuneInString(text[offset:])
	pair := strings.ReplaceAll(string(left)+string(right), "_", "a")
	return strings.TrimSpace(pair) == pair && len(diff.Split(pair)) == 1
}
