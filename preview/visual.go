package preview

import (
	"encoding/base64"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// maxCaptureRequest holds the largest capture in base64, and the rest of its request.
var maxCaptureRequest = int64(base64.StdEncoding.EncodedLen(capture.MaxSize)) + maxRequest

// maxLabel bounds each text that describes a visual target. A frame's script can write them.
const maxLabel = 300

var targetKinds = []string{"image", "svg", "diagram", "canvas", "video", "element", "point"}

func shorten(text string) string { return text[:jstext.Offset(text, maxLabel)] }

// A look is the picker's description of a visual target.
type look struct {
	queue.Visual
	Fence string // a diagram's source at the pick, which may have been edited before the comment is saved
}

// visualOf returns what is stored of the picker's description, which is nil for a comment on prose.
func (s *Server) visualOf(r addRequest, target view.Target) (*queue.Visual, error) {
	picked := r.Visual
	if picked == nil {
		return nil, nil
	}
	if !slices.Contains(targetKinds, picked.TargetKind) {
		return nil, fmt.Errorf("%q is not a kind of visual target", shorten(picked.TargetKind))
	}
	// Four decimals are less than a pixel of any screen.
	share := func(f float64) float64 { return math.Round(min(max(f, 0), 1)*1e4) / 1e4 }
	visual := &queue.Visual{
		TargetKind: picked.TargetKind, Label: shorten(picked.Label), Alt: shorten(picked.Alt), Src: shorten(s.publicSource(picked.Src)),
		X: share(picked.X), Y: share(picked.Y), Viewport: int(r.Viewport),
	}
	switch {
	case visual.TargetKind == "diagram":
		visual.Revision = document.Revision(picked.Fence)
		if lines := strings.Split(picked.Fence, "\n"); picked.FenceLine > 0 && picked.FenceLine <= len(lines) {
			visual.FenceLine, visual.FenceText = picked.FenceLine, shorten(strings.TrimSpace(lines[picked.FenceLine-1]))
		}
	case visual.IsPicture() && target.Doc != nil:
		visual.Revision = document.Revision(view.PictureSource(target.Doc, target.Range, visual.TargetKind))
	}
	return visual, nil
}

// publicSource makes an image's address fit for a queue, which is shared: it holds no key of ours, and no pixels.
func (s *Server) publicSource(src string) string {
	if strings.HasPrefix(strings.ToLower(src), "data:") {
		kind, _, _ := strings.Cut(src, ",")
		return kind
	}
	for key := range strings.SplitSeq(src, "/") {
		_, isFramed := s.programs.find(key)
		_, file, served := strings.Cut(src, key+"/")
		if address, err := url.Parse("/" + file); err == nil {
			file = address.Path[1:]
		}
		if served && (isFramed || key == s.keys.picture(file) || key == s.keys.picture("")) {
			return file
		}
	}
	return src
}

// pinOf returns where the page draws a thread's pin. A comment on a whole element has an outline instead.
func pinOf(t *view.Thread) *fraction {
	if v := t.Visual; v != nil && (t.Type == queue.Point || t.Type == queue.Comment && v.TargetKind != "element") {
		return &fraction{v.X, v.Y}
	}
	return nil
}

type captureRequest struct {
	ID  string
	PNG []byte
	capture.Frame
}

// capture stores the picture of a comment that has been saved.
func (s *Server) capture(c call, r captureRequest) (any, error) {
	r.Problem = shorten(r.Problem)
	return nil, s.workspace.KeepCapture(c.ctx, c.key(r.ID), r.Frame, r.PNG)
}
