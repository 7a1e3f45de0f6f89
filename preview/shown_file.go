package preview

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A shownFile is what all surfaces of one file have in common: its threads, and drafts placed in its source.
type shownFile struct {
	*Server
	file    string
	view    *view.View // the last that was pushed
	threads sentThreads
	sharing sharingPush
	// last is the file's last text, and seen when it was first shown. They tell its new name if it is renamed.
	last string
	seen time.Time
}

// maxWarnings keeps a badly damaged queue from covering the page. The CLI lists every line.
const maxWarnings = 3

// refresh reads the file again if a change names it. If the page has something to learn, it calls push.
func (s *shownFile) refresh(tab *session, change event.Change, push func(threads threadsPush, newText bool) error) error {
	if !slices.Contains(change.Files, s.file) {
		return s.follow(tab)
	}
	v, err := s.workspace.View(s.file)
	if err != nil {
		s.view = nil
		return tab.pushProblem(err)
	}
	if v == s.view {
		return nil
	}
	newText := s.view == nil || s.view.Doc != v.Doc
	s.view = v
	threads := s.threadsOf(v, textSheet{v.Doc})
	if v.Problem == nil {
		s.last, s.seen = v.Doc.Source(), cmp.Or(s.seen, time.Now())
	}
	if err := push(threads, newText); err != nil {
		return err
	}
	return cmp.Or(pushChanged(tab, &s.sharing, s.sharingOf(s.file)), s.follow(tab))
}

// threadsOf returns what the page has yet to learn of a view's threads.
func (s *shownFile) threadsOf(v *view.View, on sheet) threadsPush {
	threads := s.threads.update(v, on)
	threads.Unsaved = v.Unsaved
	if v.Problem != nil {
		threads.Warnings = append(threads.Warnings, v.Problem.Error())
	}
	threads.Warnings = append(threads.Warnings, v.Warnings[:min(len(v.Warnings), maxWarnings)]...)
	return threads
}

// follow sends the page to its document's new name, if that is gone and has one.
func (s *shownFile) follow(tab *session) error {
	if s.view == nil || !errors.Is(s.view.Problem, fs.ErrNotExist) {
		return nil
	}
	if now, err := s.files.Document(s.workspace.Store.Successor(s.file, s.last, s.seen)); err == nil {
		return tab.push(map[string]string{"type": "renamed", "file": now})
	}
	return nil
}

func (s *shownFile) elementAt(offset int) *int {
	if s.view == nil {
		return nil
	}
	return elementAt(s.view.Doc, offset)
}

func (s *shownFile) sourceOf(revision string, element int) (*document.Document, document.Range, bool) {
	doc, ok := s.workspace.Text.Revision(s.file, revision)
	if !ok {
		return nil, document.Range{}, false
	}
	e, ok := doc.Element(element)
	return doc, e.Content, ok
}

func (s *shownFile) whole() (view.Target, error) { return view.Target{File: s.file, Whole: true}, nil }

func (s *shownFile) place(r addRequest) (view.Target, *queue.Page, error) {
	target, err := s.targetOf(s.file, r.Where)
	return target, r.page(), err
}

func (s *shownFile) locate(_ context.Context, at where) (where, error) {
	v, err := s.workspace.View(s.file)
	if err != nil {
		return at, err
	}
	if at.Anchor == nil {
		picked, ok := s.workspace.Text.Revision(s.file, at.Revision)
		if !ok {
			return at, errStale
		}
		var source document.Range // A page whose every element a script made has only its start.
		if at.Spot != nil {
			source, at.Altered, err = rangeOf(picked, *at.Spot)
		}
		if err != nil {
			return at, err
		}
		described, err := v.Resolver.Describe(picked, source)
		if err != nil {
			return at, err
		}
		at.Anchor = &described
	}
	at.InSource = false
	return s.relocate(at, v, textSheet{v.Doc})
}

// relocate finds a draft's anchor in the file's text now, and on the page that shows that.
func (s *shownFile) relocate(at where, v *view.View, on sheet) (_ where, err error) {
	doc, resolver := v.Doc, s.resolver(s.file)
	found := resolver.Resolve(doc, []anchor.Anchor{*at.Anchor})[0]
	// The picker's own spot says more than its range: a list of one item has the same source as that item.
	if at.Revision != on.revision() || at.Altered {
		at.Revision, at.Spot = on.revision(), nil
	}
	at.State, at.startingText = found.State, startingText{}
	if !found.State.Placed() {
		return at, nil
	}
	at.startingText = startingTextOf(doc, found.Range)
	if at.Line = doc.Position(found.Range.Start).Line; at.Spot == nil {
		at.Spot = on.spotOf(found.Range)
	}
	// While the text is certainly the same, the anchor moves on to the newest revision, which the server is sure to have.
	if found.State == anchor.Exact && at.Anchor.Revision != doc.Revision() && resolver.CanEdit(doc, *at.Anchor, "", false, nil) {
		*at.Anchor, err = v.Resolver.Describe(doc, found.Range)
	}
	return at, err
}
