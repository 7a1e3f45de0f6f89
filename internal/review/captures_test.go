package review_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/capture"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

var smallCapture = capture.Frame{Scale: 1, Region: capture.Box{Width: 40, Height: 30}}

func (f process) smallPNG() []byte {
	var out bytes.Buffer
	f.OK(png.Encode(&out, image.NewGray(image.Rect(0, 0, 40, 30))))
	return out.Bytes()
}

func (f process) captured() store.Key {
	id := f.add("plan.md", view.Where{Line: new(3)}, review.Draft{Comment: "here", Visual: &queue.Visual{TargetKind: "image"}})
	f.OK(f.KeepCapture(f.ctx, id, smallCapture, f.smallPNG()))
	return id
}

func (f process) captureFiles() int { return len(must(os.ReadDir(f.Path(".sidenote/captures")))) }

func TestABadCaptureIsRefusedByItsHeader(t *testing.T) {
	f := newProcess(t)
	id := f.captured()
	huge := f.smallPNG()
	binary.BigEndian.PutUint64(huge[16:], 60_000<<32|60_000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for want, err := range map[string]error{
		"60000 by 60000": f.KeepCapture(f.ctx, id, smallCapture, huge),
		"not a PNG":      f.KeepCapture(f.ctx, id, smallCapture, []byte("GIF89a")),
		"larger than":    f.KeepCapture(f.ctx, id, smallCapture, make([]byte, capture.MaxSize+1)),
		"does not fit":   f.KeepCapture(f.ctx, id, capture.Frame{Scale: 2, Region: smallCapture.Region}, f.smallPNG()),
		"open visual":    f.KeepCapture(f.ctx, f.comment("plan.md", "budget"), smallCapture, f.smallPNG()),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, load, err := f.Captures.Get(id.ID)
	f.OK(err)
	if got := must(load()).Bounds().Dx(); got != 40 {
		t.Errorf("the good capture is now %d wide", got)
	}
	f.Put(".sidenote/captures/"+id.ID+".png", string(huge))
	if _, err := load(); err == nil || !strings.Contains(err.Error(), "60000 by 60000") {
		t.Errorf("a planted capture gave %v", err)
	}
}

func TestAThreadThatComesBackHasItsCapture(t *testing.T) {
	f := newProcess(t)
	resolved, deleted := f.captured(), f.captured()
	f.OK(f.Threads.Resolve(f.ctx, ada, resolved, false))
	f.OK(f.Threads.Delete(f.ctx, ada, deleted))
	f.Fails(f.KeepCapture(f.ctx, resolved, smallCapture, f.smallPNG()), "only an open")
	f.Collect()
	f.OK(f.Threads.Reopen(f.ctx, ada, resolved))
	f.OK(f.Threads.Restore(f.ctx, ada, deleted))
	for _, key := range []store.Key{resolved, deleted} {
		_, load, err := f.Captures.Get(key.ID)
		f.OK(err)
		must(load())
	}
}

func TestStrayCapturesAreCollected(t *testing.T) {
	f := newProcess(t)
	f.clock.Set(-15 * 24 * time.Hour)
	open, resolved := f.captured().ID, f.captured().ID
	f.OK(f.Threads.Resolve(f.ctx, ada, store.Key{File: "plan.md", ID: resolved}, false))
	f.clock.Set(0)
	long := time.Now().Add(-2 * 14 * 24 * time.Hour)
	for _, name := range []string{resolved, "other-branch", "forgotten"} {
		f.Put(".sidenote/captures/"+name+".png", "pixels")
	}
	for _, name := range []string{open, "forgotten"} {
		f.OK(os.Chtimes(f.Abs(".sidenote/captures/"+name+".png"), long, long))
	}
	f.Collect()
	for name, stays := range map[string]bool{open: true, "other-branch": true, resolved: false, "forgotten": false} {
		if _, err := os.Stat(f.Abs(".sidenote/captures/" + name + ".png")); (err == nil) != stays {
			t.Errorf("%s: stays = %v, want %v", name, err == nil, stays)
		}
	}
}

func TestACaptureOutlastsARenameButNotAMove(t *testing.T) {
	for name, page := range map[string]*queue.Page{"a document": nil, "an app": {Target: "http://localhost:1"}} {
		f := newProcess(t)
		id := f.add("plan.md", view.Where{Line: new(3)}, review.Draft{Comment: "here", Page: page, Visual: &queue.Visual{TargetKind: "image"}})
		f.OK(f.KeepCapture(f.ctx, id, smallCapture, f.smallPNG()))
		f.rename("plan.md", "road.md")
		_, _, err := f.Captures.Get(id.ID)
		if got := f.thread(id); err != nil || got.File != "road.md" || !got.Placed() || got.Visual == nil {
			t.Errorf("%s, renamed: on %s and %s, with the visual %v; its capture: %v", name, got.File, got.Place.State, got.Visual, err)
		}
		f.OK(f.Move(f.ctx, ada, f.thread(id).Key(), must(f.As(queue.Human).Find("road.md", view.Where{Line: new(5)})), page))
		if n := f.captureFiles(); n != 0 {
			t.Errorf("%s, moved: %d files of its capture are left", name, n)
		}
	}
}

func TestOrphansGoWithTheirThreads(t *testing.T) {
	f := newProcess(t)
	var keys []store.Key
	for range 2 {
		key := f.add("plan.md", view.Where{Line: new(3)}, review.Draft{Comment: "here", Page: &queue.Page{Target: "http://localhost:1"}})
		f.OK(f.Captures.SetSighting(f.ctx, f.thread(key).Thread, capture.Gone))
		keys = append(keys, key)
	}
	f.OK(f.Threads.Delete(f.ctx, ada, keys[0]))
	f.clock.Set(15 * 24 * time.Hour)
	if f.Collect(); f.Has(".sidenote/orphans/"+keys[0].ID) || f.Captures.Sighting(f.thread(keys[1]).Thread) != capture.Gone {
		t.Error("only the open thread's file should stay")
	}
}
