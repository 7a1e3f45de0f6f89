package preview

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// A bulkRequest is one action on many threads of any files, from the index. See web/overview/bulk.js.
type bulkRequest struct {
	Action  string
	Threads []edits.Shown
}

// bulkResult names the threads that it was done to, and says why not to the first of the others.
type bulkResult struct {
	Done   []store.Key `json:"done"`
	Reason string      `json:"reason"`
}

func (r *bulkResult) note(key store.Key, err error) {
	if err == nil {
		r.Done = append(r.Done, key)
	} else {
		r.Reason = cmp.Or(r.Reason, fmt.Sprintf("%s: %v", key.File, err))
	}
}

func (s *Server) each(c call, r bulkRequest) (any, error) {
	if slices.ContainsFunc(r.Threads, func(t edits.Shown) bool { return !s.mayList(c.by, t.File) }) {
		return nil, errors.New("a guest can only act on the threads of documents")
	}
	result := &bulkResult{Done: []store.Key{}}
	switch r.Action {
	case "accept":
		s.acceptAll(c, r.Threads, result)
	case "undo":
		s.undoAll(c, r.Threads, result)
	case "resolve", "reopen":
		for _, t := range r.Threads {
			result.Done = append(result.Done, t.Key)
		}
		return result, s.workspace.Threads.SetResolved(c.ctx, c.by.Author, result.Done, r.Action == "resolve")
	default:
		return nil, fmt.Errorf("%q cannot be done to many threads", r.Action)
	}
	return result, nil
}

// undoAll takes back each file's edits together, as they were made.
func (s *Server) undoAll(c call, threads []edits.Shown, result *bulkResult) {
	byFile := map[string][]store.Key{}
	for _, t := range threads {
		byFile[t.File] = append(byFile[t.File], t.Key)
	}
	for _, keys := range byFile {
		refused, err := s.workspace.Edits.UndoAll(c.ctx, c.by.Author, keys...)
		for _, key := range keys {
			if i := slices.IndexFunc(refused, func(r view.Refusal) bool { return r.ID == key.ID }); i >= 0 {
				result.note(key, errors.New(refused[i].Reason))
			} else {
				result.note(key, err)
			}
		}
	}
}

// acceptAll makes one edit of each file. A list shows only a thread's wording, so an edit that does more is left out.
func (s *Server) acceptAll(c call, threads []edits.Shown, result *bulkResult) {
	byFile := map[string][]edits.Shown{}
	for _, shown := range threads {
		trial, err := s.workspace.Edits.Try(shown.Key)
		stored, _ := s.workspace.Store.Get(shown.Key)
		switch {
		case err != nil:
		case shown.Wording == "":
			err = errors.New("the request does not say what was shown")
		case len(trial.Warnings) > 0 || len(trial.Links) > 0 || len(stored.Places) > 0:
			err = errors.New("an edit also changes links, markup or other places, so accept it on its card")
		default:
			shown.Elsewhere = trial.Elsewhere
			byFile[shown.File] = append(byFile[shown.File], shown)
			continue
		}
		result.note(shown.Key, err)
	}
	// An outcome names threads by id alone, and a copied file has the same ids.
	for file, shown := range byFile {
		outcome, err := s.workspace.Edits.Accept(c.ctx, c.by.Author, shown...)
		if err != nil {
			result.note(store.Key{File: file}, err)
		}
		for _, id := range outcome.Applied {
			result.note(store.Key{File: file, ID: id}, nil)
		}
		for _, refusal := range outcome.Refused {
			result.note(store.Key{File: file}, errors.New(refusal.Reason))
		}
	}
}
