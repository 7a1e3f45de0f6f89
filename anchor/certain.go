package anchor

import (
	"iter"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// CanEdit reports whether an anchor's place in d is certain enough to write text there. The
// first four arguments are those of [Resolver.Applied]. Whether the commented text itself has
// changed is for [Result] to say. With text "", it asks only whether the place is certain.
//
// An edit needs more certainty than a mark. Among clauses that differ in one word,
// "The Supplier shall pay" may have become "The Vendor shall pay", or may have been
// deleted where a clause on the Vendor was written. [Resolver.Resolve] can mark the
// new clause, and CanEdit says no. It also says no if the place may have the text already.
//
// suggestions yields the file's suggestions, accepted or not, each with its new text.
// A rewording that one of them asked for raises no doubt, so several on one line can
// be accepted in turn. It may be nil.
func (r *Resolver) CanEdit(d *document.Document, a Anchor, text string, source bool, suggestions iter.Seq2[Anchor, string]) bool {
	s := r.newSession(d)
	result, o := s.resolve(&a)
	if !result.State.Placed() || a.Revision == d.Revision() {
		return result.State.Placed()
	}
	return s.isCertain(&a, result.Range, suggestions) && !s.fits(&a, result, o, text, source) && !s.isSurroundedBy(&a, result.Range, text)
}

// isSurroundedBy reports whether what text adds to the quote has come to stand around at, as "bar" does for "foo bar".
func (s *session) isSurroundedBy(a *Anchor, at document.Range, text string) bool {
	lead, trail, ok := strings.Cut(plaintext.WithoutSpace(text), plaintext.WithoutSpace(a.Quote))
	if !ok {
		return false
	}
	surround := func(before, after string) bool {
		return strings.HasSuffix(plaintext.WithoutSpace(before), lastRunes(lead, maxGlued)) && strings.HasPrefix(plaintext.WithoutSpace(after), firstRunes(trail, maxGlued))
	}
	return surround(contextOf(s.d, at)) && !surround(a.ContextBefore, a.ContextAfter)
}

func (s *session) isCertain(a *Anchor, at document.Range, suggestions iter.Seq2[Anchor, string]) bool {
	if _, same := s.inSameCell(a); same || len(s.now().units) == 0 {
		return true
	}
	for end := range a.Evidence[:min(len(a.Evidence), 2)] {
		c := s.newClaim(a, end, at)
		if c.suggestions = suggestions; !c.holds() {
			return false
		}
	}
	return true
}

// A claim says that one end of an anchor is now at some place in a unit.
type claim struct {
	*query
	session     *session
	anchor      *Anchor
	suggestions iter.Seq2[Anchor, string]

	at       document.Range
	unit     int
	was, is  passage
	complete bool // was is all of its unit
}

// newClaim is about a.Evidence[end]. It takes the old unit from the snapshot, if there is one.
func (s *session) newClaim(a *Anchor, end int, at document.Range) *claim {
	first, last := s.now().unitsOf(at)
	q := s.searcher().newQuery(a.Evidence[end])
	q.prepare()
	c := &claim{query: q, session: s, anchor: a, at: at, unit: [...]int{first, last}[end], was: passage{q.Before, q.Source, q.After}, complete: q.Size == 0}
	c.is, _ = q.passageAt(c.unit, at)
	if f, first, last := s.oldUnits(a); f != nil {
		c.was, c.complete = f.old.passageAt([...]int{first, last}[end], document.Range{Start: a.Start, End: a.End})
	}
	return c
}

// holds reports whether the claim is safe from every look-alike.
func (c *claim) holds() bool {
	return c.keepsItsNumber() && c.keepsItsLabel() && c.keepsItsPart(bySentence) && c.keepsItsPart(byLine) && c.keepsItsUnit() && c.standsOutFromTwins()
}

// changes returns what was reworded around the range, and that no suggestion asked for.
func (c *claim) changes(s scope) []rewording {
	if c.isTwin(c.unit) {
		return nil
	}
	was, is := c.was.within(s), c.is.within(s)
	all := append(termsOf(was.before).rewordings(termsOf(is.before)), termsOf(was.after).rewordings(termsOf(is.after))...)
	return slices.DeleteFunc(all, func(r rewording) bool { return c.wasSuggested(r, c.unit) })
}

// wasSuggested reports whether a suggestion on a unit asked for a rewording.
func (c *claim) wasSuggested(r rewording, unit int) bool {
	if c.suggestions == nil {
		return false
	}
	for other, text := range c.suggestions {
		if other.Start == c.anchor.Start && other.End == c.anchor.End && other.Revision == c.anchor.Revision {
			continue
		}
		// The range may be a part of a word.
		before, after := gluedBefore(other.ContextBefore, other.Quote), gluedAfter(other.Quote, other.ContextAfter)
		if !r.lost.isIn(termsOf(before+other.Quote+after)) || !r.added.isIn(termsOf(before+text+after)) {
			continue
		}
		result, _ := c.session.resolve(&other)
		if result.State.Placed() {
			result.Near = result.Range.Start
		}
		if c.unitAfter(result.Near) == unit || len(other.Evidence) > 0 && other.Evidence[0].Key == c.Key && other.Evidence[0].Twin == c.Twin {
			return true
		}
	}
	return false
}

// keepsItsNumber is false when a number has gained a part, as "10" does in "10 000" and "10 million".
func (c *claim) keepsItsNumber() bool {
	own := termsOf(c.is.own)
	if len(own) == 0 {
		return true
	}
	wasBefore, wasAfter := c.was.neighbours()
	isBefore, isAfter := c.is.neighbours()
	joined := func(edge, had, has string) bool { return has != had && isNumber(has) && isNumber(edge) }
	return !joined(own[0], wasBefore, isBefore) && !joined(own[len(own)-1], wasAfter, isAfter)
}

// keepsItsPart reports whether the range is in the same sentence, or line, as before.
func (c *claim) keepsItsPart(s scope) bool {
	inUnit := c.changes(wholeUnit)
	if len(inUnit) == 0 {
		return true
	}
	was, is := c.was.within(s), c.is.within(s)
	// The lines of wrapped prose mean nothing. Those that run parallel are a list of their own.
	if s == byLine && (!losesTerms(inUnit) || !slices.ContainsFunc(s.partsOutside(c.was), was.terms().isKin)) {
		return true
	}
	// A sentence that stands twice in its unit is known only by the sentences around it.
	if had, has := c.was.terms().count(was.terms()), c.is.terms().count(is.terms()); max(had, has) > 1 && (had != has || losesTerms(inUnit)) {
		return false
	}
	changes := c.changes(s)
	if len(changes) == 0 {
		return true
	}
	repeats := func(p passage) int { return termsOf(p.before + " " + p.after).count(termsOf(was.own)) }
	if s == bySentence && (was.changesSides(is) || repeats(was) != repeats(is)) {
		return false
	}
	// What stands there may be another sentence of the old unit.
	for _, other := range s.partsOutside(c.was) {
		if was.terms().isKin(other) && (losesTerms(changes) || other.isIn(is.terms()) && !other.isIn(was.terms())) {
			return false
		}
	}
	return c.beatsKin(s, was.terms(), losesTerms(changes))
}

// keepsItsUnit reports whether the range is in the same unit as before.
func (c *claim) keepsItsUnit() bool {
	changes, was := c.changes(wholeUnit), c.was.terms()
	// Of a long unit an anchor has only a part, and the word that tells it apart may be elsewhere.
	reworded := losesTerms(changes) || !c.complete && !c.isTwin(c.unit)
	moved, away := c.leftItsGroup(), !c.keepsItsHome()
	switch {
	case len(changes) == 0 && !reworded && !moved && !away:
		return true
	case (reworded || moved || away) && c.runsParallel(was):
		return false
	case (moved || away) && !c.isTwin(c.unit) && !c.beatsKin(bySentence, c.was.within(bySentence).terms(), true):
		return false // Its sentence is of a kind that any paragraph could have.
	case away && len(was) < minTellingTerms:
		return !losesTerms(c.changes(bySentence)) && (len(was) >= minMovedWords || len(changes) == 0 && c.isInPlace())
	case len(was) < minTellingTerms && losesTerms(c.changes(bySentence)) && c.crossed(c.unit) && !c.keeps(c.unit, -1) && !c.keeps(c.unit, 1):
		return false
	}
	return c.beatsKin(wholeUnit, was, false)
}

// keepsItsLabel reports whether what names the range's line still does: the first
// cell of a row, or the words before a colon, as in "Review status: open".
func (c *claim) keepsItsLabel() bool {
	label := func(p passage) (terms, bool) {
		before := strings.TrimLeft(p.within(byLine).before, "| \t")
		end := strings.IndexAny(before, ":：|")
		if c.units[c.unit].kind == row {
			before = rowName(p.before)
			return termsOf(before), before != ""
		}
		return termsOf(unnumbered(before[:max(end, 0)])), end > 0
	}
	if u := &c.units[c.unit]; u.kind == row && !u.numbered && c.isRenumbered() {
		return false
	}
	was, ok := label(c.was)
	if !ok || len(was) >= minMovedWords && c.units[c.unit].kind != row || !losesTerms(c.changes(wholeUnit)) {
		return true
	}
	is, _ := label(c.is)
	return !slices.ContainsFunc(was.rewordings(is), func(r rewording) bool { return len(r.lost) > 0 && !c.wasSuggested(r, c.unit) })
}

// isRenumbered reports whether the unit starts with another number than it did.
func (c *claim) isRenumbered() bool {
	number := func(text string) terms { return termsOf(text[:len(text)-len(unnumbered(text))]) }
	return c.complete && !slices.Equal(number(c.was.text()), number(c.is.text()))
}
