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
}

func (s *server) addChangesTool() {
	addTool(s, "changes", reads, "List what the working tree has changed against a base, block by block, as it renders.", s.changes)
}

func (s *server) changes(_ context.Context, in changesInput) (handoff.ChangeJSON, error) {
	files, err := s.files(in.Paths...)
	if err != nil {
		return handoff.ChangeJSON{}, err
	}
	c, err := s.ws.Changes.Read(change.Spec{Base: in.Base, Paths: files}, nil)
	if err != nil {
		return handoff.ChangeJSON{}, err
	}
	listed := handoff.Changes(s.ws, queue.Agent, c)
	for i, f := range listed.Files {
		if f.Generated && !slices.Contains(files, f.File) { // A lock file would fill the agent's context.
			listed.Files[i].Blocks = f.Blocks[:0]
		}
	}
	return listed, nil
}
