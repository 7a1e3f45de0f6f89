package mcp

import (
	"errors"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/queue"
)

type listInput struct {
	pathsInput
	All      bool        `json:"all,omitempty" jsonschema:"include resolved threads"`
	For      queue.Party `json:"for,omitempty" jsonschema:"only threads for agent, or for human"`
	Mentions string      `json:"mentions,omitempty" jsonschema:"only threads that mention this email address"`
}

type threadID struct {
	ID string `json:"id" jsonschema:"a thread's id, a unique prefix of it, or a mark's ref"`
}

type replyInput struct {
	threadID
	Text string `json:"text"`
}

type proposeInput struct {
	threadID
	Source string `json:"source" jsonschema:"source text that replaces the thread's range"`
}

type applyInput struct {
	IDs    []string `json:"ids,omitempty" jsonschema:"threads' ids, unique prefixes of them, or marks' refs"`
	All    bool     `json:"all,omitempty" jsonschema:"every open suggestion and proposal; those that overlap are skipped"`
	DryRun bool     `json:"dryRun,omitempty" jsonschema:"return a unified diff and change nothing"`
}

func (s *server) addThreadTools() {
	addTool(s, "list", reads, "List review threads, with where each is in its file now.", s.list)
	addTool(s, "add", records, "Comment on a document, or suggest a wording. Use for: human to ask the reviewer something.", s.add)
	addTool(s, "reply", records, "Answer in a thread, and leave it open.",
		func(in replyInput) (threadID, error) { return in.threadID, s.ws.Reply(review.Agent, in.ID, in.Text) })
	addTool(s, "propose", records, "Offer replacement source for a thread's range, for a person to accept.",
		func(in proposeInput) (threadID, error) {
			return in.threadID, s.ws.Propose(review.Agent, in.ID, in.Source, nil)
		})
	addTool(s, "apply", editsFiles, "Make suggested or proposed edits in the files, and resolve their threads.", s.apply)
}

func (s *server) list(in listInput) (handoff.Listing, error) {
	files, err := s.files(in.Paths...)
	if err != nil {
		return handoff.Listing{}, err
	}
	return handoff.List(s.ws, handoff.Filter{Paths: files, All: in.All, For: in.For, Mentions: in.Mentions})
}

func (s *server) add(in handoff.Request) (threadID, error) {
	files, err := s.files(in.File)
	if err != nil {
		return threadID{}, err
	}
	draft, err := in.Draft(s.ws, files[0])
	if err != nil {
		return threadID{}, err
	}
	ids, err := s.ws.Add(review.Agent, draft)
	if err != nil {
		return threadID{}, err
	}
	return threadID{ids[0]}, nil
}

func (s *server) apply(in applyInput) (outcome review.Outcome, err error) {
	if in.All == (len(in.IDs) > 0) {
		return outcome, errors.New("give ids or all")
	}
	if in.All {
		if in.IDs, err = s.ws.WithEdits(); err != nil {
			return outcome, err
		}
	}
	if in.DryRun {
		return s.ws.DryRun(review.Agent, in.IDs...)
	}
	if outcome, err = s.ws.Apply(review.Agent, in.IDs...); err == nil && len(outcome.Applied) == 0 {
		err = outcome.Err()
	}
	return outcome, err
}
