package queue

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// A Folder is the logs of one folder. It is safe for concurrent use. Reading never writes.
type Folder struct {
	root    *os.Root
	dir     string
	private bool

	mu       sync.Mutex
	listed   disk.Stamp
	files    []string // sorted
	logNames []string
	logs     map[string]*cachedLog
	current  *Logs
	contents *Contents // the fold of current, once it is asked for
}

// Contents is what a folder's logs held at one moment. It must not be changed.
type Contents struct {
	// Threads maps a document's base name to the [Fold] of its records.
	Threads map[string][]Thread
	// Problems has a line for each bad line and each log that was refused.
	Problems []string
}

// NewFolder returns the logs in dir, a slash-separated path inside root. It reads nothing yet.
func NewFolder(root *os.Root, dir string) *Folder {
	return &Folder{root: root, dir: dir, logs: map[string]*cachedLog{}}
}

// NewPrivateFolder is [NewFolder] for logs that are kept away from their documents. Only their owner can read them.
func NewPrivateFolder(root *os.Root, dir string) *Folder {
	f := NewFolder(root, dir)
	f.private = true
	return f
}

// Logs is the lines of a folder's logs at one moment. It must not be changed.
type Logs struct {
	// Lines maps a document's base name to its lines, those of unknown kinds too.
	Lines map[string][]*Line
	// Names are the logs' file names, and Empty those that have no line, or cannot be read.
	Names, Empty []string
	Problems     []string
}

// Logs returns the folder's lines as they are on disk now; the same pointer while nothing has changed. A folder that
// does not exist has none.
func (f *Folder) Logs() (*Logs, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	err := f.refresh()
	return f.current, err
}

func (f *Folder) refresh() error {
	changed, err := f.list()
	if err != nil {
		return err
	}
	for _, name := range f.logNames {
		if f.logs[name] == nil {
			f.logs[name], changed = &cachedLog{log: log{name: path.Join(f.dir, name)}}, true
		}
		changed = f.logs[name].refresh(f.root) || changed
	}
	if !changed && f.current != nil {
		return nil
	}
	f.current, f.contents = &Logs{Lines: map[string][]*Line{}, Names: f.logNames}, nil
	spelled := map[string]string{}
	for _, name := range f.logNames {
		l := f.logs[name]
		if f.current.Problems = append(f.current.Problems, l.problems...); len(l.read) == 0 {
			f.current.Empty = append(f.current.Empty, name)
		}
		for i := range l.read {
			artifact := l.read[i].Artifact
			if spelled[artifact] == "" {
				spelled[artifact] = f.spelling(artifact)
			}
			f.current.Lines[spelled[artifact]] = append(f.current.Lines[spelled[artifact]], &l.read[i])
		}
	}
	return nil
}

// Read returns the folder's threads as they are on disk now; the same pointer while nothing has
// changed. A folder that does not exist has none.
func (f *Folder) Read() (*Contents, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.refresh(); err != nil {
		return nil, err
	}
	if f.contents == nil {
		f.contents = &Contents{Threads: map[string][]Thread{}, Problems: f.current.Problems}
		for document, lines := range f.current.Lines {
			if threads := FoldLines(lines); len(threads) > 0 {
				f.contents.Threads[document] = threads
			}
		}
	}
	return f.contents, nil
}

// Records returns a document's records as of the last Read.
func (f *Folder) Records(document string) (records []Record) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, line := range cmp.Or(f.current, &Logs{}).Lines[document] {
		if line.Kind != "" {
			records = append(records, line.Record)
		}
	}
	return records
}

// list refreshes the folder's file names, and reports whether that can have changed any thread.
func (f *Folder) list() (bool, error) {
	var entries []fs.DirEntry
	info, err := f.root.Stat(f.dir)
	if err == nil {
		if f.listed.Matches(info) {
			return false, nil
		}
		entries, err = fs.ReadDir(f.root.FS(), f.dir)
	}
	switch {
	case err == nil:
		f.listed = disk.StampOf(info)
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		f.listed = disk.Stamp{}
	default:
		return false, disk.Named(f.dir, err)
	}
	var files []string
	f.logNames = nil
	for _, entry := range entries {
		if entry.IsDir() {
			continue
		}
		files = append(files, entry.Name())
		if IsLog(entry.Name()) {
			f.logNames = append(f.logNames, entry.Name())
		}
	}
	maps.DeleteFunc(f.logs, func(name string, _ *cachedLog) bool { return !slices.Contains(f.logNames, name) })
	changed := !slices.Equal(files, f.files)
	f.files = files
	return changed, nil
}

// spelling returns a document's name as this folder spells it: systems compose accents differently.
func (f *Folder) spelling(artifact string) string {
	for _, name := range []string{artifact, norm.NFC.String(artifact), norm.NFD.String(artifact)} {
		if _, found := slices.BinarySearch(f.files, name); found {
			return name
		}
	}
	return artifact
}
