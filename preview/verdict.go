package preview

import (
	"cmp"
	"errors"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/queue"
)

type approveRequest struct {
	Message string
	Seen    map[string]string // by file, the revision that this tab last showed
}

// approve answers with the number of notes or, if a file is not as it was seen, with that file.
func (s *Server) approve(c call, r approveRequest) (any, error) {
	if c.file != "" && r.Seen[c.file] == "" {
		return nil, errors.New("the document has not been shown yet")
	}
	for file, revision := range r.Seen {
		r.Seen[file] = textRevision(revision)
	}
	// Never the index's scope: it shows no text, so it cannot approve what an agent has asked about.
	sent, err := s.workspace.Runs.Send(c.ctx, runs.Scope{From: cmp.Or(c.file, ".")},
		runs.Decision{Approve: true, By: queue.Human, Message: r.Message, Seen: r.Seen})
	if changed, ok := errors.AsType[*runs.ChangedError](err); ok {
		return map[string]string{"changed": changed.File, "seen": changed.Seen}, nil
	}
	return map[string]int{"marks": sent.Marks}, err
}

// revised returns the blocks that differ from the text that the agent was last sent.
func (s *Server) revised(c call, _ struct{}) (any, error) {
	closed, err := s.workspace.Runs.Rounds(c.file)
	if err != nil || len(closed) == 0 {
		return nil, err
	}
	v, err := s.workspace.View(c.file)
	if err != nil {
		return nil, err
	}
	rounds := closed[len(closed)-1].Rounds
	round := rounds[slices.IndexFunc(rounds, func(round runs.Round) bool { return round.File == c.file })]
	before, kept := s.workspace.Text.Revision(c.file, round.Before)
	if !kept {
		return nil, nil
	}
	elements, removed := []int{}, 0
	edited, moved := anchor.Changes(before, v.Doc)
	for _, touched := range append(edited, slices.Concat(moved...)...) {
		if _, stands := v.Doc.Element(touched.New); stands {
			elements = append(elements, touched.New)
		} else {
			removed++
		}
	}
	return map[string]any{"revision": v.Doc.Revision(), "elements": elements, "removed": removed}, nil
}
