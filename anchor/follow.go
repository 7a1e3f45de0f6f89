package anchor

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// An outcome is what became of a range, before its text is compared with the quote.
type outcome struct {
	found      bool
	at         document.Range
	edited     bool // its source changed in a way that its rendered text may not show
	partial    bool // it is no longer a whole block, since that was split or merged
	settled    bool // its sentence was found whole, which outweighs what stands beyond that
	candidates []document.Range
	near       int
	inUnit     bool // it is gone from a unit that is still there, in which near is
	vacated    bool // it is gone, and nothing stands in its place
}

func placed(at document.Range) outcome { return outcome{found: true, at: at} }

// A follower follows ranges from a snapshot into the current revision.
type follower struct {
	*alignment
	traces map[int]*trace
	edited *index // the new units that are not old ones as they were

	// isUnchanged says that the two texts are the same. Comparing two of one length reads them, so it is done only once.
	isUnchanged     bool
	onlyReformatted func() bool
	oldLetters      func() letters
}

func newFollower(old, now *layout, room *tally) *follower {
	return &follower{
		alignment: align(old, now, room), traces: map[int]*trace{}, isUnchanged: old.source == now.source,
		onlyReformatted: sync.OnceValue(func() bool { return sameLetters(old.source, now.source) }),
		oldLetters:      sync.OnceValue(func() letters { return lettersOf(old.source, 0, len(old.source)) }),
	}
}

// maxCandidates is how many places an ambiguous anchor lists.
const maxCandidates = 8

// minKept is the share of a range's words that must survive for it to be placed
// without both of its neighbours.
const minKept = 0.5

// minKeptOfBlock is the same for a whole list, table or code block, which stays
// itself through more change than a selection does.
const minKeptOfBlock = 0.3

func (f *follower) follow(r document.Range, whole bool) outcome {
	if len(f.old.units) == 0 || len(f.now.units) == 0 {
		return outcome{found: len(f.old.units) == 0, edited: len(f.now.units) > 0, near: f.now.placeAfter(none)}
	}
	first, last := f.old.unitsOf(r)
	var o outcome
	if first == last {
		o = f.followInUnit(first, r, whole)
	} else {
		o = f.followAcross(first, last, r, whole)
	}
	if o.found || o.inUnit {
		return o
	}
	o.near, o.vacated = f.near(first), f.vacated(first, last)
	for _, doubt := range f.doubts[first][:min(len(f.doubts[first]), 2*maxCandidates)] {
		j := int(doubt)
		if f.to[first] == none && len(o.candidates) < maxCandidates && f.from[j] == none {
			end := min(j+last-first, len(f.now.units)-1)
			if c := f.quickly(first, j, r); first == last && c.found {
				o.candidates = append(o.candidates, c.at)
			} else {
				o.candidates = append(o.candidates, hull(f.now.rangeOf(j), f.now.rangeOf(end)))
			}
		}
	}
	return o
}

// quickly follows a range inside a unit whose source has not changed at all.
func (f *follower) quickly(i, j int, r document.Range) outcome {
	u := f.old.rangeOf(i)
	if r.Start < u.Start || r.End > u.End || f.old.text(i) != f.now.text(j) {
		return outcome{}
	}
	shift := int(f.now.units[j].start) - u.Start
	return placed(document.Range{Start: r.Start + shift, End: r.End + shift})
}

func (f *follower) followInUnit(i int, r document.Range, whole bool) outcome {
	j := f.partner(i)
	if j != none {
		if o := f.quickly(i, j, r); o.found {
			return o
		}
	}
	t := f.trace(i, r)
	o := t.follow(r, whole && f.old.units[i].kind != row, f.foreign(i, i))
	if o.found && whole && j != none && !f.sameKeys(i, j) {
		o.partial = o.partial || f.absorbed(i, j)
	}
	return o
}

// absorbed reports whether the new unit j took in a neighbour of its origin i.
func (f *follower) absorbed(i, j int) bool {
	if f.now.units[j].end-f.now.units[j].start < f.old.units[i].end-f.old.units[i].start+maxSpelt/4 {
		return false
	}
	for _, other := range [...]int{i - 1, i + 1} {
		if other >= 0 && other < len(f.to) && f.partner(other) == none &&
			slices.ContainsFunc(f.trace(other, f.old.rangeOf(other)).strays, func(s stray) bool { return s.end != 0 && s.unit == j }) {
			return true
		}
	}
	return false
}

// trace returns the trace of a unit, with its strays if r has lost any tokens.
func (f *follower) trace(i int, r document.Range) *trace {
	t := f.traces[i]
	if t == nil {
		t = newTrace(f.old.source, f.old.tokens(i), f.now, f.partner(i))
		f.traces[i] = t
	}
	if first, end := t.span(r); t.searched || !slices.Contains(t.to[first:end], none) {
		return t
	}
	t.searched = true
	if t.unit == none && (f.old.units[i].repeated || len(f.doubts[i]) > 0) {
		return t
	}
	hosts := func(lost features) []int {
		if f.edited == nil {
			f.edited = f.now.indexSome(func(j int) bool { return f.origin(j) == none || !f.sameKeys(f.origin(j), j) })
		}
		return f.tally.search(f.edited, lost, maxHosts)
	}
	isNear := func(j int) bool {
		home := t.unit
		if home == none {
			home = f.now.unitAfter(f.near(i))
		}
		return j >= home-2 && j <= home+2
	}
	// Text has not moved to a unit that had it already.
	explained := func(j int, passage features) bool {
		origin := f.origin(j)
		if origin == none || origin == i {
			return false
		}
		shared, all, _ := f.now.rarity().overlap(passage, f.old.features(origin))
		return 3*shared > 2*all
	}
	t.findStrays(hosts, isNear, explained)
	return t
}

// foreign returns a test for new units that come from outside the old units [first, last].
func (f *follower) foreign(first, last int) func(int) bool {
	return func(j int) bool {
		origin := f.origin(j)
		return origin != none && (origin < first || origin > last)
	}
}

func (f *follower) followAcross(first, last int, r document.Range, whole bool) outcome {
	var pieces []piece
	total, edited := 0, false
	for i := first; i <= last; i++ {
		u, j := f.old.rangeOf(i), f.partner(i)
		edited = edited || j == none || !f.sameKeys(i, j)
		if j != none && r.Start <= u.Start && u.End <= r.End {
			pieces = append(pieces, piece{f.now.rangeOf(j), j, 3 * (u.End - u.Start) / 2}) // about its tokens' weight
			total += 3 * (u.End - u.Start) / 2
			continue
		}
		t := f.trace(i, r)
		found, weight := t.pieces(r)
		if n := len(found); n == 1 && found[0].unit == j {
			found[0].Range, _ = t.withReplacements(r, found[0].Range, true)
		}
		pieces, total = append(pieces, found...), total+weight
	}
	best := largestGroup(pieces, f.foreign(first, last))
	if kept := float64(best.kept) / float64(max(total, 1)); kept < minKept && (!whole || kept < minKeptOfBlock) {
		return outcome{}
	}
	o := placed(withMargins(f.old.source, r, f.now.source, best.Range))
	o.edited = edited
	return o
}

// largestGroup joins the pieces that have no foreign unit between them, and returns the heaviest.
func largestGroup(pieces []piece, foreign func(int) bool) (best piece) {
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.Start, b.Start) })
	var group piece
	for i, p := range pieces {
		// Pieces of one unit that lie far apart are a sentence that was taken apart.
		joins := i > 0 && (p.unit != pieces[i-1].unit || p.Start-group.End <= group.kept+p.kept)
		for j := p.unit - 1; joins && j > pieces[i-1].unit; j-- {
			joins = !foreign(j)
		}
		if joins {
			group.Range, group.kept = hull(group.Range, p.Range), group.kept+p.kept
		} else {
			group = p
		}
		if group.kept > best.kept {
			best = group
		}
	}
	return best
}

// follow places a range that lies in the traced unit. whole says that it is the unit's content.
func (t *trace) follow(r document.Range, whole bool, foreign func(int) bool) outcome {
	if whole {
		return t.followInOrder(r, true, foreign)
	}
	narrow, taken := t.narrowed(r)
	o := narrow.followInOrder(r, false, foreign)
	o.settled = narrow.intact
	switch {
	case !taken || !o.found || o.partial:
		return o
	case o.edited:
		return outcome{near: o.at.Start, inUnit: true}
	}
	return outcome{candidates: []document.Range{o.at}, near: o.at.Start, inUnit: true}
}

func (t *trace) followInOrder(r document.Range, whole bool, foreign func(int) bool) outcome {
	first, end := t.span(r)
	if first == end || r.Start == r.End {
		if t.unit == none || len(t.others) == 0 {
			return outcome{}
		}
		return t.point(r)
	}
	pieces, total := t.pieces(r)
	best := largestGroup(pieces, foreign)
	o := outcome{found: best.kept > 0, at: best.Range}
	enough := float64(best.kept) >= minKept*float64(total)
	if t.unit != none && len(t.others) > 0 {
		home := t.now.rangeOf(t.unit)
		atHome := !o.found || o.at.Start < home.End && home.Start < o.at.End
		o.partial = o.found && !holds(home, o.at)
		if atHome {
			o.at, o.found = t.withReplacements(r, o.at, o.found)
			// Few of its words are left, but what stood on both sides of it still does.
			framed := (first == 0 || t.to[first-1] != none) && (end == len(t.to) || t.to[end] != none)
			enough = enough || o.found && framed && o.at.End-o.at.Start >= best.End-best.Start
		}
		if whole && !o.partial {
			if !o.found {
				o.at = home
			}
			o.found, enough = true, true
		}
		if !o.found || !enough {
			return t.lost(r)
		}
	} else if o.partial = true; !o.found || float64(best.kept) < minStrayKept*float64(total) {
		return outcome{}
	}
	o.at = withMargins(t.source, r, t.now.source, o.at)
	o.edited = keyOf(t.source[r.Start:r.End]) != keyOf(t.now.source[o.at.Start:o.at.End])
	return o
}

// minStrayKept is the share of a range that must be found when its unit was not.
const minStrayKept = 0.8

// withMargins gives at the white space that r had inside its two ends.
func withMargins(old string, r document.Range, now string, at document.Range) document.Range {
	margin := func(had, has string, edge func(string, string) int) int {
		if n := edge(had, has); n == len(had) || had == "" {
			return n
		}
		if strings.Count(had, "\n") == strings.Count(has, "\n") {
			return len(has) // the same space, with other line ends
		}
		return edge(had, has)
	}
	lead := old[r.Start:min(r.End, skipBlanks(old, r.Start))]
	trail := old[max(r.Start, r.End-blanksBefore(old, r.End)):r.End]
	at.Start -= margin(lead, now[at.Start-blanksBefore(now, at.Start):at.Start], commonSuffix)
	at.End += margin(trail, now[at.End:skipBlanks(now, at.End)], commonPrefix)
	return at
}

// vacated reports whether the units [first, last] are gone and their neighbours now meet.
func (f *follower) vacated(first, last int) bool {
	before, after := first, last
	for before >= 0 && f.to[before] == none {
		before--
	}
	for after < len(f.to) && f.to[after] == none {
		after++
	}
	return before < first && after > last && f.target(after) == f.target(before)+1
}
