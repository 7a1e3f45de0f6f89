package handoff

import (
	"cmp"
	"fmt"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

func markOf(v *view.View, t view.Thread, public ThreadJSON, ref string) Mark {
	mark := Mark{
		Ref: ref, ID: t.ID, Type: t.Type, Scope: t.Scope, Old: t.Old, Route: routeOf(t), Selector: t.Entry.Selector, Comment: t.Comment,
		Before: public.Before, After: public.After,
		Orphaned:  t.File != "" && t.IsAdrift() && t.Place.State == anchor.Detached && !public.isRewritten() || public.isOrphaned(),
		Ambiguous: t.Place.State == anchor.Ambiguous,
	}
	if t.Placed() {
		mark.Address = new(fmt.Sprintf("%s:%d:%d", t.File, public.Anchor.Line, public.Anchor.Column))
	}
	if t.IsOld() && v.Problem == nil {
		mark.Address = new(fmt.Sprintf("%s:%d:1", t.File, max(public.Anchor.NearLine, 1)))
	}
	if t.IsWhole() || t.IsOld() {
		mark.Selector = ""
	} else if t.Placed() {
		mark.Element = view.ExtentOf(v.Doc, t.Place.Range).Tag
	}
	if t.Page != nil {
		mark.Selector, mark.Element, mark.Text = t.Page.Selector, t.Page.Element, excerpt(t.Page.Text)
		mark.Context, mark.Components, mark.Closed = t.Page.Context, t.Page.Components, public.Page.Closed
		mark.Viewport = t.Page.Viewport
	}
	if t.Visual != nil {
		mark.X, mark.Y = &t.Visual.X, &t.Visual.Y
		mark.Viewport = cmp.Or(mark.Viewport, t.Visual.Viewport)
	}
	return mark
}

func routeOf(t view.Thread) string {
	if t.Page != nil && t.Page.Route != "" {
		return t.Page.Route
	}
	return t.File
}
