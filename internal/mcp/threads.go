package mcp

import (
	"context"
	"errors"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

type threadID struct {
	ID string `json:"id" jsonschema:"a thread's id, a unique prefix of it, or a mark's ref"`
}

type inFile struct {
	In string `json:"in,omitempty" jsonschema:"the thread's file; needed only when two files hold its id"`
}

type threadName struct {
	threadID
	inFile
}

type replyInput struct {
	threadName
	Text string `json:"text"`
}

type proposeInput struct {
	threadName
	Source string `json:"source" jsonschema:"source text that replaces the thread's range"`
}

type applyInput struct {
	IDs    []string `json:"ids,omitempty" jsonschema:"threads' ids, unique prefixes of them, or marks' refs"`
	All    bool     `json:"all,omitempty" jsonschema:"every suggestion of the batch in progress; those that overlap are skipped"`
	DryRun bool     `json:"dryRun,omitempty" jsonschema:"return a unified diff and change nothing"`
	inFile
}

func (s *server) addThreadTools() {
	addTool(s, "add", records, "Comment on a document, or suggest a wording. Use for: human to ask the reviewer something.", s.add)
	addTool(s, "reply", records, "Answer in a thread, and leave it open.",
		func(ctx context.Context, in replyInput) (threadID, error) {
			return s.onThread(in.threadName, func(key store.Key) error { return s.ws.Threads.Reply(ctx, store.Agent, key, in.Text) })
		})
	addTool(s, "propose", records, "Offer replacement source for a thread's range, for a person to accept.",
		func(ctx context.Context, in proposeInput) (threadID, error) {
			return s.onThread(in.threadName, func(key store.Key) error { return s.ws.Propose(ctx, store.Agent, key, in.Source) })
		})
	addTool(s, "apply", editsFiles, "Make suggested or proposed edits in the files, and resolve their threads. One with a note that the edit does not answer stays open.", s.apply)
}

// chosen returns the file that an input names, or "".
func (s *server) chosen(in inFile) (string, error) {
	if in.In == "" {
		return "", nil
	}
	files, err := s.files(in.In)
	if err != nil {
		return "", err
	}
	return files[0], nil
}

func (s *server) lookup(name string, in inFile) (store.Key, error) {
	file, err := s.chosen(in)
	if err != nil {
		return store.Key{}, err
	}
	return s.ws.Names.Lookup(name, file)
}

func (s *server) onThread(name threadName, do func(store.Key) error) (threadID, error) {
	key, err := s.lookup(name.ID, name.inFile)
	if err == nil {
		err = do(key)
	}
	return name.threadID, err
}

func (s *server) add(ctx context.Context, in handoff.Request) (threadID, error) {
	files, err := s.files(in.File)
	if err != nil {
		return threadID{}, err
	}
	draft, err := in.Draft(s.ws, s.ws.As(queue.Agent), files[0])
	if err != nil {
		return threadID{}, err
	}
	ids, err := s.ws.Add(ctx, store.Agent, draft)
	if err != nil {
		return threadID{}, err
	}
	return threadID{ids[0]}, nil
}

func (s *server) apply(ctx context.Context, in applyInput) (outcome edits.Outcome, err error) {
	if in.All == (len(in.IDs) > 0) {
		return outcome, errors.New("give ids or all")
	}
	file, err := s.chosen(in.inFile)
	if err != nil {
		return outcome, err
	}
	keys, err := handoff.ToApply(s.ws, store.Agent, in.IDs, file)
	if err != nil {
		return outcome, err
	}
	if in.DryRun {
		return s.ws.Edits.DryRun(store.Agent, keys...)
	}
	if outcome, err = s.ws.Edits.Apply(ctx, store.Agent, keys...); err == nil && len(outcome.Applied) == 0 {
		err = outcome.Err()
	}
	return outcome, err
}
