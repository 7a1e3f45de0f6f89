package preview

import (
	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// A where is a draft's target. The picker gives the first two fields. The anchor then follows it through edits, and
// through a restart of the server, since the page holds it.
type where struct {
	Revision string         `json:"revision"`
	Spot     *spot          `json:"spot,omitempty"`
	Anchor   *anchor.Anchor `json:"anchor,omitempty"`
	State    anchor.State   `json:"state,omitempty"`
	Line     int            `json:"line,omitempty"`
	Altered  bool           `json:"altered,omitempty"`
	// Old says that it is on the old side of a change, and InSource that the page shows a document as its source.
	Old      bool `json:"old,omitempty"`
	InSource bool `json:"inSource,omitempty"`
	startingText
	App *appWhere `json:"app,omitempty"` // in place of all that, in a running app
}

// targetOf returns the text that a draft was written on, in whichever revision that was.
func (s *Server) targetOf(file string, at where) (view.Target, error) {
	if at.Anchor == nil {
		return view.Target{}, errStale
	}
	if doc, ok := s.workspace.Text.Revision(file, at.Anchor.Revision); ok {
		return view.Target{File: file, Doc: doc, Range: document.Range{Start: at.Anchor.Start, End: at.Anchor.End}}, nil
	}
	v, err := s.workspace.View(file)
	if err != nil {
		return view.Target{}, err
	}
	resolver := s.resolver(file)
	if found := resolver.Resolve(v.Doc, []anchor.Anchor{*at.Anchor})[0]; found.State == anchor.Exact && resolver.CanEdit(v.Doc, *at.Anchor, "", false, nil) {
		return view.Target{File: file, Doc: v.Doc, Range: found.Range}, nil
	}
	return view.Target{}, errStale
}

func (s *Server) resolver(file string) *anchor.Resolver {
	return anchor.NewResolver(func(revision string) *document.Document {
		doc, _ := s.workspace.Text.Revision(file, revision)
		return doc
	})
}

// locate brings a draft's target up to the current revision.
func locate(c call, r struct{ Where where }) (any, error) { return c.surface.locate(c.ctx, r.Where) }
