package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"path"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

const (
	// captures holds a thread's files, each named for its id: the picture, its frame, and its crop.
	captures = "captures"
	// batchImages holds the crops of the batch in progress. They outlive the captures that they were
	// drawn from, since one crop can show several marks and the agent resolves those one by one.
	batchImages = "crops"

	// MaxCapture is the most bytes in a capture. It holds a photograph that fills a large screen.
	MaxCapture = 24 << 20
	// maxCapturePixels bounds the memory that decoding takes, which a small file says nothing about.
	maxCapturePixels = 12_000_000
	// maxCoordinate is beyond the largest page that a browser lays out.
	maxCoordinate = 1 << 26
)

// A Box is a rectangle in CSS pixels.
type Box struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// A Capture says what the browser's picture for a visual comment shows. Its boxes are in the page's coordinates.
type Capture struct {
	// Problem says why there is no picture. The other fields are then empty.
	Problem string `json:"problem,omitempty"`
	// Scale is the picture's pixels per CSS pixel.
	Scale   float64 `json:"scale,omitempty"`
	Region  Box     `json:"region,omitzero"`  // what the picture covers
	Surface Box     `json:"surface,omitzero"` // what the comment's 0..1 coordinates are fractions of
	Visible Box     `json:"visible,omitzero"` // the part of that which scrolling elements leave in view
}

// check reads only the picture's header.
func (c Capture) check(picture []byte) error {
	if len(picture) > MaxCapture {
		return fmt.Errorf("the capture is larger than %d MB", MaxCapture>>20)
	}
	size, err := png.DecodeConfig(bytes.NewReader(picture))
	if err != nil {
		return fmt.Errorf("the capture is not a PNG: %w", err)
	}
	if int64(size.Width)*int64(size.Height) > maxCapturePixels {
		return fmt.Errorf("the capture has %d by %d pixels; the limit is %d million", size.Width, size.Height, maxCapturePixels/1_000_000)
	}
	fits := c.Scale >= 1 && c.Scale <= 2 &&
		math.Abs(c.Region.Width*c.Scale-float64(size.Width)) <= 1 && math.Abs(c.Region.Height*c.Scale-float64(size.Height)) <= 1
	for _, b := range []Box{c.Region, c.Surface, c.Visible} {
		fits = fits && max(math.Abs(b.Left), math.Abs(b.Top), b.Width, b.Height) < maxCoordinate && min(b.Width, b.Height) >= 0
	}
	if !fits {
		return errors.New("the capture does not fit the region that it is said to show")
	}
	return nil
}

// captureFile names one of a thread's files. Only a UUID can have any: other ids come from queues that anyone may write.
func captureFile(id, suffix string) (string, bool) {
	return path.Join(captures, id+suffix), uuid.Validate(id) == nil && !strings.ContainsAny(id, `/\`)
}

// KeepCapture stores the picture of an open visual comment, or the reason why there is none.
func (w *Workspace) KeepCapture(id string, c Capture, picture []byte) error {
	if c.Problem != "" {
		c, picture = Capture{Problem: c.Problem}, nil
	} else if err := c.check(picture); err != nil {
		return err
	}
	frame, err := json.Marshal(c)
	if err != nil {
		return err
	}
	_, err = w.keepWith(id, ".png", picture)
	if err == nil {
		_, err = w.keepWith(id, ".json", frame)
	}
	return err
}

// KeepCrop stores a thread's marked screenshot for as long as its capture, and returns the file's full path.
func (w *Workspace) KeepCrop(id string, picture []byte) (string, error) {
	return w.keepWith(id, ".crop.png", picture)
}

// keepWith writes one of a thread's files under the lock, so that none appears after the thread was closed.
func (w *Workspace) keepWith(id, suffix string, data []byte) (string, error) {
	t, err := w.findLive(id)
	if err != nil || len(data) == 0 {
		return "", err
	}
	name, named := captureFile(t.ID, suffix)
	return w.Abs(path.Join(state.Name, name)), w.state.Locked(func() error {
		if now, ok := w.lookup(t.home, t.ID); !named || !ok || !needsCapture(now) {
			return errors.New("only an open visual comment has a capture")
		}
		return w.state.Write(name, string(data))
	})
}

func needsCapture(t stored) bool { return t.Visual != nil && !t.Resolved && !t.Deleted }

// Capture returns what a thread's picture shows, and a function that decodes it. The error says why there is none.
func (w *Workspace) Capture(id string) (Capture, func() (image.Image, error), error) {
	var c Capture
	name, named := captureFile(id, "")
	frame, err := w.state.Read(name + ".json")
	if !named || err != nil || json.Unmarshal(frame, &c) != nil {
		return c, nil, errors.New("no capture of it is kept in this workspace")
	}
	if c.Problem != "" {
		return c, nil, errors.New(c.Problem)
	}
	return c, func() (image.Image, error) {
		picture, err := w.state.Read(name + ".png")
		if err == nil {
			err = c.check(picture)
		}
		if err != nil {
			return nil, err
		}
		return png.Decode(bytes.NewReader(picture))
	}, nil
}

// dropCaptures deletes the pictures that committed records have put out of date.
func (w *Workspace) dropCaptures(records []queue.Record) {
	for i := range records {
		if kind := records[i].Kind; kind != queue.KindResolve && kind != queue.KindDelete && kind != queue.KindMove || records[i].MovedTo != "" {
			continue
		}
		if name, named := captureFile(records[i].ThreadID(), ""); named {
			for _, suffix := range []string{".json", ".png", ".crop.png"} {
				w.state.Remove(name + suffix)
			}
		}
	}
}

// collectCaptures deletes the pictures of threads that were closed elsewhere, as by a git pull. Those of a thread that
// is unknown, which may be on another branch, stay until the cutoff. The caller holds the lock.
func (w *Workspace) collectCaptures(cutoff time.Time) {
	for _, entry := range w.state.List(captures) {
		id, _, _ := strings.Cut(entry.Name(), ".")
		t, known := w.match(w.knownFolders(), id, false)[id]
		if !known {
			t, known = w.match(w.knownFolders(), id, true)[id]
		}
		if info, err := entry.Info(); known && !needsCapture(t) || !known && err == nil && info.ModTime().Before(cutoff) {
			w.state.Remove(path.Join(captures, entry.Name()))
		}
	}
}

// KeepBatchImage stores an image of the batch in progress until its run closes, and returns the file's full path.
func (w *Workspace) KeepBatchImage(name string, picture []byte) (string, error) {
	name = path.Join(batchImages, name)
	return w.Abs(path.Join(state.Name, name)), w.state.Write(name, string(picture))
}

func (w *Workspace) dropBatchImages() {
	for _, entry := range w.state.List(batchImages) {
		w.state.Remove(path.Join(batchImages, entry.Name()))
	}
}
