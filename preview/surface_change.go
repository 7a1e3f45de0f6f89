package preview

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A changeSurface shows one file of a change, as a redline or a line diff, and the list of the others. The page gets it
// in chunks and picks its text as it does an article's, so the server alone knows which side a place is on. With no
// file, it has only the list.
type changeSurface struct {
	shownFile
	by      visitor
	address changeAddress

	shown   *comparison    // the last that was pushed
	changed []*change.File // those that listed was made from
	listed  changePush
	reasons reasonsPush
	problem string
}

// changePush lists a change. See web/wire.js.
type changePush struct {
	Type   string        `json:"type"`
	Base   string        `json:"base"`
	Commit string        `json:"commit"`
	Files  []changedFile `json:"files"`
	// Idle are the marks of a round that were reported as applied, with no edit to show for it.
	Idle []requestJSON `json:"idle"`
}

type changedFile struct {
	File      string        `json:"file"`
	Status    change.Status `json:"status"`
	Added     int           `json:"added"`
	Removed   int           `json:"removed"`
	Version   string        `json:"version"`
	Opaque    change.Opaque `json:"opaque,omitempty"`
	Generated bool          `json:"generated,omitempty"`
}

func (*changeSurface) kind() string { return "article" }

func (*changeSurface) greet(*welcomePush) {}

// read returns the change, and the comparison of the page's file if it has one.
func (s *changeSurface) read(age maxAge) (f *followed, c *change.Change, v *view.View, page *comparison, err error) {
	if f, err = s.followChange(s.address, s.file); err == nil {
		c, err = s.readChange(f, age)
	}
	if err == nil && s.file != "" {
		v, err = s.workspace.View(s.file)
	}
	if err != nil || v == nil {
		return f, c, nil, nil, err
	}
	return f, c, v, s.compare(f, c, v, s.address.manner), nil
}

func (s *changeSurface) list(f *followed, c *change.Change) changePush {
	files := slices.DeleteFunc(slices.Clone(c.Files), func(file *change.File) bool { return !s.mayReadChanged(s.by, f, file) })
	listed := changePush{Type: "change", Base: c.Base.Name, Commit: c.Base.Commit, Files: make([]changedFile, len(files)), Idle: []requestJSON{}}
	parallel.Each(len(files), func(i int) {
		file, size := files[i], files[i].Summary()
		listed.Files[i] = changedFile{file.Name, file.Status, size.Added, size.Removed, size.Version, file.Opaque, file.Generated}
	})
	return listed
}

func (s *changeSurface) opening() (any, error) {
	f, c, _, page, err := s.read(recent)
	if err != nil || page == nil {
		return nil, err
	}
	p := nextPatch(nil, nil, page.chunks(), openingSize, page.render)
	p.Revision = page.id
	return struct {
		patch
		Change changePush `json:"change"`
	}{p, s.list(f, c)}, nil
}

func (s *changeSurface) update(tab *session, news event.Change) error {
	age := recent
	if s.view != nil && slices.Contains(news.Files, s.file) && !s.workspace.Text.IsOpen(s.file) {
		age = fresh // The list must not lag behind the file's own text, which comes at once.
	}
	f, c, v, page, err := s.read(age)
	if err != nil {
		if s.problem == err.Error() {
			return nil
		}
		s.problem, s.view = err.Error(), nil
		return tab.pushProblem(err)
	}
	s.problem = ""
	if s.listed.Type == "" || news.Runs || s.listed.Commit != c.Base.Commit || !slices.Equal(s.changed, c.Files) {
		listed := s.list(f, c)
		if f.round != nil {
			listed.Idle = s.describeRequests(f.round.Idle(c))
		}
		s.changed = c.Files
		if err := pushChanged(tab, &s.listed, listed); err != nil {
			return err
		}
	}
	if renamed, ok := c.File(s.file); ok && renamed.Name != s.file && s.mayReadChanged(s.by, f, renamed) {
		return tab.push(map[string]string{"type": "renamed", "file": renamed.Name})
	}
	if page == nil || v == s.view && page == s.shown {
		return nil
	}
	threads, isNew := s.threadsOf(v, page), page != s.shown
	if page.file != nil && (page.file.Opaque != "" || errors.Is(v.Problem, fs.ErrNotExist)) { // The preface says so.
		threads.Warnings = slices.DeleteFunc(threads.Warnings, func(text string) bool { return v.Problem != nil && text == v.Problem.Error() })
	}
	if s.view, s.shown = v, page; isNew {
		err = pushChunks(tab, page.id, page.chunks(), page.render, threads)
	} else {
		err = tab.push(threads)
	}
	if err != nil || f.round == nil {
		return err
	}
	return pushChanged(tab, &s.reasons, s.explain(f.round, v, page))
}

func (s *changeSurface) elementAt(offset int) *int {
	if s.shown == nil {
		return nil
	}
	return s.shown.elementAt(offset)
}

// pageAt returns the comparison that a page's element numbers count in.
func (s *changeSurface) pageAt(revision string) (*comparison, error) {
	f, err := s.followChange(s.address, s.file)
	if err != nil {
		return nil, err
	}
	page := f.comparison(revision)
	if page == nil { // The server may have been started again.
		if _, _, _, page, err = s.read(recent); err != nil {
			return nil, err
		}
	}
	if page == nil || page.id != revision || page.name != s.file {
		return nil, errStale
	}
	return page, nil
}

func (s *changeSurface) sourceOf(revision string, element int) (*document.Document, document.Range, bool) {
	page, err := s.pageAt(revision)
	if err != nil {
		return nil, document.Range{}, false
	}
	side, r, err := page.source(spot{From: point{Element: element}, To: point{Element: element}, Whole: true})
	return page.docs[side], r, err == nil
}

func (s *changeSurface) locate(_ context.Context, at where) (where, error) {
	_, _, v, page, err := s.read(recent)
	if err != nil || page == nil {
		return at, cmp.Or(err, errStale)
	}
	if at.Anchor == nil {
		picked, err := s.pageAt(at.Revision)
		if err != nil || at.Spot == nil {
			return at, cmp.Or(err, errStale)
		}
		side, r, err := picked.source(*at.Spot)
		if err != nil {
			return at, err
		}
		describe := v.Resolver.Describe // It has the work on the new side done already.
		if side == redline.Old {
			describe = anchor.Describe
		}
		described, err := describe(picked.docs[side], r)
		if err != nil {
			return at, err
		}
		at.Anchor, at.Old = &described, side == redline.Old
	}
	if at.InSource = page.isSource(); !at.Old {
		return s.relocate(at, v, page)
	}
	r, found := page.oldRange(*at.Anchor, nil)
	if !found {
		at.Revision, at.Spot, at.State = page.id, nil, anchor.Detached
		return at, nil
	}
	if at.Revision != page.id {
		at.Revision, at.Spot = page.id, page.spotOn(redline.Old, r)
	}
	at.State, at.Line = anchor.Exact, page.docs[redline.Old].Position(r.Start).Line
	return at, nil
}

func (s *changeSurface) place(r addRequest) (view.Target, *queue.Page, error) {
	if !r.Where.Old || r.Where.Anchor == nil {
		return s.shownFile.place(r)
	}
	_, _, _, page, err := s.read(recent)
	if err != nil || page == nil {
		return view.Target{}, nil, cmp.Or(err, errStale)
	}
	found, ok := page.oldRange(*r.Where.Anchor, nil)
	if !ok {
		return view.Target{}, nil, errStale
	}
	return view.Target{File: s.file, Doc: page.docs[redline.Old], Range: found, Old: page.old}, nil, nil
}

// whole is on the old side for a file that was deleted. It needs no text, so a picture takes it too.
func (s *changeSurface) whole() (view.Target, error) {
	_, _, v, page, err := s.read(recent)
	if err != nil || page == nil {
		return view.Target{}, cmp.Or(err, errStale)
	}
	if page.file != nil && page.file.Status == change.Deleted {
		return view.Target{File: s.file, Whole: true, Doc: page.docs[redline.Old], Old: page.old}, nil
	}
	if page.file == nil {
		return s.shownFile.whole()
	}
	return view.Target{File: s.file, Whole: true, Doc: v.Doc}, nil
}
