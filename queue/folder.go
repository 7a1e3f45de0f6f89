package queue

import (
	"errors"
	"hash/maphash"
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

// maxLog bounds one log: over 100,000 comments. It is read whole.
const maxLog = 256 << 20

// A Folder is the logs of one folder. It is safe for concurrent use. Reading never writes.
type Folder struct {
	root *os.Root
	dir  string

	mu       sync.Mutex
	listed   disk.Stamp
	files    []string // sorted
	logNames []string
	logs     map[string]*cachedLog
	contents *Contents
}

// Contents is what a folder's logs held at one moment. It must not be changed.
type Contents struct {
	// Threads maps a document's base name to the [Fold] of its records.
	Threads map[string][]Thread
	// Problems has a line for each bad line and each log that was refused.
	Problems []string
}

type cachedLog struct {
	log
	stamp disk.Stamp
	size  int
	sum   uint64
	whole bool // it ended with a line end
}

var seed = maphash.MakeSeed()

// NewFolder returns the logs in dir, a slash-separated path inside root. It reads nothing yet.
func NewFolder(root *os.Root, dir string) *Folder {
	return &Folder{root: root, dir: dir, logs: map[string]*cachedLog{}}
}

// Read returns the folder's threads as they are on disk now; the same pointer while nothing has
// changed. A folder that does not exist has none.
func (f *Folder) Read() (*Contents, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	changed, err := f.list()
	if err != nil {
		return nil, err
	}
	for _, name := range f.logNames {
		changed = f.load(name) || changed
	}
	if changed || f.contents == nil {
		f.contents = &Contents{Threads: map[string][]Thread{}}
		for document, records := range f.byDocument() {
			f.contents.Threads[document] = Fold(records)
		}
		for _, name := range f.logNames {
			f.contents.Problems = append(f.contents.Problems, f.logs[name].problems...)
		}
	}
	return f.contents, nil
}

// Records returns a document's records as of the last Read.
func (f *Folder) Records(document string) []Record {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.byDocument()[document])
}

// Lines returns a document's lines as of the last Read, those of unknown kinds too.
func (f *Folder) Lines(document string) (lines []Line) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, name := range f.logNames {
		l := f.logs[name]
		for i := range l.records {
			if f.spelling(l.records[i].Artifact) == document {
				lines = append(lines, Line{l.records[i], l.raw[i]})
			}
		}
		for _, line := range l.unknown {
			if f.spelling(line.Artifact) == document {
				lines = append(lines, line)
			}
		}
	}
	return lines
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

// load refreshes one log and reports whether it changed. Of a log that only grew, only the new
// lines are parsed.
func (f *Folder) load(name string) bool {
	file, old := path.Join(f.dir, name), f.logs[name]
	info, err := disk.Regular(f.root, file)
	if err == nil && old != nil && old.stamp.Matches(info) {
		return false
	}
	next := &cachedLog{log: log{name: file}}
	f.logs[name] = next
	var data []byte
	if err == nil {
		next.stamp = disk.StampOf(info)
		data, err = disk.Read(f.root, file, maxLog)
	}
	if err != nil {
		next.stamp = disk.Stamp{}
		if !errors.Is(err, fs.ErrNotExist) {
			next.problems = []string{err.Error()}
		}
		return old == nil || old.size > 0 || !slices.Equal(old.problems, next.problems)
	}
	next.size, next.sum = len(data), maphash.Bytes(seed, data)
	next.whole = len(data) > 0 && data[len(data)-1] == '\n'
	switch {
	case old == nil || old.sum == 0: // never read
	case old.size == next.size && old.sum == next.sum:
		next.log = old.log
		return false
	case old.whole && old.size < next.size && old.sum == maphash.Bytes(seed, data[:old.size]):
		next.log, data = old.log, slices.Clone(data[old.size:]) // The lines would keep all of data alive.
	}
	next.parse(data)
	return true
}

func (f *Folder) byDocument() map[string][]Record {
	spelled := map[string]string{}
	grouped := map[string][]Record{}
	for _, name := range f.logNames {
		records := f.logs[name].records
		for len(records) > 0 {
			artifact, n := records[0].Artifact, 1
			for n < len(records) && records[n].Artifact == artifact {
				n++
			}
			if spelled[artifact] == "" {
				spelled[artifact] = f.spelling(artifact)
			}
			if name := spelled[artifact]; grouped[name] == nil {
				grouped[name] = records[:n:n] // The usual log has one document, and is not copied.
			} else {
				grouped[name] = append(grouped[name], records[:n]...)
			}
			records = records[n:]
		}
	}
	return grouped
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
