package capture

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image/png"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A picture that is pasted into a comment is kept as .sidenote/pasted/HASH.png. The comment names it by that path, as a
// Markdown image, so an agent that only lists comments can open it too.

const (
	pasted = "pasted"
	// MaxPasted is the most bytes in a pasted picture. Models refuse larger ones.
	MaxPasted = 5 << 20
)

// pastedPattern matches the path of a pasted picture, from the workspace's root.
var (
	pastedPattern = regexp.QuoteMeta(path.Join(state.Name, pasted)) + `/([0-9a-f]{32}\.png)`
	pastedPath    = lazy.Regexp(pastedPattern)
)

// KeepPasted stores a PNG, and returns the path by which a comment names it.
func (c Captures) KeepPasted(ctx context.Context, picture []byte) (string, error) {
	if len(picture) > MaxPasted {
		return "", fmt.Errorf("the picture is larger than %d MB", MaxPasted>>20)
	}
	if _, err := png.DecodeConfig(bytes.NewReader(picture)); err != nil {
		return "", errors.New("the picture is not a PNG")
	}
	sum := sha256.Sum256(picture)
	name := fmt.Sprintf("%s/%x.png", pasted, sum[:16])
	return path.Join(state.Name, name), c.dir.Locked(ctx, func(tx *state.Tx) error { return tx.Write(name, string(picture)) })
}

var pastedPicture = lazy.Regexp(`!\[[^\]]*\]\(` + pastedPattern + `\)`)

// WithoutPasted returns a comment with some words in place of each pasted picture.
func WithoutPasted(comment, words string) string {
	return pastedPicture().ReplaceAllLiteralString(comment, words)
}

// IsPasted reports whether an address is the path of a pasted picture.
func IsPasted(address string) bool {
	return address != "" && pastedPath().FindString(address) == address
}

// Pasted returns the picture that a path names, and its full path.
func (c Captures) Pasted(address string) (picture []byte, fullPath string, err error) {
	name := path.Join(pasted, path.Base(address))
	if picture, err = c.dir.Read(name); err != nil || !IsPasted(address) {
		return nil, "", fmt.Errorf("the picture %s is not in this workspace", address)
	}
	return picture, c.dir.Path(name), nil
}

// PastedIn returns the paths of the pictures in a thread's comment and replies, each once.
func PastedIn(t *queue.Thread) []string {
	found := pastedPath().FindAllString(t.Comment, -1)
	for _, reply := range t.Replies {
		for _, address := range pastedPath().FindAllString(reply.Comment, -1) {
			if !slices.Contains(found, address) {
				found = append(found, address)
			}
		}
	}
	return found
}

// CollectPasted deletes the pictures that no thread names. A new one stays until the cutoff, since a draft may name it.
func (c Captures) CollectPasted(tx *state.Tx, named []string, cutoff time.Time) {
	for _, entry := range c.dir.List(pasted) {
		name := path.Join(pasted, entry.Name())
		if info, err := entry.Info(); err == nil && info.ModTime().Before(cutoff) && !slices.Contains(named, path.Join(state.Name, name)) {
			tx.Remove(name)
		}
	}
}
