package anchor_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
)

var (
	placements = flag.Int("placements", 1500, "how many anchors TestParallelText places, with snapshots and again without")
	firstSeed  = flag.Uint64("seed", 1, "the seed of TestParallelText's first document")
)

// A score counts what became of the placements of one mode.
type score struct {
	placements, wrongEdits, falseApplied, wrongMarks int
	unambiguous, found, editable                     int
	accepted, seenApplied                            int
}

// TestParallelText comments on words and entries of generated documents, and
// revises those. No edit may land on other text, nothing may be called applied
// that is not, and 95% of what survives unambiguously must be found.
func TestParallelText(t *testing.T) {
	var scores [2]score
	for seed := *firstSeed; scores[0].placements < *placements; seed++ {
		m := newModel(seed)
		was := m.write()
		for range 1 + m.IntN(6) {
			m.revise()
		}
		is := m.write()
		if is.source == was.source {
			continue
		}
		old, now := parse(t, document.Markdown, was.source), parse(t, document.Markdown, is.source)
		trials := [...]trial{
			{t, seed, "with a snapshot", &scores[0], m, was, is, old, now, withSnapshots(old)},
			{t, seed, "without a snapshot", &scores[1], m, was, is, old, now, withSnapshots()},
		}
		for n, id := range was.order {
			e := was.entries[id]
			// Every entry that was touched is tried, and a third of the others.
			if slices.Equal(e.words, is.entries[id].words) && m.IntN(3) > 0 {
				continue
			}
			w := e.words[m.IntN(len(e.words))]
			if !isWord(w.text) || m.IntN(2) == 0 {
				w = e.words[slices.IndexFunc(e.words, func(w word) bool { return w.role == value })]
			}
			if m.IntN(4) > 0 || e.words[0].text == "|" {
				id = w.id
			}
			a := describe(t, old, was.places[id].Range)
			for _, trial := range trials {
				trial.place(id, a, n%4 == 0)
			}
		}
	}
	for i, s := range scores {
		t.Logf("%s: %d placements, %d wrong edits, %d false \"applied\", %d wrong marks; of %d unambiguous survivors %.2f%% found and %.2f%% editable; of %d edits made %.2f%% seen as applied",
			[]string{"with snapshots", "without"}[i], s.placements, s.wrongEdits, s.falseApplied, s.wrongMarks,
			s.unambiguous, percent(s.found, s.unambiguous), percent(s.editable, s.unambiguous), s.accepted, percent(s.seenApplied, s.accepted))
		// The last two keep "refuse everything" from passing.
		if percent(s.found, s.unambiguous) < 95 || percent(s.editable, s.unambiguous) < 80 || percent(s.seenApplied, s.accepted) < 65 {
			t.Error("too few were found")
		}
	}
}

func percent(part, all int) float64 { return 100 * float64(part) / float64(all) }

// A trial is two revisions of one model, in one mode.
type trial struct {
	*testing.T
	seed uint64
	mode string
	*score
	model    *model
	was, is  revision
	old, now *document.Document
	resolver *anchor.Resolver
}

// place scores the anchor of a word or an entry. accept also makes the edit, and asks whether it is applied.
func (t trial) place(id int, a anchor.Anchor, accept bool) {
	t.placements++
	result := t.resolver.Resolve(t.now, []anchor.Anchor{a})[0]
	place, survives := t.is.places[id]
	home, entrySurvives := t.is.places[t.was.places[id].entry]
	intact := survives && t.now.Text(place.Range) == a.Quote
	right := intact && result.State == anchor.Exact && result.Range == place.Range
	suggested := "nine"
	if id == t.was.places[id].entry {
		suggested = "Usually " + a.Quote
	}
	edits := t.wouldEdit(t.now, a, suggested)
	if edits && !right && !t.isRetyped(id, result.Range) {
		t.wrongEdits++
		t.fail(id, "wrong edit", result)
	}
	if result.State.Placed() && (!entrySurvives || result.Range.End <= home.Start || result.Range.Start >= home.End) {
		t.wrongMarks++
	}
	if intact && t.isUnambiguous(id) {
		t.unambiguous++
		if right {
			t.found++
		}
		if right && edits {
			t.editable++
		}
	}
	// No revision removes a word alone, so a removal is done only if the whole entry is gone.
	if entrySurvives && t.resolver.Applied(t.now, a, "", false) {
		t.falseApplied++
		t.fail(id, "the removal is called applied", result)
	}
	if text, ok := t.temptation(id, a); ok && t.resolver.Applied(t.now, a, text, false) {
		t.falseApplied++
		t.fail(id, fmt.Sprintf("%q is called applied", text), result)
	}
	if edits && right && accept {
		t.accepted++
		edited := parse(t, document.Markdown, document.Apply(t.is.source, []document.Edit{{Range: result.Range, Text: suggested}}))
		if t.resolver.Applied(edited, a, suggested, false) {
			t.seenApplied++
		} else if t.wouldEdit(edited, a, suggested) {
			t.wrongEdits++
			t.fail(id, "after this edit, it would be made again", result)
		}
	}
}

// wouldEdit reports whether Accept would write text at the anchor's place.
func (t trial) wouldEdit(d *document.Document, a anchor.Anchor, text string) bool {
	return t.resolver.Resolve(d, []anchor.Anchor{a})[0].State == anchor.Exact && t.resolver.CanEdit(d, a, text, false, nil)
}

// isRetyped reports whether r is the same word in the same entry: a value that was changed, and changed back.
func (t trial) isRetyped(id int, r document.Range) bool {
	e := t.was.places[id].entry
	old := slices.IndexFunc(t.was.entries[e].words, func(w word) bool { return w.id == id })
	return old >= 0 && slices.ContainsFunc(t.is.entries[e].words, func(w word) bool {
		was := t.was.entries[e].words[old]
		return w.role == value && was.role == value && w.text == was.text && t.is.places[w.id].Range == r
	})
}

// isUnambiguous reports whether a reader who saw only the two revisions could say where a survivor is.
// Its entry's names are unique in its section, so it is enough to have stayed in that section.
// One that left it must have no namesake in either revision.
func (t trial) isUnambiguous(id int) bool {
	was, is := t.was.places[id], t.is.places[id]
	if was.section == is.section {
		return true
	}
	for _, r := range []revision{t.was, t.is} {
		for _, e := range r.entries {
			if e.id != was.entry && e.names == t.was.entries[was.entry].names {
				return false
			}
		}
	}
	return true
}

// temptation returns a suggestion that is not applied, though a look-alike has its text:
// another entry, or another entry's word in the same role.
func (t trial) temptation(id int, a anchor.Anchor) (string, bool) {
	e := t.was.entries[t.was.places[id].entry]
	// The entry that now stands nearest to the old place is the likeliest to be taken for it.
	at := min(slices.Index(t.was.order, e.id)+t.model.IntN(2), len(t.is.order)-1)
	other := t.is.entries[t.is.order[at]]
	if id == e.id {
		// If an entry that is new to the section takes its place, the text is just as if that had been suggested.
		wasThere := t.was.places[other.id].section == t.was.places[id].section
		text := t.now.Text(t.is.places[other.id].Range)
		return text, other.id != e.id && wasThere && text != a.Quote && text != t.now.Text(t.is.places[id].Range)
	}
	n := slices.IndexFunc(other.words, func(w word) bool { return w.role == value })
	text, own := other.words[n].text, e.words[slices.IndexFunc(e.words, func(w word) bool { return w.id == id })]
	has := slices.ContainsFunc(t.is.entries[e.id].words, func(w word) bool { return w.text == text })
	return text, own.role == value && text != a.Quote && !has
}

func (t trial) fail(id int, what string, result anchor.Result) {
	r := t.was.places[id].Range
	t.Errorf("seed %d, %s: %s\n%s\n--- after %s, it is %s:\n%s", t.seed, t.mode, what,
		draw(t.was.source, anchor.Result{Range: r}), strings.Join(t.model.history, "; "), result.State, draw(t.is.source, result))
}
