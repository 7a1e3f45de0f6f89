package mcp

import (
	"context"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/queue"
)

type changesInput struct {
	Base  string   `json:"base,omitempty" jsonschema:"a branch or commit, whose merge base with HEAD is compared; default the default branch"`
	Paths []string `json:"paths,omitempty" jsonschema:"files or folders; default all"`
	pageInput
}

type changesResult struct {
	paging
	handoff.ChangeJSON
}

func (s *server) addChangesTool() {
	addTool(s, "changes", reads, "List what the working tree has changed against a base, block by block, as it renders. A long change comes in pages.", s.changes)
}

func (s *server) changes(_ context.Context, in changesInput) (changesResult, error) {
	files, err := s.files(in.Paths...)
	if err != nil {
		return changesResult{}, err
	}
	spec := change.Spec{Base: in.Base, Paths: files}
	page, at, err := pageOf(s, "changes", spec, in.Page, func() ([]handoff.ChangeJSON, error) { return s.changePages(spec) })
	return changesResult{at, page}, err
}

// changePages repeats a file on each page that has some of its blocks.
func (s *server) changePages(spec change.Spec) (pages []handoff.ChangeJSON, err error) {
	c, err := s.ws.Changes.Read(spec, nil)
	if err != nil {
		return nil, err
	}
	listed := handoff.Changes(s.ws, queue.Agent, c)
	var parts []handoff.FileJSON
	for _, f := range listed.Files {
		if f.Generated && !slices.Contains(spec.Paths, f.File) { // A lock file would fill the agent's context.
			f.Blocks = nil
		}
		for _, blocks := range divide(f.Blocks, 0) {
			f.Blocks = blocks
			parts = append(parts, f)
		}
	}
	for _, files := range divide(parts, 0) {
		listed.Files = files
		pages = append(pages, listed)
	}
	return pages, nil
}
