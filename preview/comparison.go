package preview

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A comparison is one file of a change, made into a page. It is a [sheet], and never changes.
type comparison struct {
	name    string
	file    *change.File // nil if it does not differ
	docs    [2]*document.Document
	page    *redline.Page
	preface string // HTML that says what the page cannot show
	old     queue.Old
	// id is the page's revision: that of the file's text, a dot, and a hash of all else that the page is made from.
	id string
}

// textRevision returns the revision of a file's text, given that of a page which shows it.
func textRevision(revision string) string {
	text, _, _ := strings.Cut(revision, ".")
	return text
}

// isRendered reports whether a file's change is shown as a redline.
func isRendered(file string, how manner) bool {
	format := document.FormatOf(file)
	return !how.source && format != document.Plain && format != document.HTML
}

// maxRecent is how many pages of a change are kept, for the tabs that show them or are a little behind.
const maxRecent = 8

// compare returns the page for a file's view, against the base of a change.
func (s *Server) compare(f *followed, c *change.Change, v *view.View, how manner) *comparison {
	next := &comparison{name: v.File, old: queue.Old{Side: queue.SideOld}}
	if file, differs := c.File(v.File); differs && file.Name == v.File {
		next.file, next.old.OldFile, how.IgnoreLineEnds = file, file.OldName, file.Converted
	}
	if f.spec.Since == nil {
		next.old.Base = c.Base.Commit
	}
	revision, version := v.Doc.Revision(), ""
	if v.Problem != nil || next.file != nil && next.file.Opaque != "" {
		revision = ""
	}
	if next.file != nil {
		version = next.file.Summary().Version
		how.unfolded = how.unfolded || !next.file.Generated || slices.ContainsFunc(v.Threads, func(t view.Thread) bool { return !t.Resolved && !t.IsWhole() })
	}
	if isRendered(v.File, how) {
		version += picturesVersion(c)
	}
	next.id = revision + "." + document.Revision(fmt.Sprint(v.File, version, how, next.old, v.Doc.Syntax()))[:12]
	if known := f.comparison(next.id); known != nil {
		return known
	}
	s.fill(next, c, v, how)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.recent = append([]*comparison{next}, f.recent[:min(len(f.recent), maxRecent-1)]...)
	return next
}

func (f *followed) comparison(id string) *comparison {
	f.mu.Lock()
	defer f.mu.Unlock()
	if i := slices.IndexFunc(f.recent, func(c *comparison) bool { return c.id == id }); i >= 0 {
		return f.recent[i]
	}
	return nil
}

// fill makes a comparison's page. Its new side is the view's text, which may be an editor's, since threads are placed in that.
func (s *Server) fill(next *comparison, c *change.Change, v *view.View, how manner) {
	file, nothing := next.file, change.AsLines("")
	before, after := v.Doc, v.Doc
	switch {
	case file == nil && v.Unsaved:
		saved, _ := s.workspace.Text.Disk(v.File) // A file that is only in the editor so far is all new.
		before, _ = s.workspace.Changes.Documents(&change.File{Name: v.File, Before: saved})
	case file == nil:
	case file.Opaque != "":
		before, after = nothing, nothing
	case v.Problem == nil || errors.Is(v.Problem, fs.ErrNotExist):
		before, _ = s.workspace.Changes.Documents(&change.File{Name: v.File, Before: file.Before})
	default:
		before, after = s.workspace.Changes.Documents(file)
	}
	next.docs = [2]*document.Document{before, after}
	asLines := func(doc *document.Document) *document.Document {
		if doc.Format() == document.Plain {
			return doc
		}
		return change.AsLines(doc.Source())
	}
	switch {
	case file != nil && !how.unfolded:
		next.page = redline.Lines(nothing, nothing, how.LineOptions)
	case isRendered(v.File, how) && before.Syntax() == after.Syntax() && after.Format() != document.Plain && !change.IsCrowded(after):
		next.page = redline.Rendered(before, after, s.sideRenderer(next, c))
	default:
		next.page = redline.Lines(asLines(before), asLines(after), how.LineOptions)
	}
	next.preface = s.prefaceOf(next, c, how)
}

// chunks returns the page, with its preface first.
func (c *comparison) chunks() []document.Chunk {
	if c.preface == "" {
		return c.page.Chunks
	}
	return append([]document.Chunk{{Key: document.Revision(c.preface)[:13], First: -1}}, c.page.Chunks...)
}

func (c *comparison) render(chunk document.Chunk) string {
	if chunk.First < 0 {
		return c.preface
	}
	return c.page.HTML(chunk)
}

func (c *comparison) revision() string { return c.id }

func (c *comparison) spotOf(r document.Range) *spot { return c.spotOn(redline.New, r) }

func (c *comparison) spotOn(side redline.Side, r document.Range) *spot {
	found, ok := c.page.Locate(side, r)
	if !ok {
		return nil
	}
	convert := func(p document.Point) point {
		return point{Element: p.Element, Offset16: jstext.Length(c.page.ElementText(p.Element)[:p.Offset])}
	}
	return &spot{convert(found.From), convert(found.To), found.Whole}
}

func (c *comparison) elementAt(offset int) *int {
	if id := elementAt(c.page.Doc(redline.New), offset); id != nil {
		if shown, ok := c.page.Shows(redline.New, *id); ok {
			return &shown
		}
	}
	return nil
}

// oldRange finds an anchor in the old side, which may be another base's than the one that it was made in.
func (c *comparison) oldRange(a anchor.Anchor, snapshot func(string) *document.Document) (document.Range, bool) {
	found := anchor.NewResolver(snapshot).Resolve(c.docs[redline.Old], []anchor.Anchor{a})[0]
	return found.Range, found.State == anchor.Exact
}

func (c *comparison) oldSpot(v *view.View, t *view.Thread) *spot {
	if r, ok := c.oldRange(*t.Anchor, v.Snapshot); ok {
		return c.spotOn(redline.Old, r)
	}
	return nil
}

// source returns the side and the range that a spot stands for.
func (c *comparison) source(at spot) (redline.Side, document.Range, error) {
	convert := func(p point) document.Point {
		return document.Point{Element: p.Element, Offset: jstext.Offset(c.page.ElementText(p.Element), p.Offset16)}
	}
	return c.page.Source(document.Spot{From: convert(at.From), To: convert(at.To), Whole: at.Whole})
}

// isSource reports whether the page shows a document's source, in which a suggestion is then written.
func (c *comparison) isSource() bool {
	return c.page.Doc(redline.New).Format() != c.docs[redline.New].Format()
}
