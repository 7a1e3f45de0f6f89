package change

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// An Earlier is the working tree as it once was, to compare with in place of a commit.
type Earlier struct {
	// Name is what a person calls it, to follow "against".
	Name string
	// Checkpoint is a result of [Changes.Checkpoint]. Without one, only the files in Texts are compared.
	Checkpoint string
	Texts      map[string]string
}

// A checkpoint is HEAD's commit, and the files that differed from it. Outside a repository it is every document.
//
// It is stored as a line of JSON, and then the files' bytes in order of name. So one round's differs from the last's only
// where the files do, and is kept as a small delta.
type checkpoint struct {
	Commit string `json:"commit,omitempty"`
	InGit  bool   `json:"inGit,omitempty"`
	// Files has an empty entry for one that was not there.
	Files map[string]keptSide `json:"files"`
}

type keptSide struct {
	Mode   string `json:"mode,omitempty"`
	At     int    `json:"at,omitempty"` // where its bytes start
	Size   int    `json:"size,omitempty"`
	Opaque Opaque `json:"opaque,omitempty"`
	Stamp  string `json:"stamp,omitempty"`
}

// maxCheckpoint is how many bytes of uncommitted files a checkpoint keeps, the smallest first. Of the others it can only
// tell that they changed. More would slow every pull in a tree that holds a build's output.
const maxCheckpoint = 8 << 20

// Checkpoint returns the working tree as it is now, as one text. also names files to keep even if git ignores them.
func (c Changes) Checkpoint(also ...string) (string, error) {
	checkout, sides := c.deps.Git.Now(), map[string]side{}
	if checkout.Dir == "" {
		documents, err := c.deps.Documents()
		if also = append(also, documents...); err != nil {
			return "", err
		}
	} else {
		uncommitted, err := c.Read(Spec{Base: "HEAD"}, nil)
		if err != nil {
			return "", err
		}
		for _, f := range uncommitted.Files {
			sides[f.Name], sides[f.OldName] = f.now, side{}
		}
		delete(sides, "")
		also = checkout.Ignored(also...)
	}
	entries := make([]git.Entry, len(also))
	for i, file := range also {
		entries[i] = git.Entry{File: file, Untracked: true}
	}
	for file, read := range c.readDisk(entries, nil) {
		sides[file] = read.side
	}
	kept, size := checkpoint{checkout.Commit, checkout.Dir != "", map[string]keptSide{}}, 0
	for _, file := range slices.SortedFunc(maps.Keys(sides), func(a, b string) int { return len(sides[a].text) - len(sides[b].text) }) {
		s := sides[file]
		if size += len(s.text); size > maxCheckpoint {
			sides[file] = side{mode: s.mode, opaque: Large, stamp: document.Revision(s.text)}
		}
	}
	var texts strings.Builder
	for _, file := range slices.Sorted(maps.Keys(sides)) {
		s := sides[file]
		kept.Files[file] = keptSide{s.mode, texts.Len(), len(s.text), s.opaque, s.stamp}
		texts.WriteString(s.text)
	}
	header, err := json.Marshal(kept)
	return string(header) + "\n" + texts.String(), err
}

// read fills the checkpoint from its stored form, and sides with its files. It reports whether that was whole.
func (c *checkpoint) read(stored string, sides map[string]side) bool {
	header, texts, _ := strings.Cut(stored, "\n")
	if json.Unmarshal([]byte(header), c) != nil {
		return false
	}
	for file, s := range c.Files {
		if s.At < 0 || s.Size < 0 || s.Size > len(texts)-s.At {
			return false
		}
		sides[file] = side{mode: s.Mode, text: texts[s.At:][:s.Size], opaque: s.Opaque, stamp: s.Stamp}
	}
	return true
}

// readSince is Read against an earlier working tree.
func (c Changes) readSince(earlier *Earlier, paths []string, last *Change) (*Change, error) {
	checkout, kept := c.deps.Git.Now(), map[string]side{}
	var then checkpoint
	var entries []git.Entry
	var others []string
	var err error
	switch {
	case earlier.Checkpoint == "":
		for file, text := range earlier.Texts {
			kept[file] = sideOf(git.ModeFile, text)
		}
	case !then.read(earlier.Checkpoint, kept):
		err = errors.New("the copy of the files as they were is damaged")
	case then.InGit:
		entries, err = checkout.Touched(then.Commit, paths...)
	default:
		others, err = c.deps.Documents()
	}
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, e := range entries {
		listed[e.File] = true
	}
	for _, file := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(others), maps.Keys(kept)))) {
		inPaths := len(paths) == 0 || slices.ContainsFunc(paths, func(top string) bool { return tree.Within(file, top) })
		if !listed[file] && inPaths && tree.IsDocument(file) {
			listed[file], entries = true, append(entries, git.Entry{File: file, Untracked: true})
		}
	}
	return c.compare(checkout, git.Base{Commit: then.Commit, Name: earlier.Name}, entries, kept, last)
}
