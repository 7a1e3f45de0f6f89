package anchor

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A formatter splits and joins lines and changes their punctuation, but keeps every letter and digit in its order.
// Acting on a comment changes its own letters, and keeps those on both sides. So where following units fails or
// wavers, a range is looked for by its frame: the letters before and after it.

const (
	// frameLetters is how many letters on each side make a frame. Fewer would be found by chance; more would be
	// broken by the next edit. At the edge of a file there may be only minFrame in all.
	frameLetters = 24
	minFrame     = 12
	// How many bytes are searched on each side of where a range was found, and of where it was lost.
	foundReach = 400
	lostReach  = 3000
	// maxReplacement is by how many letters, beyond doubling, new text may outgrow what it replaces.
	maxReplacement = 48
)

// A frame is the letters of a range and those around it.
type frame struct{ before, own, after []byte }

func (s stretch) frame() frame {
	return frame{s.text[max(s.first-frameLetters, 0):s.first], s.own(), s.text[s.end:min(s.end+frameLetters, len(s.text))]}
}

// find returns the letters inside the frame, if it stands once in l. A side that is short is the edge of the file.
func (f frame) find(l letters) (found stretch, ok bool) {
	count := 0
	for at := 0; at <= len(l.text) && count < 2; at++ {
		i := bytes.Index(l.text[at:], f.before)
		if i < 0 || len(f.before) == 0 && at > 0 {
			break
		}
		at += i
		rest := l.text[at+len(f.before):]
		length := bytes.Index(rest[:min(len(rest), 2*len(f.own)+maxReplacement+len(f.after))], f.after)
		if bytes.HasPrefix(rest, f.own) && bytes.HasPrefix(rest[len(f.own):], f.after) {
			length = len(f.own)
		} else if len(f.after) == 0 && len(rest) <= 2*len(f.own)+maxReplacement {
			length = len(rest)
		}
		if length >= 0 {
			found, count = stretch{l, at + len(f.before), at + len(f.before) + length}, count+1
		}
	}
	return found, count == 1 && len(f.before)+len(f.after) >= minFrame
}

// An oldText is what is known of the source around an anchor: a snapshot, or its evidence.
type oldText struct {
	source string
	r      document.Range
	unit   document.Range // the unit or units that r is in
}

func (s *session) oldTextOf(a *Anchor) (oldText, bool) {
	if f := s.follower(a.Revision); f != nil && len(f.old.units) > 0 {
		r, ok := a.rangeIn(f.old.source)
		first, last := f.old.unitsOf(r)
		return oldText{f.old.source, r, hull(f.old.rangeOf(first), f.old.rangeOf(last))}, ok
	}
	if len(a.Evidence) != 1 {
		return oldText{}, false
	}
	e := s.searcher().newQuery(a.Evidence[0])
	above, below := lastRunes(e.Above, 2*maxOutside)+"\n", "\n"+firstRunes(e.Below, 2*maxOutside)
	if e.Size > 0 && len(e.Before) > maxAround/2 {
		above = ""
	}
	if e.Size > 0 && len(e.After) > maxAround/2 {
		below = ""
	}
	start := len(above + e.Before)
	own := document.Range{Start: start, End: start + len(e.Source)}
	return oldText{above + e.text + below, own, document.Range{Start: len(above), End: len(above + e.text)}}, true
}

// A stretch is the letters [first, end) of some source.
type stretch struct {
	letters
	first, end int
}

func (l letters) stretchOf(r document.Range) stretch {
	first, end := l.span(r)
	return stretch{l, first, end}
}

func (s stretch) own() []byte { return s.text[s.first:s.end] }

// room returns the source between the letters on the stretch's two sides.
func (s stretch) room(source string) document.Range {
	r := document.Range{End: len(source)}
	if s.first > 0 {
		r.Start = int(s.at[s.first-1]) + 1
	}
	if s.end < len(s.at) {
		r.End = int(s.at[s.end])
	}
	return r
}

// byFrame looks for a range by its frame, unless following the units found its text unchanged. It keeps o if that fails.
func (s *session) byFrame(a *Anchor, o outcome) outcome {
	f, now := s.follower(a.Revision), s.now()
	isPlain := o.found && !o.partial && !o.edited && (now.source[o.at.Start:o.at.End] == a.Quote || sameWords(s.d.Text(o.at), a.Quote))
	// A twin may have been taken for another whose punctuation has changed.
	if a.Start == a.End || len(now.units) == 0 || isPlain && (f == nil || !f.onlyReformatted()) {
		return o
	}
	was, ok := s.oldTextOf(a)
	if !ok {
		return o
	}
	old, is, ok := s.sameLetters(a, was)
	if !ok {
		old, is, ok = s.findFrame(a, was, o)
	}
	oldRoom, room := old.room(was.source), is.room(now.source)
	if !ok || room.End-room.Start > 4*(oldRoom.End-oldRoom.Start)+lostReach {
		return o
	}
	var framed outcome
	if bytes.Equal(old.own(), is.own()) {
		if o.found && holds(room, o.at) && (isPlain || now.source[o.at.Start:o.at.End] == was.source[was.r.Start:was.r.End]) {
			return o
		}
		framed = s.reformatted(was, oldRoom, room)
	} else if is.first < is.end && len(o.candidates) <= 1 {
		framed = s.replaced(a, was, oldRoom, room)
	}
	if !framed.found {
		return o
	}
	return framed
}

// sameLetters places a range by counting, if the file has all the letters that it had and no others.
func (s *session) sameLetters(a *Anchor, was oldText) (old, is stretch, ok bool) {
	name, count, _ := strings.Cut(a.Letters, ":")
	first, err := strconv.Atoi(count)
	if f := s.follower(a.Revision); f != nil {
		if ok = f.onlyReformatted(); ok {
			first, _ = f.oldLetters().span(was.r)
		}
	} else {
		ok = err == nil && first >= 0 && name == s.lettersName()
	}
	if !ok {
		return old, is, false
	}
	old = lettersOf(was.source, was.r.Start-lostReach, was.r.End+lostReach).stretchOf(was.r)
	if first > len(s.letters().text)-len(old.own()) {
		return old, is, false
	}
	is = stretch{s.letters(), first, first + len(old.own())}
	return old, is, bytes.Equal(old.own(), is.own())
}

// findFrame looks for a range's frame near where it was found or lost.
func (s *session) findFrame(a *Anchor, was oldText, o outcome) (old, is stretch, ok bool) {
	reach, around := lostReach, document.Range{Start: o.near, End: o.near}
	if o.found {
		reach, around = foundReach+was.r.End-was.r.Start, o.at
	}
	old = lettersOf(was.source, was.r.Start-reach, was.r.End+reach).stretchOf(was.r)
	own, hasSnapshot := old.frame(), s.follower(a.Revision) != nil
	if _, alone := own.find(old.letters); !alone || !hasSnapshot && a.Evidence[0].Twins > 0 {
		return old, is, false
	}
	if hasSnapshot || o.found {
		is, ok = own.find(lettersOf(s.now().source, around.Start-reach, around.End+reach))
	} else {
		is, ok = own.find(s.letters())
	}
	return old, is, ok && is.first < is.end && !s.isKnownOther(a, was, s.now().unitAfter(int(is.at[is.first])))
}

// isKnownOther reports whether unit j is a look-alike that was there already, and has slid into the anchor's place.
func (s *session) isKnownOther(a *Anchor, was oldText, j int) bool {
	if f := s.follower(a.Revision); f != nil {
		origin := f.origin(j)
		return origin != none && f.sameKeys(origin, j) && !holds(was.unit, f.old.rangeOf(origin))
	}
	q := s.searcher().newQuery(a.Evidence[0])
	q.prepare()
	return q.isKnownOther(j)
}

// reformatted follows a range through room that has kept its letters.
func (s *session) reformatted(was oldText, oldRoom, room document.Range) outcome {
	now := s.now()
	t := &trace{source: was.source, tokens: tokenise(was.source, oldRoom.Start, oldRoom.End), now: now, others: tokenise(now.source, room.Start, room.End)}
	t.to = matchTokens(t.tokens, t.others)
	pieces, _ := t.pieces(was.r)
	if len(pieces) == 0 {
		return outcome{}
	}
	at, _ := t.withReplacements(was.r, hull(pieces[0].Range, pieces[len(pieces)-1].Range), true)
	o := placed(withMargins(was.source, was.r, now.source, at))
	first, last := now.unitsOf(o.at)
	o.edited = keyOf(was.source[was.r.Start:was.r.End]) != keyOf(now.source[o.at.Start:o.at.End])
	o.partial = first != last || !sameLetters(now.text(first), was.source[was.unit.Start:was.unit.End])
	return o
}

// replaced returns the new words in room, without the marks that stood around the range. A whole unit has nothing of
// its own around it, so what replaces it may be about something else, unless it is a heading over the same text.
func (s *session) replaced(a *Anchor, was oldText, oldRoom, room document.Range) outcome {
	now := s.now()
	around := was.source[min(was.unit.Start, was.r.Start):was.r.Start] + was.source[was.r.End:max(was.unit.End, was.r.End)]
	if a.BlockType != "heading" && (a.Whole || isBlank(around)) {
		return outcome{}
	}
	text := now.source[room.Start:room.End]
	for _, mark := range plaintext.WithoutSpace(was.source[oldRoom.Start:was.r.Start]) {
		rest, kept := strings.CutPrefix(strings.TrimLeft(text, blanks), string(mark))
		if text = rest; !kept {
			return outcome{}
		}
	}
	text = strings.TrimLeft(text, blanks)
	start := room.End - len(text)
	for _, mark := range slices.Backward([]rune(plaintext.WithoutSpace(was.source[was.r.End:oldRoom.End]))) {
		rest, kept := strings.CutSuffix(strings.TrimRight(text, blanks), string(mark))
		if text = rest; !kept {
			return outcome{}
		}
	}
	o := placed(document.Range{Start: start, End: start + len(strings.TrimRight(text, blanks))})
	first, last := now.unitsOf(o.at)
	o.found, o.edited = first == last, true
	return o
}
