package anchor

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// When a block had a phrase twice and now has it once, lining up its words picks
// a survivor by chance: "The cat sat. The cat ran." becomes "The cat ran." by
// either of two deletions. The words around each of the two can tell.

// A setting is the source of a unit on the two sides of a phrase.
type setting struct{ before, after string }

// maxSetting is how many bytes on each side are searched for the same phrase.
// More finds repeats that lie further apart, at a cost for each edited anchor.
const maxSetting = 600

func (l *layout) settingOf(r document.Range) (setting, bool) {
	if len(l.units) == 0 {
		return setting{}, false
	}
	first, last := l.unitsOf(r)
	unit := l.rangeOf(first)
	if first != last || !holds(unit, r) || l.units[first].kind == row { // In a row the header decides.
		return setting{}, false
	}
	from, to := runeStart(l.source, max(unit.Start, r.Start-maxSetting)), runeStart(l.source, min(unit.End, r.End+maxSetting))
	return setting{l.source[from:r.Start], l.source[r.End:to]}, true
}

// formerSetting comes from the snapshot, or else from the evidence.
func (s *session) formerSetting(a *Anchor) (phrase string, was setting, ok bool) {
	if f := s.follower(a.Revision); f != nil {
		if r, ok := a.rangeIn(f.old.source); ok {
			was, ok = f.old.settingOf(r)
			return f.old.source[r.Start:r.End], was, ok
		}
	}
	if len(a.Evidence) != 1 {
		return "", setting{}, false
	}
	e := a.Evidence[0]
	return e.Source, setting{e.Before, e.After}, true
}

// doubtPhrase gives up a place that the words around it do not bear out.
func (s *session) doubtPhrase(a *Anchor, o outcome) outcome {
	if !o.found || o.settled || a.Whole || a.Column != "" {
		return o
	}
	phrase, was, ok := s.formerSetting(a)
	if !ok || strings.TrimSpace(phrase) == "" {
		return o
	}
	now, ok := s.now().settingOf(o.at)
	if !ok || now == was {
		return o
	}
	left, right := was.agreement(now)
	doubted := wordCount(phrase) <= 1 && (o.edited || len(phrase) <= maxCommonWord) && !was.resembles(now)
	if !doubted && !o.edited {
		doubted = slices.ContainsFunc(was.repeats(phrase), func(repeat setting) bool {
			l, r := repeat.agreement(now)
			return (l > left || r > right) && !repeat.survives(now.repeats(phrase), l, r)
		})
	}
	if doubted {
		return outcome{candidates: []document.Range{o.at}, near: o.at.Start, inUnit: true}
	}
	return o
}

const (
	// One word that was replaced, or has up to maxCommonWord bytes, needs minNeighbours of the
	// neighbourhood words on its two sides to be as they were. Higher minimums give up more
	// words whose neighbours were edited.
	maxCommonWord = 4
	minNeighbours = 2
	neighbourhood = 3
)

// resembles reports whether a word has kept its number from either end of the unit, or enough neighbours.
func (s setting) resembles(other setting) bool {
	kept := 0
	for side, texts := range [...][2]string{{s.before, other.before}, {s.after, other.after}} {
		a, b := wordsIn(texts[0]), wordsIn(texts[1])
		if len(a) == len(b) {
			return true
		}
		if side == 0 {
			slices.Reverse(a)
			slices.Reverse(b)
		}
		for i := range min(neighbourhood, len(a), len(b)) {
			if a[i].hash == b[i].hash {
				kept++
			}
		}
	}
	return kept >= minNeighbours
}

func wordsIn(text string) []token {
	return slices.DeleteFunc(tokenise(text, 0, len(text)), func(t token) bool { return !t.word })
}

// survives reports whether one of others fits s as well as left and right say.
func (s setting) survives(others []setting, left, right int) bool {
	for _, other := range others {
		if l, r := s.agreement(other); l+r >= left+right {
			return true
		}
	}
	return false
}

// maxRepeats bounds the work for a phrase, such as a full stop, that is everywhere.
const maxRepeats = 8

// repeats returns the settings of the phrase's other occurrences, as whole words, within s.
func (s setting) repeats(phrase string) (others []setting) {
	text := s.before + phrase + s.after
	starts, at := map[int]bool{len(text): true}, 0
	tokens := diff.Split(text)
	for _, token := range tokens {
		starts[at], at = true, at+len(token)
	}
	at = 0
	for _, token := range tokens {
		if at != len(s.before) && strings.HasPrefix(text[at:], phrase) && starts[at+len(phrase)] && len(others) < maxRepeats {
			others = append(others, setting{text[:at], text[at+len(phrase):]})
		}
		at += len(token)
	}
	return others
}

// agreement counts the words that two settings share on each side, going out from the phrase.
func (s setting) agreement(other setting) (left, right int) {
	a, b := wordsIn(s.before), wordsIn(other.before)
	for left < min(len(a), len(b)) && a[len(a)-1-left].hash == b[len(b)-1-left].hash {
		left++
	}
	a, b = wordsIn(s.after), wordsIn(other.after)
	for right < min(len(a), len(b)) && a[right].hash == b[right].hash {
		right++
	}
	return left, right
}
