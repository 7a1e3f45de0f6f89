package journal

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
)

const (
	// tokenFile gets a new content with every write, so that a reader need look at nothing else.
	tokenFile = "token"
	suffix    = ".jsonl"
)

// A Store is where a queue is kept: in .sidenote, or beside its document.
type Store string

// The stores.
const (
	Private Store = "private"
	Shared  Store = "shared"
)

// Token returns a text that changes with every write to the journal's queues.
func (j Journal) Token() string {
	token, _ := j.Read(tokenFile)
	return string(token)
}

func fileOf(store Store, document string) string {
	return filepath.Join(string(store), filepath.FromSlash(document)+suffix)
}

// Append adds lines to the copy of a document's queue.
func (j Journal) Append(tx *state.Tx, store Store, document string, lines [][]byte) {
	name := fileOf(store, document)
	if len(lines) == 0 || j.prepare(filepath.Dir(name)) != nil {
		return
	}
	out, err := os.OpenFile(filepath.Join(j.dir, name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	// Each line starts with its line end, so a torn one spoils no other.
	_, _ = out.Write(bytes.Join(append([][]byte{nil}, lines...), []byte{'\n'}))
	_ = out.Close()
	j.Write(tx, tokenFile, []byte(rand.Text()))
}

// Replace leaves only some lines in the copy of a document's queue.
func (j Journal) Replace(tx *state.Tx, store Store, document string, lines [][]byte) {
	if len(lines) > 0 {
		j.Write(tx, fileOf(store, document), bytes.Join(lines, []byte{'\n'}))
	} else if j.Exists() {
		_ = os.Remove(filepath.Join(j.dir, fileOf(store, document)))
	}
	j.Write(tx, tokenFile, []byte(rand.Text()))
}

// Lines returns a document's lines. One may be torn.
func (j Journal) Lines(store Store, document string) [][]byte {
	data, _ := j.Read(fileOf(store, document))
	return slices.DeleteFunc(bytes.Split(data, []byte{'\n'}), func(line []byte) bool { return len(line) == 0 })
}

// Folders returns the workspace's folders that have lines.
func (j Journal) Folders() (dirs []string) {
	for _, store := range []Store{Private, Shared} {
		if !j.Exists() {
			break
		}
		_ = fs.WalkDir(os.DirFS(filepath.Join(j.dir, string(store))), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				dirs = append(dirs, path.Dir(name))
			}
			return nil
		})
	}
	return slices.Compact(slices.Sorted(slices.Values(dirs)))
}

// Copies are the copies of one folder's shared or private queues. They know a document by its base name.
type Copies struct {
	journal Journal
	store   Store
	dir     string
}

// In returns a folder's copies. It reads nothing yet.
func (j Journal) In(store Store, dir string) Copies { return Copies{j, store, dir} }

// Versions returns the documents that have lines, each with a text that changes when they do.
func (c Copies) Versions() map[string]string {
	if !c.journal.Exists() {
		return nil
	}
	versions := map[string]string{}
	entries, _ := os.ReadDir(filepath.Join(c.journal.dir, string(c.store), filepath.FromSlash(c.dir)))
	for _, entry := range entries {
		name, isCopy := strings.CutSuffix(entry.Name(), suffix)
		if info, err := entry.Info(); isCopy && err == nil && !entry.IsDir() {
			versions[name] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
	}
	return versions
}

// Lines is [Journal.Lines].
func (c Copies) Lines(document string) [][]byte {
	return c.journal.Lines(c.store, path.Join(c.dir, document))
}

// From yields a document's lines from a byte offset on, each with the offset at which it starts. A line is valid until
// the next, so that little is held in memory.
func (c Copies) From(document string, offset int64) iter.Seq2[int64, []byte] {
	return func(yield func(int64, []byte) bool) {
		in, err := os.Open(filepath.Join(c.journal.dir, fileOf(c.store, path.Join(c.dir, document))))
		if err != nil {
			return
		}
		defer in.Close()
		lines := bufio.NewScanner(io.NewSectionReader(in, offset, math.MaxInt64-offset))
		lines.Buffer(make([]byte, 16<<10), math.MaxInt32)
		for at := offset; lines.Scan(); at += int64(len(lines.Bytes())) + 1 {
			if len(lines.Bytes()) > 0 && !yield(at, lines.Bytes()) {
				return
			}
		}
	}
}
