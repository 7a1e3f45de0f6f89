package handoff

import (
	"cmp"

	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/queue"
)

// ChangeJSON is a change as every face reports it. Scripts depend on these names.
type ChangeJSON struct {
	Base     string     `json:"base" jsonschema:"the commit that the working tree is compared with; empty before the first"`
	BaseName string     `json:"baseName"`
	Files    []FileJSON `json:"files"`
}

// FileJSON is one file of a change.
type FileJSON struct {
	File    string        `json:"file"`
	OldFile string        `json:"oldFile,omitempty"`
	Status  change.Status `json:"status" jsonschema:"added, modified, deleted or renamed"`
	// OldMode and Mode are set if the file became executable, or stopped being so.
	OldMode   string      `json:"oldMode,omitempty"`
	Mode      string      `json:"mode,omitempty"`
	Opaque    string      `json:"opaque,omitempty" jsonschema:"why it has no blocks: binary, not UTF-8, link, submodule, lfs, large, unreadable or private"`
	Generated bool        `json:"generated,omitempty" jsonschema:"a lock file, or one that a program wrote"`
	Blocks    []BlockJSON `json:"blocks"`
}

// BlockJSON is one difference in a file.
type BlockJSON struct {
	Kind    redline.Kind `json:"kind" jsonschema:"added, removed, edited, moved, or markup: it reads the same but means something else"`
	Line    int          `json:"line" jsonschema:"in the file now; for a removed block, where it stood"`
	OldLine int          `json:"oldLine,omitempty"`
	Before  string       `json:"before"`
	After   string       `json:"after"`
	Note    string       `json:"note,omitempty" jsonschema:"what its markup was"`
}

// Changes returns a change as one party may read it. The agent gets no text of a hidden file that nobody has opened.
func Changes(w *review.Workspace, by queue.Party, c *change.Change) ChangeJSON {
	out := ChangeJSON{Base: c.Base.Commit, BaseName: c.Base.Name, Files: make([]FileJSON, len(c.Files))}
	if by == queue.Agent {
		w.Git.Now().Ignored(c.Names()...) // One call, whose answers git's checkout remembers.
	}
	parallel.Each(len(c.Files), func(i int) {
		f := c.Files[i]
		file := FileJSON{File: f.Name, OldFile: f.OldName, Status: f.Status, Opaque: string(f.Opaque), Generated: f.Generated, Blocks: []BlockJSON{}}
		if f.ModeChanged() {
			file.OldMode, file.Mode = f.OldMode, f.Mode
		}
		if cmp.Or(w.As(by).May(f.Name), w.As(by).May(f.OldName)) != nil {
			file.Opaque = "private"
		} else if f.Opaque == "" {
			file.Blocks = blocksJSON(w, f)
		}
		out.Files[i] = file
	})
	return out
}

func blocksJSON(w *review.Workspace, f *change.File) []BlockJSON {
	before, after := w.Changes.Documents(f)
	blocks := redline.Blocks(before, after, redline.LineOptions{IgnoreLineEnds: f.Converted})
	out := make([]BlockJSON, len(blocks))
	for i, b := range blocks {
		out[i] = BlockJSON{Kind: b.Kind, Line: after.LineAt(b.New.Start), Before: b.Before, After: b.After, Note: b.Note}
		if b.Kind != redline.Added {
			out[i].OldLine = before.LineAt(b.Old.Start)
		}
	}
	return out
}
