package capture

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"path"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

const (
	// pictures holds a thread's files, each named for its id: the picture, its frame, and its crop.
	pictures = "captures"
	// batchImages holds the crops of the batch in progress. They outlive the captures that they were
	// drawn from, since one crop can show several marks and the agent resolves those one by one.
	batchImages = "crops"
)

// Captures is a workspace's captures. It holds nothing in memory.
type Captures struct{ dir *state.Dir }

// In returns the captures in a state folder.
func In(dir *state.Dir) Captures { return Captures{dir} }

// fileOf names one of a thread's files. Only a UUID can have any: other ids come from queues that anyone may write.
func fileOf(folder, id, suffix string) (string, bool) {
	return path.Join(folder, id+suffix), uuid.Validate(id) == nil && !strings.ContainsAny(id, `/\`)
}

func isOpen(t *queue.Thread) bool { return !t.Resolved && !t.Deleted }

// Keep stores the picture of an open visual comment, or the frame's reason why there is none.
func (c Captures) Keep(tx *state.Tx, t *queue.Thread, frame Frame, picture []byte) error {
	var err error
	if frame.Problem != "" {
		frame = Frame{Problem: frame.Problem}
	} else if err = frame.check(picture); err == nil {
		_, err = c.write(tx, t, ".png", picture)
	}
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(frame)
	if err == nil {
		_, err = c.write(tx, t, ".json", encoded)
	}
	return err
}

// KeepCrop stores a thread's marked screenshot for as long as its capture, and returns the file's full path.
func (c Captures) KeepCrop(tx *state.Tx, t *queue.Thread, picture []byte) (string, error) {
	return c.write(tx, t, ".crop.png", picture)
}

func (c Captures) write(tx *state.Tx, t *queue.Thread, suffix string, data []byte) (string, error) {
	name, named := fileOf(pictures, t.ID, suffix)
	if !named || t.Visual == nil || !isOpen(t) {
		return "", errors.New("only an open visual comment has a capture")
	}
	return c.dir.Path(name), tx.Write(name, string(data))
}

// Get returns what a thread's picture shows, and a function that decodes it. The error says why there is none.
func (c Captures) Get(id string) (Frame, func() (image.Image, error), error) {
	var frame Frame
	name, named := fileOf(pictures, id, "")
	encoded, err := c.dir.Read(name + ".json")
	if !named || err != nil || json.Unmarshal(encoded, &frame) != nil {
		return frame, nil, errors.New("no capture of it is kept in this workspace")
	}
	if frame.Problem != "" {
		return frame, nil, errors.New(frame.Problem)
	}
	return frame, func() (image.Image, error) {
		picture, err := c.dir.Read(name + ".png")
		if err == nil {
			err = frame.check(picture)
		}
		if err != nil {
			return nil, err
		}
		return png.Decode(bytes.NewReader(picture))
	}, nil
}

// Outdate deletes the picture of a thread that a new record has put on other text.
func (c Captures) Outdate(tx *state.Tx, r *queue.Record) {
	if r.Kind != queue.KindMove {
		return
	}
	if name, named := fileOf(pictures, r.ThreadID(), ""); named {
		for _, suffix := range []string{".json", ".png", ".crop.png"} {
			tx.Remove(name + suffix)
		}
	}
}

// Collect deletes the files that no thread needs. open tells of each known id whether its thread is open, or was so lately
// that it may be reopened. The files of an unknown thread, which may be on another branch, stay until the cutoff.
func (c Captures) Collect(tx *state.Tx, open map[string]bool, cutoff time.Time) {
	for _, folder := range []string{pictures, orphans} {
		for _, entry := range c.dir.List(folder) {
			id, _, _ := strings.Cut(entry.Name(), ".")
			needed, known := open[id]
			if info, err := entry.Info(); known && !needed || !known && err == nil && info.ModTime().Before(cutoff) {
				tx.Remove(path.Join(folder, entry.Name()))
			}
		}
	}
}

// KeepBatchImage stores an image of the batch in progress until its run closes, and returns the file's full path.
func (c Captures) KeepBatchImage(ctx context.Context, name string, picture []byte) (string, error) {
	name = path.Join(batchImages, name)
	return c.dir.Path(name), c.dir.Locked(ctx, func(tx *state.Tx) error { return tx.Write(name, string(picture)) })
}

// DropBatchImages deletes the images of the run that has closed.
func (c Captures) DropBatchImages(tx *state.Tx) {
	for _, entry := range c.dir.List(batchImages) {
		tx.Remove(path.Join(batchImages, entry.Name()))
	}
}
