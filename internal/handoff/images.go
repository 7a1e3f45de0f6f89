package handoff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/handoff/crop"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A visual is a visual comment of a batch. One with no ref is context only.
type visual struct {
	view.Thread
	ref, section string
}

func visualOf(v *view.View, t view.Thread, ref string) visual {
	headings := t.Anchor.Headings
	if t.Placed() {
		headings = v.Doc.Headings(t.Place.Range.Start)
	}
	return visual{t, ref, cmp.Or(section(headings), routeOf(t))}
}

// pin puts a comment on its capture, or says why it has none.
func (v visual) pin(w *review.Workspace) (*crop.Pin, error) {
	c, load, err := w.Captures.Get(v.ID)
	if err != nil {
		return nil, err
	}
	at := func(x, y float64) image.Point {
		return image.Pt(int(math.Round((x-c.Region.Left)*c.Scale)), int(math.Round((y-c.Region.Top)*c.Scale)))
	}
	surface, seen := c.Surface, c.Visible
	page := routeOf(v.Thread)
	if width := v.Visual.Viewport; width > 0 {
		page += fmt.Sprintf(" at %d px", width) // At another width it is another picture.
	}
	pin := &crop.Pin{
		Seq: v.Visual.MarkerSeq, ForAgent: v.For == queue.Agent, Created: v.Created, Replies: len(v.Replies),
		Page: page, Surface: page, Scale: c.Scale, Load: load,
		Spot:    at(surface.Left+v.Visual.X*surface.Width, surface.Top+v.Visual.Y*surface.Height),
		Subject: image.Rectangle{Min: at(seen.Left, seen.Top), Max: at(seen.Left+seen.Width, seen.Top+seen.Height)},
		PageAt:  at(0, 0), ElementAt: at(surface.Left, surface.Top),
		Element: fmt.Sprint(v.Entry.Selector, v.Place.Range),
	}
	if v.Page != nil {
		pin.Element = v.Page.Selector + "\x00" + v.Page.Text
	} else if !v.Placed() {
		pin.Element = v.ID
	}
	// Elements and points lie on the page itself. A picture is a surface of its own, whichever of its parts was picked.
	if v.Visual.IsPicture() {
		pin.Surface += fmt.Sprintf("\x00%s %s %.0f %.0f", v.Visual.TargetKind, v.Visual.Src, surface.Width, surface.Height)
	}
	return pin, nil
}

// caption says what a comment's ring is on.
func (v visual) caption() string {
	text := fmt.Sprintf("ring %d", v.Visual.MarkerSeq)
	if v.ref != "" {
		text += " (mark " + v.ref + ")"
	}
	text += " on the " + plaintext.OneLine(v.Visual.TargetKind)
	if v.Visual.Label != "" {
		text += " " + quoted(v.Visual.Label)
	}
	return text
}

func encodePNG(picture image.Image) ([]byte, error) {
	var out bytes.Buffer
	err := png.Encode(&out, picture)
	return out.Bytes(), err
}

// illustrate gives the batch its images, and lists each visual comment that has none. It cannot fail a pull.
func (b *Batch) illustrate(ctx context.Context, w *review.Workspace) {
	var pins []*crop.Pin
	of, lacks := map[*crop.Pin]visual{}, map[store.Key]error{}
	for _, v := range b.visuals {
		if pin, err := v.pin(w); err != nil {
			lacks[v.Key()] = err
		} else {
			pins, of[pin] = append(pins, pin), v
		}
	}
	pictures, left := crop.Arrange(pins)
	for _, picture := range pictures {
		shown, err := keepImage(ctx, w, picture, of)
		if err == nil {
			b.Images = append(b.Images, shown)
		} else if !picture.Overview {
			for _, pin := range picture.Pins {
				left[pin] = err
			}
		}
	}
	for pin, err := range left {
		lacks[of[pin].Key()] = err
	}
	for _, v := range b.visuals {
		if err := lacks[v.Key()]; err != nil {
			reason := "No picture: " + err.Error() + "."
			if errors.Is(err, crop.ErrBudget) {
				reason = "Over the batch's budget. `sidenote crop ID` draws it."
			}
			b.OverflowVisual = append(b.OverflowVisual, Overflow{
				Ref: v.ref, ID: v.ID, Label: cmp.Or(v.Visual.Label, v.Visual.TargetKind), X: v.Visual.X, Y: v.Visual.Y,
				Section: v.section, Reason: reason,
			})
		}
	}
	b.Summary.ImageCount, b.Summary.OmittedImageCount = len(b.Images), len(b.OverflowVisual)
}

func keepImage(ctx context.Context, w *review.Workspace, picture crop.Picture, of map[*crop.Pin]visual) (shown Image, err error) {
	shown.Refs = []string{}
	var rings []string
	for _, pin := range picture.Pins {
		if rings = append(rings, of[pin].caption()); of[pin].ref != "" {
			shown.Refs = append(shown.Refs, of[pin].ref)
		}
	}
	first := picture.Pins[0]
	name, title := fmt.Sprintf("ring-%d-%.8s.png", first.Seq, of[first].ID), first.Page
	if picture.Overview {
		name, title = "overview.png", "Overview of "+title
	}
	shown.Caption = title + ": " + strings.Join(rings, "; ")
	if shown.PNG, err = encodePNG(picture.Image); err == nil {
		shown.Path, err = w.Captures.KeepBatchImage(ctx, name, shown.PNG)
	}
	return shown, err
}

// Cropped is one comment's marked screenshot, or what is known without it.
type Cropped struct {
	ID      string       `json:"id"`
	Path    string       `json:"path,omitempty" jsonschema:"the PNG; absent when there is no picture"`
	Message string       `json:"message" jsonschema:"what the picture shows, or why there is none"`
	Section string       `json:"section,omitempty"`
	Visual  *view.Visual `json:"visual,omitempty"`
	PNG     []byte       `json:"-"`
}

// Crop draws one comment's screenshot, and leaves it to the caller to store. That there is no picture is not an error.
func Crop(w *review.Workspace, key store.Key) (Cropped, error) {
	placed, t, err := w.As(queue.Agent).Thread(key)
	if err != nil {
		return Cropped{}, err
	}
	v := visualOf(placed, t, "")
	out := Cropped{ID: t.ID, Section: v.section, Visual: t.VisualIn(placed.Doc)}
	if t.Visual == nil {
		out.Message = "There is no picture: this is not a visual comment."
		return out, nil
	}
	out.Message = fmt.Sprintf("It is %s, at x %.3f, y %.3f, in %s.", v.caption(), t.Visual.X, t.Visual.Y, quoted(v.section))
	var picture image.Image
	pin, lack := v.pin(w)
	if lack == nil {
		picture, lack = crop.One(pin)
	}
	if lack != nil {
		out.Message = "There is no picture: " + plaintext.OneLine(lack.Error()) + ". " + out.Message
		return out, nil
	}
	out.PNG, err = encodePNG(picture)
	return out, err
}
