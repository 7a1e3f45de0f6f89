package preview

import (
	"errors"
	"fmt"

	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/queue"
)

func (s *Server) reply(c call, r struct{ ID, Comment string }) (any, error) {
	return nil, s.workspace.Threads.ReplyAndReopen(c.ctx, c.by.Author, c.key(r.ID), r.Comment)
}

type editRequest struct {
	ID string
	threads.Revise
	Suggestion *suggestion
}

func (s *Server) edit(c call, r editRequest) (any, error) {
	if err := s.checkOwn(c.by, c.key(r.ID)); err != nil {
		return nil, err
	}
	if r.Suggestion == nil {
		return nil, s.workspace.Threads.Edit(c.ctx, c.by.Author, c.key(r.ID), r.Revise)
	}
	places, err := s.placesOf(c.by, r.Suggestion.Places)
	if err != nil {
		return nil, err
	}
	r.After = &r.Suggestion.After
	return nil, s.workspace.Revise(c.ctx, c.by.Author, c.key(r.ID), r.Revise, r.Suggestion.Source, places)
}

func (s *Server) delete(c call, r struct{ ID string }) (any, error) {
	if err := s.checkOwn(c.by, c.key(r.ID)); err != nil {
		return nil, err
	}
	return nil, s.workspace.Threads.Delete(c.ctx, c.by.Author, c.key(r.ID))
}

type handRequest struct {
	ID  string
	For queue.Party
}

func (s *Server) hand(c call, r handRequest) (any, error) {
	return nil, s.workspace.Threads.HandTo(c.ctx, c.by.Author, c.key(r.ID), r.For)
}

type acceptRequest struct{ ID, Wording, Revision, Elsewhere string }

func (s *Server) accept(c call, r acceptRequest) (any, error) {
	shown := edits.Shown{Key: c.key(r.ID), Wording: r.Wording, Revision: textRevision(r.Revision), Elsewhere: r.Elsewhere}
	switch {
	case r.Wording == "":
		return nil, errors.New("not applied: the request does not say what was shown")
	case c.file == "":
		shown.Revision = "" // An app's page shows no revision of a file.
	}
	outcome, err := s.workspace.Edits.Accept(c.ctx, c.by.Author, shown)
	if err == nil && len(outcome.Refused) > 0 {
		err = fmt.Errorf("not applied: %s", outcome.Refused[0].Reason)
	}
	return nil, err
}
