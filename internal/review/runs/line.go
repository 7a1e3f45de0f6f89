package runs

import (
	"fmt"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Line says in one line what became of the run's marks.
func (run Run) Line() string {
	var rounds []string
	for _, round := range run.Rounds {
		rounds = append(rounds, fmt.Sprintf("%s round %d", round.File, round.Number))
	}
	line := "Batch " + run.ID
	if len(rounds) > 0 {
		line += " (" + strings.Join(rounds, ", ") + ")"
	}
	if line += " " + run.State; run.Reason != "" {
		line += " (" + plaintext.OneLine(run.Reason) + ")"
	}
	if run.IsApproved() {
		line += ", approved"
	}
	parts := []string{fmt.Sprintf("%d applied", run.Count(MarkApplied))}
	for _, state := range []string{MarkDeferred, MarkRetracted, MarkUnreported, MarkAside, MarkPending} {
		var named []string
		for _, m := range run.in(state) {
			named = append(named, strings.TrimSuffix(m.Ref+": "+plaintext.OneLine(m.Reason), ": "))
		}
		if len(named) > 0 {
			parts = append(parts, fmt.Sprintf("%d %s (%s)", len(named), state, strings.Join(named, "; ")))
		}
	}
	var reopened []string
	for _, m := range run.Marks {
		if m.Reopened {
			reopened = append(reopened, m.Ref)
		}
	}
	if len(reopened) > 0 {
		parts = append(parts, fmt.Sprintf("%d reopened for an unread reply (%s)", len(reopened), strings.Join(reopened, "; ")))
	}
	if line += ": " + strings.Join(parts, ", "); run.Answer != "" {
		line += ". The agent says: " + plaintext.OneLine(run.Answer)
	}
	return line
}
