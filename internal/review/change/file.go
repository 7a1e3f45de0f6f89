package change

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/charset"
	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Status says what a change did to a file.
type Status string

// The statuses.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Deleted  Status = "deleted"
	Renamed  Status = "renamed"
)

// Opaque says why a file is not compared as text.
type Opaque string

// The reasons.
const (
	Binary      Opaque = "binary"
	Undecodable Opaque = "not UTF-8"
	Link        Opaque = "link"
	Submodule   Opaque = "submodule"
	LFS         Opaque = "lfs"
	Large       Opaque = "large"
	Unreadable  Opaque = "unreadable" // as in a partial clone or a sparse checkout
)

// A File is one file of a change. It never changes.
type File struct {
	// Name is its name now, or its last if it was deleted. OldName is set if it was renamed.
	Name, OldName string
	Status        Status
	// OldMode and Mode are git's, such as "100755". Each is empty for a side that is not there.
	OldMode, Mode string
	// Before and After are its text on each side, or the bytes of one that is opaque.
	// For a link they are its target, and for a submodule its commit.
	Before, After string
	Opaque        Opaque
	// Generated is true for a lock file, or one that a program wrote.
	Generated bool
	// Converted says that git changes its line ends at checkout, so that those are no difference.
	Converted bool

	old, now side
	summary  func() Summary
}

// A Summary is the size of a file's change, in lines, and a name for the two texts that it lies between.
type Summary struct {
	Added, Removed int
	Version        string
}

// Summary is worked out when it is first asked for.
func (f *File) Summary() Summary { return f.summary() }

func newFile(name, oldName string, old, now side, rules rules) *File {
	f := &File{
		Name: name, OldName: oldName, Status: Modified, OldMode: old.mode, Mode: now.mode, Before: old.text, After: now.text,
		Converted: rules.converted, old: old, now: now,
	}
	switch {
	case oldName != "":
		f.Status = Renamed
	case old.mode == "":
		f.Status = Added
	case now.mode == "":
		f.Status = Deleted
	}
	for _, s := range []side{old, now} {
		if f.Opaque == "" {
			f.Opaque = s.opaque
		}
	}
	if f.Opaque == "" && rules.lfs {
		f.Opaque = LFS
	} else if f.Opaque == "" {
		f.decode()
	}
	f.Generated = rules.generated == "set" || rules.generated == "true" || rules.generated == "" && looksGenerated(name, f.After)
	f.summary = sync.OnceValue(f.summarise)
	return f
}

func (f *File) decode() {
	before, _, badBefore := charset.Decode(f.Name, f.Before)
	after, _, badAfter := charset.Decode(f.Name, f.After)
	switch err := cmp.Or(badBefore, badAfter); {
	case err == nil:
		f.Before, f.After = before, after
	case errors.Is(err, document.ErrNotUTF8):
		f.Opaque = Undecodable
	default:
		f.Opaque = Binary
	}
}

func (f *File) summarise() Summary {
	s := Summary{Version: document.Revision(f.old.name() + f.now.name())}
	if f.Opaque != "" {
		return s
	}
	lines := func(text string) []string {
		if f.Converted {
			text = plaintext.CRLFToLF(text)
		}
		return slices.Collect(strings.Lines(text))
	}
	for _, h := range diff.Lines(lines(f.Before), lines(f.After)) {
		s.Removed, s.Added = s.Removed+h.A1-h.A0, s.Added+h.B1-h.B0
	}
	return s
}

// ModeChanged reports whether a file that stays has become executable, or has stopped being so.
func (f *File) ModeChanged() bool {
	return f.OldMode != f.Mode && f.OldMode != "" && f.Mode != "" && (f.OldMode == git.ModeExecutable || f.Mode == git.ModeExecutable)
}

// headSize is how far into a file a generator's notice is looked for.
const headSize = 1 << 10

func looksGenerated(file, text string) bool {
	name := strings.ToLower(path.Base(file))
	for _, ending := range []string{
		".lock", ".lockb", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl", ".lockfile", "npm-shrinkwrap.json", "package.resolved",
		"go.sum", "go.work.sum", ".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", "_pb2.py",
	} {
		if strings.HasSuffix(name, ending) {
			return true
		}
	}
	head := text[:min(len(text), headSize)]
	return queue.IsLog(path.Base(file)) || document.FormatOf(file) != document.Markdown &&
		(strings.Contains(head, "@generated") || strings.Contains(head, "Code generated") && strings.Contains(head, "DO NOT EDIT"))
}
