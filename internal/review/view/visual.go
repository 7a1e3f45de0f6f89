package view

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// A Visual is a thread's visual as it stands in a text of its file.
type Visual struct {
	TargetKind string  `json:"targetKind"`
	Label      string  `json:"label,omitempty"`
	Alt        string  `json:"alt,omitempty"`
	Src        string  `json:"src,omitempty"`
	X          float64 `json:"x"`
	Y          float64 `json:"y"`
	MarkerSeq  int     `json:"markerSeq,omitempty"`
	FenceLine  int     `json:"fenceLine,omitempty"`
	// Changed says that the picture's source has been edited, so that X and Y hold only for the screenshot.
	Changed bool `json:"changed,omitempty"`
}

// PictureSource returns the source that draws the picture at a range. Of a diagram, that is what is inside its fence.
func PictureSource(doc *document.Document, r document.Range, targetKind string) string {
	if targetKind == "diagram" {
		block, _ := doc.BlockAt(r)
		return doc.ElementText(block.ID)
	}
	var addresses []string
	if spot, ok := doc.Locate(r); ok && spot.Whole && doc.Format() != document.Plain {
		element, _ := doc.Element(spot.From.Element)
		r = element.Range
		// A Markdown image can take its address from a definition elsewhere.
		for inner, ok := element, true; ok && inner.Range.Start < r.End && inner.Range.Start >= r.Start; inner, ok = doc.Element(inner.ID + 1) {
			addresses = append(addresses, strings.Fields(doc.Attribute(inner.ID, "src"))...)
		}
	}
	return strings.Join(append(strings.Fields(slice(doc, r)), addresses...), " ")
}

// VisualIn returns what a thread's visual comes to in the text that it is placed in, or nil if it has none.
func (t Thread) VisualIn(doc *document.Document) *Visual {
	v := t.Visual
	if v == nil {
		return nil
	}
	out := &Visual{TargetKind: v.TargetKind, Label: v.Label, Alt: v.Alt, Src: v.Src, X: v.X, Y: v.Y, MarkerSeq: v.MarkerSeq}
	if !t.Placed() || !v.IsPicture() {
		return out
	}
	source := PictureSource(doc, t.Place.Range, v.TargetKind)
	if out.Changed = t.Place.State == anchor.Changed; v.Revision != "" {
		out.Changed = v.Revision != document.Revision(source)
	}
	if out.FenceLine = v.FenceLine; out.Changed {
		out.FenceLine = onlyLine(source, v.FenceText)
	}
	return out
}

// onlyLine returns the number of the one line that reads as text, or 0.
func onlyLine(source, text string) int {
	lines := strings.Split(source, "\n")
	same := func(line string) bool { return text != "" && strings.TrimSpace(line) == text }
	first := slices.IndexFunc(lines, same)
	if slices.ContainsFunc(lines[first+1:], same) {
		return 0
	}
	return first + 1
}
