package redline

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A token is a word, a mark or some white space, or an inline element that is not read word by word, such as a picture.
type token struct {
	text, key string
	path      *path
	of        *part // the text that it is in
	start     int   // in the revision's rendered text
	atom      *part
}

// A path is the inline elements around a token, outermost first.
type path struct {
	elements []*part
	meaning  string
}

func (t token) isSpace() bool {
	return t.atom == nil && t.text[0] <= ' ' && strings.Trim(t.text, blanks) == ""
}

// eachPiece calls f for each text of a run, and for each element in it that is not read word by word.
func (p *part) eachPiece(f func(piece *part, around *path)) {
	var visit func(parts []*part, around *path)
	visit = func(parts []*part, around *path) {
		for _, kid := range parts {
			if len(kid.kids) == 0 || kid.Kind == "math" || kid.Tag == "picture" || kid.Block {
				f(kid, around)
			} else {
				visit(kid.kids, &path{append(slices.Clip(around.elements), kid), around.meaning + kid.meaning()})
			}
		}
	}
	visit(p.kids, &path{})
}

// asToken returns an element that is not read word by word.
func (p *part) asToken(around *path) token {
	t := token{path: around, atom: p}
	p.walk(func(inner *part) {
		if !inner.isRun {
			t.text, t.key = t.text+inner.text, t.key+inner.meaning()+inner.text
		}
	})
	return t
}

// tokens cuts a run. In prose all wrapping is one space, and there is none at either end.
func (p *part) tokens() []token {
	tokens := make([]token, 0, 2*strings.Count(p.text[:min(len(p.text), maxSplit)], " ")+8)
	p.eachPiece(func(piece *part, around *path) {
		if !piece.isText() {
			tokens = append(tokens, piece.asToken(around))
		}
		for at := 0; at < len(piece.text); {
			text := p.nextToken(piece.text[at:])
			t := token{text: text, key: text, path: around, of: piece, start: piece.start + at}
			if at += len(text); !p.verbatim && t.isSpace() {
				t.key = " "
			}
			tokens = append(tokens, t)
		}
	})
	for !p.verbatim && len(tokens) > 0 && tokens[0].isSpace() {
		tokens = tokens[1:]
	}
	for !p.verbatim && len(tokens) > 0 && tokens[len(tokens)-1].isSpace() {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// maxSplit is the longest run, in bytes, that is compared word by word. A longer one is compared line by line, since a
// token takes some hundred bytes.
const maxSplit = 256 << 10

// nextToken returns the start of one of a run's texts.
func (p *part) nextToken(text string) string {
	if len(p.text) <= maxSplit {
		return nextWord(text, p.verbatim)
	}
	line, _, _ := strings.Cut(text, "\n")
	return cmp.Or(line, "\n")
}

// nextWord returns the word, mark or space that starts a text. In code, a line end is a token by itself. In prose "62,000"
// and "don't" are one word each.
func nextWord(text string, verbatim bool) string {
	class, size := diff.Next(text)
	if i := strings.IndexByte(text[:size], '\n'); class == diff.Space && verbatim && i >= 0 {
		size = max(i, 1)
	}
	for !verbatim && class == diff.Word && size < len(text) {
		joint, n := utf8.DecodeRuneInString(text[size:])
		if size+n == len(text) {
			break
		}
		next, more := diff.Next(text[size+n:])
		inNumber := (joint == '.' || joint == ',') && isDigit(text[size-1]) && isDigit(text[size+n])
		if next != diff.Word || !inNumber && joint != '\'' && joint != '’' {
			break
		}
		size += n + more
	}
	return text[:size]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func tokenKeys(tokens []token) []string {
	keys := make([]string, len(tokens))
	for i, t := range tokens {
		keys[i] = t.key
	}
	return keys
}

const (
	// maxCrumb is the most bytes that may stand between two changes and still be marked with them. A lone "a" or ", " that
	// survives in a rewritten phrase would cut it into pieces that cannot be read.
	maxCrumb = 3
	// leastKept is the share of a text that must stay for its words to be marked one by one.
	leastKept = 0.25
)

// compareWords returns the phrases that differ. isRewrite says that too little has stayed to be worth showing.
func compareWords(a, b []string) (hunks []diff.Hunk, isRewrite bool) {
	size := func(words []string) (n int) {
		for _, word := range words {
			n += len(strings.TrimSpace(word))
		}
		return n
	}
	kept := size(b)
	for _, h := range diff.Compare(a, b) {
		if n := len(hunks) - 1; n >= 0 {
			last, between := hunks[n], b[hunks[n].B1:h.B0]
			smaller := min(max(size(a[last.A0:last.A1]), size(b[last.B0:last.B1])), max(size(a[h.A0:h.A1]), size(b[h.B0:h.B1])))
			if crumb := size(between); !slices.Contains(between, "\n") && (crumb == 0 || crumb <= maxCrumb && crumb < smaller) {
				hunks[n].A1, hunks[n].B1 = h.A1, h.B1
				continue
			}
		}
		hunks = append(hunks, h)
	}
	for _, h := range hunks {
		kept -= size(b[h.B0:h.B1])
	}
	return hunks, float64(kept) < leastKept*float64(min(size(a), size(b)))
}

// compareProse returns the phrases of a run that differ. A line end that came or went between two letters, as in
// Chinese, is only wrapping: such a hunk is in quiet too.
func compareProse(a, b []token) (hunks []diff.Hunk, quiet map[diff.Hunk]bool) {
	hunks, isRewrite := compareWords(tokenKeys(a), tokenKeys(b))
	if isRewrite {
		return []diff.Hunk{{A1: len(a), B1: len(b)}}, nil
	}
	quiet = map[diff.Hunk]bool{}
	for _, h := range hunks {
		both := slices.Concat(a[h.A0:h.A1], b[h.B0:h.B1])
		quiet[h] = len(both) == 1 && both[0].isSpace() && strings.Contains(both[0].text, "\n")
	}
	return hunks, quiet
}

// compareCode returns what differs in a block of code: whole lines, and words within lines that were only edited.
func compareCode(a, b []token) (hunks []diff.Hunk) {
	split := func(tokens []token) (lines []string, starts []int) {
		starts = []int{0}
		for i, t := range tokens {
			if t.text == "\n" || i == len(tokens)-1 {
				lines, starts = append(lines, strings.Join(tokenKeys(tokens[starts[len(starts)-1]:i+1]), "")), append(starts, i+1)
			}
		}
		return lines, starts
	}
	olds, oldStarts := split(a)
	news, newStarts := split(b)
	for _, h := range diff.Lines(olds, news) {
		i, j := h.A0, h.B0
		wholeUpTo := func(oldEnd, newEnd int) {
			if i < oldEnd || j < newEnd {
				hunks = append(hunks, diff.Hunk{A0: oldStarts[i], A1: oldStarts[oldEnd], B0: newStarts[j], B1: newStarts[newEnd]})
			}
		}
		for _, p := range pairLines(olds[h.A0:h.A1], news[h.B0:h.B1]) {
			old, now := h.A0+p.A, h.B0+p.B
			from, to := oldStarts[old], newStarts[now]
			words, isRewrite := compareWords(tokenKeys(a[from:oldStarts[old+1]]), tokenKeys(b[to:newStarts[now+1]]))
			if isRewrite {
				continue
			}
			wholeUpTo(old, now)
			for _, w := range words {
				hunks = append(hunks, diff.Hunk{A0: from + w.A0, A1: from + w.A1, B0: to + w.B0, B1: to + w.B1})
			}
			i, j = old+1, now+1
		}
		wholeUpTo(h.A1, h.B1)
	}
	return hunks
}

// pairLines returns, in order, the lines of a hunk that may be edits of each other.
func pairLines(olds, news []string) (pairs []diff.Pair) {
	if len(olds) == len(news) {
		for i := range olds {
			pairs = append(pairs, diff.Pair{A: i, B: i})
		}
		return pairs
	}
	if len(olds) == 0 || len(news) == 0 {
		return nil
	}
	bags := func(lines []string) []*diff.Bag {
		all := make([]*diff.Bag, len(lines))
		for i, line := range lines {
			all[i] = &diff.Bag{}
			for _, word := range diff.Split(line) {
				all[i].Add(strings.TrimSpace(word))
			}
		}
		return all
	}
	return diff.Rising(diff.Alike(bags(olds), bags(news), editLikeness))
}
