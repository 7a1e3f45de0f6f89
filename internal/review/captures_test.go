package review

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

	"github.com/sidenote-lsp/sidenote/queue"
)

var smallCapture = Capture{Scale: 1, Region: Box{Width: 40, Height: 30}}

func (f fixture) smallPNG() []byte {
	var out bytes.Buffer
	f.ok(png.Encode(&out, image.NewGray(image.Rect(0, 0, 40, 30))))
	return out.Bytes()
}

func (f fixture) captured() string {
	target := must(f.Find("plan.md", Where{Line: new(3)}))
	id := must(f.Add(ada, Draft{Target: target, Comment: "here", Visual: &queue.Visual{TargetKind: "image"}}))[0]
	f.ok(f.KeepCapture(id, smallCapture, f.smallPNG()))
	return id
}

func (f fixture) captureFiles() int { return len(f.state.List(captures)) }

func TestABadCaptureIsRefusedByItsHeader(t *testing.T) {
	f := newFixture(t)
	id := f.captured()
	huge := f.smallPNG()
	binary.BigEndian.PutUint64(huge[16:], 60_000<<32|60_000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for want, err := range map[string]error{
		"60000 by 60000": f.KeepCapture(id, smallCapture, huge),
		"not a PNG":      f.KeepCapture(id, smallCapture, []byte("GIF89a")),
		"larger than":    f.KeepCapture(id, smallCapture, make([]byte, MaxCapture+1)),
		"does not fit":   f.KeepCapture(id, Capture{Scale: 2, Region: smallCapture.Region}, f.smallPNG()),
		"open visual":    f.KeepCapture(f.comment("plan.md", "budget"), smallCapture, f.smallPNG()),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, load, err := f.Capture(id)
	f.ok(err)
	if got := must(load()).Bounds().Dx(); got != 40 {
		t.Errorf("the good capture is now %d wide", got)
	}
	f.put(".sidenote/captures/"+id+".png", string(huge))
	if _, err := load(); err == nil || !strings.Contains(err.Error(), "60000 by 60000") {
		t.Errorf("a planted capture gave %v", err)
	}
}

func TestACaptureGoesWithItsThread(t *testing.T) {
	f := newFixture(t)
	for name, end := range map[string]func(id string) error{
		"resolve": func(id string) error { return f.Resolve(ada, id, false) },
		"delete":  func(id string) error { return f.Delete(ada, id) },
		"move":    func(id string) error { return f.Move(ada, id, must(f.Find("plan.md", Where{Line: new(5)})), nil) },
	} {
		id := f.captured()
		must(f.KeepCrop(id, f.smallPNG()))
		f.ok(f.Reply(ada, id, "still open"))
		before := f.captureFiles()
		f.ok(end(id))
		if late := f.KeepCapture(id, smallCapture, f.smallPNG()); before != 3 || late == nil || f.captureFiles() != 0 {
			t.Errorf("%s: %d files before and %d after; a late capture gave %v", name, before, f.captureFiles(), late)
		}
	}
}

func TestStrayCapturesAreCollected(t *testing.T) {
	f := newFixture(t)
	open, resolved := f.captured(), f.captured()
	f.ok(f.Resolve(ada, resolved, false))
	long := time.Now().Add(-2 * retention)
	for _, name := range []string{resolved, "other-branch", "forgotten"} {
		f.put(".sidenote/captures/"+name+".png", "pixels")
	}
	for _, name := range []string{open, "forgotten"} {
		f.ok(os.Chtimes(f.Abs(".sidenote/captures/"+name+".png"), long, long))
	}
	f.collect()
	for name, stays := range map[string]bool{open: true, "other-branch": true, resolved: false, "forgotten": false} {
		if _, err := os.Stat(f.Abs(".sidenote/captures/" + name + ".png")); (err == nil) != stays {
			t.Errorf("%s: stays = %v, want %v", name, err == nil, stays)
		}
	}
}

func TestACaptureOutlastsARenameButNotAMove(t *testing.T) {
	for name, page := range map[string]*queue.Page{"a document": nil, "an app": {Target: "http://localhost:1"}} {
		f := newFixture(t)
		target := must(f.Find("plan.md", Where{Line: new(3)}))
		id := must(f.Add(ada, Draft{Target: target, Comment: "here", Page: page, Visual: &queue.Visual{TargetKind: "image"}}))[0]
		f.ok(f.KeepCapture(id, smallCapture, f.smallPNG()))
		f.rename("plan.md", "road.md")
		_, _, err := f.Capture(id)
		if got := f.thread(id); err != nil || got.File != "road.md" || !got.Placed() || got.Visual == nil {
			t.Errorf("%s, renamed: on %s and %s, with the visual %v; its capture: %v", name, got.File, got.Place.State, got.Visual, err)
		}
		f.ok(f.Move(ada, id, must(f.Find("road.md", Where{Line: new(5)})), page))
		if n := f.captureFiles(); n != 0 {
			t.Errorf("%s, moved: %d files of its capture are left", name, n)
		}
	}
}
