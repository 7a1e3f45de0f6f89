package threads

import (
	"context"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Propose attaches replacement source to a thread, for a person to accept.
func (ts Threads) Propose(ctx context.Context, by queue.Author, key store.Key, proposal queue.Proposal) error {
	return ts.change(ctx, by, key, func(t store.Thread) ([]queue.Record, error) {
		if t.IsWhole() {
			return nil, store.ErrWhole
		}
		return []queue.Record{{Kind: queue.KindProposal, Proposal: &proposal}}, store.CheckText("proposal", proposal.Source)
	})
}

// Reject withdraws a thread's proposal, or else resolves its suggestion without applying it. A proposal
// leaves a reply behind, so that the agent reads what was turned down with the next Send.
func (ts Threads) Reject(ctx context.Context, by queue.Author, key store.Key) error {
	return ts.change(ctx, by, key, func(t store.Thread) ([]queue.Record, error) {
		switch {
		case t.Proposal != nil:
			records := []queue.Record{{Kind: queue.KindProposal, Withdrawn: true}}
			if by.Kind != t.Proposal.Author.Kind {
				records = append(records, queue.Record{Kind: queue.KindReply, Comment: new(rejection(t.Proposal.Source))})
			}
			return records, nil
		case !t.Type.IsSuggestion():
			return nil, store.ErrNoEdit
		case t.Resolved:
			return nil, nil
		}
		records := t.Resolution()
		for i := range records {
			records[i].Rejected = true
		}
		return records, ts.May(by, Close)(t.Key(), t.Thread)
	})
}

// rejection is the reply for a proposal that was turned down. It quotes the start of its source as a block of code.
func rejection(source string) string {
	const most = 400
	if runes := []rune(source); len(runes) > most {
		source = string(runes[:most]) + "…"
	}
	return "Rejected this proposal:\n\n    " + strings.ReplaceAll(source, "\n", "\n    ")
}
