package view

import (
	"slices"
	"sync"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/queue"
)

// maxImprints is how many of the buffer's texts an application remembers. More would know it
// after a longer run of undos, for a copy of the file each.
const maxImprints = 16

// An Application is a suggestion that was put in a buffer and is not saved yet. It never changes.
//
// An anchor knows its result by the text around it, which a neighbouring suggestion may have changed
// too. So an application also remembers the texts in which it is known to stand, or not to.
type Application struct {
	By       queue.Author
	Trace    Trace
	thread   Thread     // as it was then
	imprints []*imprint // newest first
}

// An imprint is a buffer's text just before or after an edit, with the place of each suggestion that stood in it.
type imprint struct {
	text  string
	sites map[string]document.Range

	mu       sync.Mutex
	compared string // the revision that delta leads to
	delta    anchor.Delta
}

func (m *imprint) deltaTo(doc *document.Document) anchor.Delta {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.compared != doc.Revision() {
		m.compared, m.delta = doc.Revision(), anchor.NewDelta(m.text, doc.Source())
	}
	return m.delta
}

// StandsIn reports whether a view has the result. A nil application stands nowhere.
func (a *Application) StandsIn(v *View, t Thread) bool {
	if a == nil || v.Problem != nil {
		return false
	}
	for _, m := range a.imprintsFor(t) {
		if text.Same(m.text, v.Doc.Source()) {
			_, stood := m.sites[t.ID]
			return stood
		}
	}
	if v.stands(t) {
		return true
	}
	_, ok := a.siteIn(v, t)
	return ok
}

// siteIn returns where the edit is in a view, if it stood in the most similar imprint and has not
// been touched since.
func (a *Application) siteIn(v *View, t Thread) (document.Range, bool) {
	imprints := a.imprintsFor(t)
	if len(imprints) == 0 {
		return document.Range{}, false
	}
	nearest := slices.MinFunc(imprints, func(x, y *imprint) int { return x.deltaTo(v.Doc).Size() - y.deltaTo(v.Doc).Size() })
	delta := nearest.deltaTo(v.Doc)
	site, stood := nearest.sites[t.ID]
	// If the anchor finds text that has come since, that is its old text, brought back.
	if !stood || t.Placed() && delta.Adds(t.Place.Range) || slices.ContainsFunc(t.Place.Candidates, delta.Adds) {
		return document.Range{}, false
	}
	return delta.Carry(site)
}

// imprintsFor returns none if the thread no longer asks for what was applied.
func (a *Application) imprintsFor(t Thread) []*imprint {
	if a == nil || t.Wording() != a.thread.Wording() {
		return nil
	}
	return a.imprints
}

// Applications are those of one buffer, by thread.
type Applications map[string]*Application

// After returns what will stand in the buffer once one of the patches is carried out: the
// set's threads, and those that stand there now.
func (set *PatchSet) After(by queue.Author, p *Patch) Applications {
	v := p.View
	without := &imprint{text: v.Doc.Source()}
	next := &imprint{text: p.Result.Source(), sites: map[string]document.Range{}}
	all := Applications{}
	for _, t := range v.Threads {
		old := v.Applied[t.ID]
		if !t.Applied && !slices.ContainsFunc(set.Made, func(made Thread) bool { return made.Key() == t.Key() }) {
			continue
		}
		site, ok := old.siteIn(v, t)
		if !ok {
			if site = t.Place.Range; !t.Placed() {
				site = document.Range{Start: t.Place.Near, End: t.Place.Near}
			}
		}
		a := &Application{By: by, thread: t, imprints: old.imprintsFor(t)}
		if t.Applied {
			a.By, a.Trace = old.By, old.Trace
		} else {
			a.Trace = set.TraceOf(t)
		}
		if slices.ContainsFunc(p.steps, func(s step) bool { return s.of == t.Key() }) {
			a.imprints = append([]*imprint{without}, a.imprints...)
		}
		if len(p.steps) > 0 {
			for _, step := range p.steps {
				site = step.carry(site, step.isOwn && step.of == t.Key())
			}
			next.sites[t.ID] = site
			if a.imprints = append([]*imprint{next}, a.imprints...); len(a.imprints) > maxImprints {
				a.imprints = slices.Delete(a.imprints, maxImprints-1, len(a.imprints)-1) // The oldest is the one without it.
			}
		}
		all[t.ID] = a
	}
	return all
}
