package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

var spaces = lazy.Regexp(`[ \t\r\n\f]+`)

// Wording returns the text of r as a person would edit it for [Document.Reword]: without the
// source's wrapping, with a line end for each break, item or cell, and a blank line between other
// blocks. Code keeps its white space.
func (d *Document) Wording(r Range) string {
	var out []byte
	var last *run
	gap := "" // the white space that the next word comes after
	for run := range d.runsIn(r) {
		text := d.text[run.textAt(r.Start, false):run.textAt(r.End, true)]
		if separator := d.separator(last, run); len(separator) > len(strings.Trim(gap, " ")) {
			gap = separator
		}
		last = run
		trailing := ""
		if d.format != Plain && !d.keepsSpace(int(run.node)) {
			text = spaces().ReplaceAllString(text, " ")
			if text[0] == ' ' && gap == "" {
				gap = " "
			}
			if strings.HasSuffix(text, " ") {
				trailing = " "
			}
			if text = strings.Trim(text, " "); text == "" {
				continue
			}
		}
		if len(out) > 0 {
			out = append(out, gap...)
		}
		out, gap = append(out, text...), trailing
	}
	return string(out)
}

// separator returns the line ends that a reader sees between two runs.
func (d *Document) separator(last, next *run) string {
	if last == nil {
		return ""
	}
	isLine := func(id int) bool {
		return id < 0 || slices.Contains([]string{"listItem", "tableCell", "list", "table", "tableRow", "tableSection"}, d.nodes[id].kind)
	}
	from, to := d.blockOf(int(last.node)), d.blockOf(int(next.node))
	switch {
	case next.breaks && (from == to || isLine(from) && isLine(to)):
		return "\n"
	case next.breaks:
		return "\n\n"
	case last.source.end < next.source.start && d.text[next.text.start] == '\n':
		if id := d.lastStarted(int(next.source.start) - 1); id >= 0 && d.nodes[id].tag == tagBreak && d.nodes[id].outer.end == next.source.start {
			return "\n"
		}
	}
	return ""
}

// Reads reports whether r already reads as a wording. Wrapping does not count, but a no-break
// space does, and so does a blank line, which asks for a new paragraph.
func (d *Document) Reads(r Range, wording string) bool {
	text, wording := d.Text(r), plaintext.WithLF(wording)
	if text == wording || d.isVerbatim(r) {
		return text == wording
	}
	return slices.EqualFunc(diff.Split(d.Wording(r)), diff.Split(strings.Trim(wording, blanks)), func(is, asked string) bool {
		return is == asked || isBlank(is) && isBlank(asked) && (!breaksParagraph(asked) || strings.Contains(is, "\n"))
	})
}

// Spaced returns text with the spaces that it needs to stand between the words at an offset.
func (d *Document) Spaced(offset int, text string) string {
	at := Range{offset, offset}
	block, ok := d.BlockAt(at)
	if !ok || text == "" || d.isVerbatim(at) {
		return text
	}
	if wantsSpace(d.Text(Range{block.Range.Start, offset}), text) {
		text = " " + text
	}
	if wantsSpace(text, d.Text(Range{offset, block.Range.End})) {
		text += " "
	}
	return text
}

func wantsSpace(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	spaced := func(r rune) bool { return len(diff.Split(string(r)+"a")) == 1 } // a letter of a script that has spaces
	return (spaced(last) || strings.ContainsRune(".,;:!?)”", last)) && (spaced(first) || strings.ContainsRune("(“", first))
}

// asTyped returns text as people type it: composed, without soft hyphens and their like, with plain
// spaces and, if asked, straight quotes.
func asTyped(text string, quotes bool) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
		case r == '\u00AD' || r == '\u200B' || r == '\u2060' || r == '\uFE0F':
			return -1
		case r == '\u2011':
			return '-'
		case unicode.Is(unicode.Zs, r):
			return ' '
		case quotes && strings.ContainsRune("‘’‚‛", r):
			return '\''
		case quotes && strings.ContainsRune("“”„‟", r):
			return '"'
		}
		return r
	}, norm.NFC.String(text))
}

// Typeset returns a new wording for text in which the words that stay have text's own curly quotes,
// no-break spaces, soft hyphens and line breaks, where the wording has what a keyboard types.
func Typeset(text, wording string) string { return inherit(text, wording, true, true) }

// typed cuts text into white space, words with their soft hyphens, and other characters.
var typed = lazy.Regexp(`[\s\p{Zs}]+|[\pL\pN\pM\x{AD}\x{200B}\x{2060}]+|(?s:.)`)

// inherit is [Typeset], with a choice of whether quotes and line breaks are taken over.
func inherit(text, wording string, quotes, breaks bool) string {
	if asTyped(text, quotes) == text && !breaks {
		return wording
	}
	old, now := typed().FindAllString(text, -1), typed().FindAllString(wording, -1)
	plainly := func(tokens []string) []string {
		all := make([]string, len(tokens))
		for i, token := range tokens {
			all[i] = asTyped(token, quotes)
		}
		return all
	}
	before, after := plainly(old), plainly(now)
	same := func(i int, token string) bool {
		return before[i] == token || breaks && token == " " && isBlank(before[i])
	}
	match := survivors(len(old), changes(before, after, same))
	for i, j := range match {
		if j >= 0 && now[j] == after[j] {
			now[j] = old[i]
		}
	}
	return strings.Join(now, "")
}
