package anchor

import (
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Resolve places each anchor in d.
func (r *Resolver) Resolve(d *document.Document, anchors []Anchor) []Result {
	tracks, results := make([]Track, len(anchors)), make([]Result, len(anchors))
	for i := range anchors {
		tracks[i].Anchor = &anchors[i]
	}
	r.Advance(d, nil, tracks)
	for i := range tracks {
		results[i] = tracks[i].Result
	}
	return results
}

// place resolves the anchors of some tracks. It may be given the followers of some revisions.
func (r *Resolver) place(d *document.Document, tracks []*Track, followers map[string]*follower) {
	// The anchors of one revision share an alignment, and nothing with the others.
	byRevision := map[string][]*Track{}
	for _, t := range tracks {
		byRevision[t.Anchor.Revision] = append(byRevision[t.Anchor.Revision], t)
	}
	revisions := slices.Collect(maps.Keys(byRevision))
	first := r.newSession(d)
	sessions := make(chan *session, runtime.GOMAXPROCS(0))
	for range cap(sessions) {
		s := r.newSession(d)
		s.now, s.letters, s.lettersName, s.elements = first.now, first.letters, first.lettersName, first.elements
		sessions <- s
	}
	parallel.Each(len(revisions), func(n int) {
		s := <-sessions
		defer func() { sessions <- s }()
		if f := followers[revisions[n]]; f != nil {
			s.followers[revisions[n]], f.tally = f, &s.tally
		}
		for _, t := range byRevision[revisions[n]] {
			t.Result, _ = s.resolve(t.Anchor)
			t.basis = s.basisOf(t.Anchor, t.Result)
		}
	})
}

// A session is the work that the anchors of one call share, on one processor.
type session struct {
	*Resolver
	d           *document.Document
	now         func() *layout
	letters     func() letters
	lettersName func() string
	followers   map[string]*follower // nil for a revision with no snapshot
	searcher    func() *searcher
	tally       tally
	elements    func() *elementTree
}

func (r *Resolver) newSession(d *document.Document) *session {
	s := &session{Resolver: r, d: d, followers: map[string]*follower{}}
	s.now = sync.OnceValue(func() *layout { return r.cacheOf(d).layout })
	s.letters = sync.OnceValue(func() letters { return lettersOf(s.now().source, 0, len(s.now().source)) })
	s.lettersName = sync.OnceValue(func() string { return s.letters().name() })
	s.searcher = sync.OnceValue(func() *searcher { return newSearcher(s.now()) })
	s.elements = sync.OnceValue(func() *elementTree { return r.elementTree(d) })
	return s
}

func (s *session) follower(revision string) *follower {
	f, ok := s.followers[revision]
	if !ok {
		if old := s.layoutOf(revision, s.d.Syntax()); old != nil {
			f = newFollower(old, s.now(), &s.tally)
		}
		s.followers[revision] = f
	}
	return f
}

func (a *Anchor) rangeIn(source string) (document.Range, bool) {
	ok := a.Start <= a.End && runeStart(source, a.Start) == a.Start && runeStart(source, a.End) == a.End
	return document.Range{Start: a.Start, End: a.End}, ok
}

func (s *session) resolve(a *Anchor) (Result, outcome) {
	if a.Element != nil {
		return s.elements().resolve(*a.Element), outcome{}
	}
	if at, ok := a.rangeIn(s.d.Source()); ok && s.isRevisionOf(s.d, a.Revision) {
		return Result{State: Exact, Range: at}, placed(at)
	}
	if at, ok := s.inSameCell(a); ok {
		return Result{State: Exact, Range: at}, placed(at)
	}
	o := s.locate(a)
	o = s.doubtMove(a, o)
	o = s.doubtPhrase(a, o)
	o = s.byFrame(a, o)
	o = keepToColumn(s.d, a, o)
	source := s.d.Source()
	inside := func(r document.Range) document.Range {
		return document.Range{Start: runeStart(source, r.Start), End: runeStart(source, r.End)}
	}
	switch {
	case o.found:
		return s.judge(a, inside(o.at), o), o
	case len(o.candidates) > 0:
		for i, c := range o.candidates {
			o.candidates[i] = inside(c)
		}
		slices.SortFunc(o.candidates, func(a, b document.Range) int { return a.Start - b.Start })
		return Result{State: Ambiguous, Candidates: o.candidates, Near: o.candidates[0].Start}, o
	}
	return Result{State: Detached, Near: runeStart(source, o.near)}, o
}

func (s *session) locate(a *Anchor) outcome {
	if f := s.follower(a.Revision); f != nil {
		if at, ok := a.rangeIn(f.old.source); ok {
			return f.follow(at, a.Whole)
		}
	}
	if len(a.Evidence) == 0 {
		return byQuote(s.d, a)
	}
	return s.searcher().find(a)
}

// judge fits a found range to its block, and compares its text with the quote.
func (s *session) judge(a *Anchor, at document.Range, o outcome) Result {
	if s.isOnlyReread(a, at, o) {
		return Result{State: Exact, Range: at}
	}
	if a.Whole && !o.partial {
		if block, ok := s.blockFor(a.BlockType, at); ok {
			at = block.Content
		} else if a.BlockType == "tableCell" {
			return Result{State: Detached, Near: at.Start}
		}
	}
	text := s.d.Text(at)
	if !sameWords(text, a.Quote) || o.edited && strings.TrimSpace(text) == "" {
		return Result{State: Changed, Range: at}
	}
	if whole, ok := grown(s.d, a, at); ok {
		return Result{State: Changed, Range: whole}
	}
	return Result{State: Exact, Range: at}
}

// isOnlyReread reports whether a range is as it was, although the anchor tells of another text or block. The anchor was
// then made under another reading of the same source: before a mkdocs.yml came, say, or by a release that knew no MDX.
func (s *session) isOnlyReread(a *Anchor, at document.Range, o outcome) bool {
	f := s.follower(a.Revision)
	if f == nil {
		return false
	}
	was, ok := a.rangeIn(f.old.source)
	if !ok || f.old.source[was.Start:was.End] != s.d.Legible()[at.Start:at.End] {
		return false
	}
	text := s.d.Text(at)
	if sameWords(text, a.Quote) && !a.Whole {
		return false
	}
	block, _ := s.d.BlockAt(at)
	if sameWords(text, a.Quote) && block.Kind == a.BlockType && (block.Content == at || o.edited) {
		return false
	}
	old := s.documentOf(a.Revision)
	if old == nil {
		return false
	}
	oldBlock, _ := old.BlockAt(was)
	fitsSnapshot := sameWords(text, a.Quote) && oldBlock.Kind == a.BlockType && oldBlock.Content == was
	return old.Text(was) == text && oldBlock.Kind == block.Kind && !fitsSnapshot
}

// blockFor returns the block of a kind that holds r, or the innermost one if its kind has changed.
func (s *session) blockFor(kind string, r document.Range) (document.Element, bool) {
	inner, ok := s.d.BlockAt(r)
	if !ok || !holds(inner.Range, r) {
		return inner, false
	}
	for e, ok := inner, true; ok; e, ok = s.d.Element(e.Parent) {
		if e.Kind == kind && (e.ID == inner.ID || e.Content == inner.Content || isContainer(kind)) {
			return e, true
		}
	}
	return inner, !isContainer(inner.Kind) && kind != "tableCell" && kind != "line" && inner.Kind != "code"
}

func isContainer(kind string) bool {
	switch kind {
	case "list", "quote", "alert", "table", "tableSection", "tableRow", "html", "box", "tabs", "tab":
		return true
	}
	return false
}

// byQuote places an anchor that another program wrote, with a quote and no evidence.
func byQuote(d *document.Document, a *Anchor) outcome {
	o := outcome{near: a.Start}
	found := d.Find(a.Quote)
	for _, r := range found[:min(len(found), maxTwins)] {
		before, after := contextOf(d, r)
		if strings.HasSuffix(plaintext.WithoutSpace(before), plaintext.WithoutSpace(lastRunes(a.ContextBefore, contextLength/2))) &&
			strings.HasPrefix(plaintext.WithoutSpace(after), plaintext.WithoutSpace(firstRunes(a.ContextAfter, contextLength/2))) {
			o.candidates = append(o.candidates, r)
		}
	}
	if len(o.candidates) == 1 && len(found) <= maxTwins {
		return placed(o.candidates[0])
	}
	o.candidates = o.candidates[:min(len(o.candidates), maxCandidates)]
	return o
}
