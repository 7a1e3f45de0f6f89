package lsp

import (
	"context"
	"crypto/rand"

	"go.lsp.dev/protocol"
)

// startJob shows long work in the editor, with a way to cancel the returned context. The caller must have been
// released, and calls end when the work is over.
func (s *server) startJob(ctx context.Context, title, detail string) (job context.Context, end func()) {
	job, cancel := context.WithCancel(ctx)
	token := protocol.String("sidenote-" + rand.Text())
	if !s.can.progress || s.client.WorkDoneProgressCreate(ctx, &protocol.WorkDoneProgressCreateParams{Token: token}) != nil {
		return job, cancel
	}
	report := func(value any) {
		// Progress is a courtesy: the work goes on without it.
		if encoded, err := protocol.Marshal(value); err == nil {
			_ = s.client.Progress(s.lifetime, &protocol.ProgressParams{Token: token, Value: encoded})
		}
	}
	s.mu.Lock()
	s.jobs[token] = cancel
	s.mu.Unlock()
	report(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Message: new(inert(detail)), Cancellable: new(true)})
	return job, func() {
		cancel()
		s.mu.Lock()
		delete(s.jobs, token)
		s.mu.Unlock()
		report(&protocol.WorkDoneProgressEnd{Kind: "end"})
	}
}

func (s *server) WorkDoneProgressCancel(_ context.Context, p *protocol.WorkDoneProgressCancelParams) error {
	token, _ := p.Token.(protocol.String)
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.jobs[token]; cancel != nil {
		cancel()
	}
	return nil
}
