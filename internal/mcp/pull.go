package mcp

import (
	"context"
	"errors"
	"fmt"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
)

type pullInput struct {
	Resume bool `json:"resume,omitempty" jsonschema:"take over the batch in progress, under a new lease"`
	Page   int  `json:"page,omitempty" jsonschema:"read this page of the batch that you have pulled, and take no other"`
}

type pullResult struct {
	paging
	handoff.Batch
}

func (s *server) pull(ctx context.Context, in pullInput) (pullResult, error) {
	if in.Page > 1 || in.Page == 1 && s.lease("") != "" {
		return s.page(in.Page)
	}
	err := handoff.Pull(ctx, s.ws, in.Resume, func(batch *handoff.Batch) error {
		if ctx.Err() != nil { // A client that has given up gets nothing.
			return ctx.Err()
		}
		s.pulled.Store(new(batch.Pages(pageSize)))
		return nil
	})
	if none, ok := errors.AsType[*runs.NoBatchError](err); ok && none.Status.Gate != runs.GateLeased {
		err = errors.New(handoff.StatusOf(none.Status).Message)
	}
	if err != nil {
		return pullResult{}, err
	}
	return s.page(1)
}

// pages returns the batch that this client pulled last, unless it has closed that run.
func (s *server) pages() []handoff.Batch {
	if pages := s.pulled.Load(); pages != nil {
		return *pages
	}
	return nil
}

var errNotPulled = errors.New("you hold no batch; call sidenote_pull, with resume after a restart")

func (s *server) page(number int) (pullResult, error) {
	pages := s.pages()
	if pages == nil {
		return pullResult{}, errNotPulled
	}
	if number > len(pages) {
		return pullResult{}, fmt.Errorf("the batch has %s", handoff.Count(len(pages), "page"))
	}
	result, later := pullResult{paging{Page: number, Pages: len(pages)}, pages[number-1]}, 0
	for _, page := range pages[number:] {
		later += len(page.Marks)
	}
	if number < len(pages) {
		result.Next = fmt.Sprintf("This is page %d of %d, and %s will follow. Before sidenote_done, call sidenote_pull with page %d. ",
			number, len(pages), handoff.Count(later, "more mark"), number+1)
	}
	if len(result.Images) > 0 {
		result.Next += "If no image came with this result, call sidenote_images."
	}
	return result, nil
}

// lease returns the one that a call gave, or else that of this client's pull. So a client whose lease has run out cannot
// report on, or close, the run of the agent that took over.
func (s *server) lease(given string) string {
	if pages := s.pages(); given == "" && pages != nil {
		return pages[0].Lease
	}
	return given
}

func (s *server) finish(ctx context.Context, lease, outcome, message string) (handoff.Report, error) {
	run, err := s.ws.Finish(ctx, s.lease(lease), outcome, message)
	if err == nil {
		s.pulled.Store(nil)
	}
	return reported(run, err)
}
