package document

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/internal/diff"
)

// Reword returns the smallest source edits that make r read as text. Words that
// stay keep their markup and their line breaks, and new ones are escaped as far
// as they must be. The result is parsed to see that r reads as asked and that
// nothing else changed; the error says why there is no such edit.
func (d *Document) Reword(r Range, text string) ([]Edit, error) {
	if err := d.checkRequest(r, text); err != nil {
		return nil, err
	}
	r, text = d.widen(d.afterMark(r)), withLF(text)
	if d.format == Plain {
		return d.Replace(r, text)
	}
	if strings.TrimSpace(text) == "" && strings.TrimSpace(d.Text(r)) != "" && !d.isVerbatim(r) {
		return d.Remove(r)
	}
	draft := d.newDraft(r)
	if err := draft.reword(text); err != nil {
		return nil, err
	}
	draft.mend()
	escapes := []func(string) string{asWritten, escapeLikely, escapeHTML, escapeAll}
	if d.format == HTML {
		escapes = []func(string) string{escapeHTML}
	}
	var refusal error
	var tried []string
	for _, escape := range escapes {
		source := draft.source(escape)
		if slices.Contains(tried, source) {
			continue
		}
		tried = append(tried, source)
		var edits []Edit
		if edits, refusal = d.verified(r, text, d.minimal(draft.region, source)); refusal == nil {
			return edits, nil
		}
	}
	return nil, refusal
}

// widen takes in the whole of an entity or escape that r cuts.
func (d *Document) widen(r Range) Range {
	for run := range d.runsIn(r) {
		if run.atomic {
			r = Range{min(r.Start, int(run.source.start)), max(r.End, int(run.source.end))}
		}
	}
	return r
}

// within returns the innermost node around r that passes a test, or -1.
func (d *Document) within(r Range, test func(*node) bool) int {
	id := d.innermost(r)
	for id >= 0 && !test(&d.nodes[id]) {
		id = d.enclosing(id)
	}
	return id
}

// isVerbatim reports whether white space in r shows as it is written.
func (d *Document) isVerbatim(r Range) bool {
	return d.format == Plain || d.within(r, func(n *node) bool { return n.name == "pre" || n.name == "textarea" || n.tag == tagMathBlock }) >= 0
}

// reword changes the draft's text to read as text.
func (w *draft) reword(text string) error {
	var chosen []int // the parts that make up the old text
	var before []string
	for i, p := range w.parts {
		if p.chosen {
			chosen, before = append(chosen, i), append(before, p.text)
		}
	}
	if len(chosen) == 0 {
		return w.insertAlone(text)
	}
	after := diff.Split(text)
	changes := w.changes(before, after)
	for _, c := range slices.Backward(changes) {
		added := strings.Join(after[c.newStart:c.newEnd], "")
		if err := w.replace(chosen, c.oldStart, c.oldEnd, added); err != nil {
			return err
		}
	}
	return nil
}

// A change replaces some old tokens with some new ones.
type change struct{ oldStart, oldEnd, newStart, newEnd int }

// changes lines up the words alone, since a space is no sign that two places correspond.
func (w *draft) changes(before, after []string) []change {
	same := func(a, b string) bool {
		return a == b || !w.verbatim && isBlank(a) && isBlank(b) && !breaksParagraph(b)
	}
	oldAt, oldWords := wordsOf(before)
	newAt, newWords := wordsOf(after)
	var changes []change
	between := func(c change) {
		for ; c.oldStart < c.oldEnd && c.newStart < c.newEnd && same(before[c.oldStart], after[c.newStart]); c.newStart++ {
			c.oldStart++
		}
		for ; c.oldStart < c.oldEnd && c.newStart < c.newEnd && same(before[c.oldEnd-1], after[c.newEnd-1]); c.newEnd-- {
			c.oldEnd--
		}
		// As many words as before take over the old ones' places, one by one.
		if !slices.EqualFunc(before[c.oldStart:c.oldEnd], after[c.newStart:c.newEnd], func(a, b string) bool { return isBlank(a) == isBlank(b) }) {
			changes = append(changes, c)
			return
		}
		for i, j := c.oldStart, c.newStart; i < c.oldEnd; i, j = i+1, j+1 {
			if !same(before[i], after[j]) {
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

// isBlank is about white space that collapses: a no-break space is a character to keep.
func isBlank(text string) bool { return strings.Trim(text, blanks) == "" }

func breaksParagraph(space string) bool { return strings.Count(space, "\n") > 1 }

var errJoinsBlocks = errors.New("the new wording would join two blocks: suggest a change to each by itself")

// replace puts added in the place of chosen[from:to].
func (w *draft) replace(chosen []int, from, to int, added string) error {
	home := -1
	for _, i := range chosen[from:to] {
		p := &w.parts[i]
		if p.role == edge {
			if to-from == 1 && added != "" && isBlank(added) {
				return nil
			}
			return errJoinsBlocks
		}
		w.drop(i)
		// New words take the plainest style among those they replace.
		if home < 0 || !isBlank(p.text) && (isBlank(w.parts[home].text) || w.depth(p.node) < w.depth(w.parts[home].node)) {
			home = i
		}
	}
	switch {
	case added == "":
	case home >= 0:
		w.insert(home, added, w.parts[home].node)
	case from == 0:
		w.insertBefore(chosen[0], added)
	default:
		w.insertAfter(chosen[from-1], added)
	}
	return nil
}

func (d *Document) depth(id int) (depth int) {
	for ; id >= 0; id = int(d.nodes[id].parent) {
		depth++
	}
	return depth
}

// insertBefore and insertAfter put new words outside the links and emphasis of
// their neighbour, as far as the range allows.
func (w *draft) insertBefore(i int, added string) {
	node := w.parts[i].node
	for ; i > 0 && w.parts[i-1].role == opener && w.parts[i-1].start >= w.target.Start; i-- {
		node = int(w.nodes[w.parts[i-1].node].parent)
	}
	w.insert(i, added, node)
}

func (w *draft) insertAfter(i int, added string) {
	node := w.parts[i].node
	for i++; i < len(w.parts); i++ {
		p := &w.parts[i]
		if p.role == closer && p.start < w.target.End {
			node = int(w.nodes[p.node].parent)
		} else if p.role != prefix && !p.continues {
			break
		}
	}
	w.insert(i, added, node)
}

// insertAlone adds text at a point, or in an element that has none.
func (w *draft) insertAlone(text string) error {
	r := w.target
	if !isBlank(w.Document.source[r.Start:r.End]) {
		return errors.New("the place has no text to reword")
	}
	at := min(r.Start+1, r.End) // after the first space of an empty cell
	if r.End-r.Start == 1 {
		text += " "
	}
	i := slices.IndexFunc(w.parts, func(p part) bool { return p.start+len(p.source) > at })
	if i < 0 {
		i = len(w.parts)
	} else if p := w.parts[i]; p.start < at {
		w.parts = slices.Insert(w.parts, i, p)
		w.parts[i].source = p.source[:at-p.start]
		i++
		w.parts[i].source = p.source[at-p.start:]
	}
	w.insert(i, text, w.innermost(r))
	return nil
}

func asWritten(text string) string { return text }

// likelyMarkup is what starts markup in running text or at the start of a line.
var likelyMarkup = regexp.MustCompile("[*`\\[\\]<|~$\\\\]|\\b_|_\\b|&#?\\w+;|:[\\w+-]+:|(?m:^ *(?:[#>+=-]|\\d+[.)]))")

func escapeLikely(text string) string {
	return likelyMarkup.ReplaceAllStringFunc(text, func(match string) string {
		i := strings.IndexFunc(match, isPunctuation)
		return match[:i] + `\` + match[i:]
	})
}

func isPunctuation(r rune) bool { return r > ' ' && r < 0x7F && !isAlphanumeric(byte(r)) }

func escapeAll(text string) string {
	var out strings.Builder
	for _, r := range text {
		if isPunctuation(r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

var escapeHTML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
