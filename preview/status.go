package preview

import (
	"errors"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// statusPush is the state of the runs. See web/wire.js.
type statusPush struct {
	Type   string    `json:"type"`
	Ended  bool      `json:"ended"`
	Unsent int       `json:"unsent"`
	Open   []runJSON `json:"open"`
	Last   *runJSON  `json:"last,omitempty"`
	Failed *runJSON  `json:"failed,omitempty"`
	Rounds int       `json:"rounds"`
	// Since is the round that the last review led to, and Change the query of the change under review. Either may be "".
	Since  string    `json:"since"`
	Change string    `json:"change"`
	Asks   []askJSON `json:"asks"`
}

// askJSON is an agent that waits for a verdict: on the page's document if Here, and else on File.
type askJSON struct {
	ID        string `json:"id"`
	File      string `json:"file"`
	Change    string `json:"change"`
	Here      bool   `json:"here"`
	Agent     string `json:"agent"`
	AsksAgain bool   `json:"asksAgain"`
}

type runJSON struct {
	ID       string         `json:"id"`
	State    string         `json:"state"`
	Approved bool           `json:"approved"`
	Asked    bool           `json:"asked"` // it is for an ask, which reports on no mark
	Answer   string         `json:"answer"`
	Reason   string         `json:"reason"`
	Line     string         `json:"line"`
	Counts   map[string]int `json:"counts"` // of its marks, by state
}

// progressPush is apart from the status, which changes with every comment: it can be long, and seldom changes.
type progressPush struct {
	Type    string         `json:"type"`
	Threads []progressJSON `json:"threads"`
}

// progressJSON is an open thread that the next Send does not take, and why: it is "sent", "seen" or "deferred".
type progressJSON struct {
	File   string `json:"file"`
	Thread string `json:"thread"`
	State  string `json:"state"`
}

func describeRun(run *runs.Run) *runJSON {
	if run == nil {
		return nil
	}
	described := &runJSON{
		ID: run.ID, State: run.State, Reason: run.Reason, Line: run.Line(), Counts: map[string]int{},
		Approved: run.IsApproved(), Asked: run.Ask != "", Answer: run.Answer,
	}
	for _, mark := range run.Marks {
		// One that was taken back before the pull was never work for the agent.
		if mark.State != runs.MarkRetracted || mark.WasPulled() {
			described.Counts[mark.State]++
		}
	}
	return described
}

func (s *session) pushStatus() error {
	status, err := s.workspace.Runs.Status()
	if err != nil {
		return s.pushProblem(err)
	}
	own, _ := status.Asks.Of(s.file)
	isOwn := func(run *runs.Run) bool { return slices.Contains(run.Files, s.file) }
	if own.Live || tree.IsPlan(s.file) { // The page is one agent's, and what the others do is not its news.
		status.Active, status.Waiting, status.Failed = nil, nil, nil
		if status.Last != nil && !isOwn(status.Last) {
			status.Last = nil
		}
	} else if status.Last != nil && len(status.Last.Files) > 0 && !isOwn(status.Last) {
		status.Last = nil
	}
	next := statusPush{
		Type: "status", Ended: status.Ended, Unsent: len(status.UnsentFrom(s.sendScope(s.file))), Asks: s.describeAsks(status.Asks),
		Open: []runJSON{}, Last: describeRun(status.Last), Failed: describeRun(status.Failed),
	}
	progress := progressPush{"progress", []progressJSON{}}
	note := func(key store.Key, state string) {
		if s.file == "" || s.file == key.File {
			progress.Threads = append(progress.Threads, progressJSON{key.File, key.ID, state})
		}
	}
	open := func(run *runs.Run, state string) {
		next.Open = append(next.Open, *describeRun(run))
		for _, mark := range run.Marks {
			if mark.State == runs.MarkPending {
				note(mark.Key(), state)
			}
		}
	}
	for _, run := range status.Asked {
		if isOwn(&run) && run.State == runs.Leased {
			open(&run, "seen")
		} else if isOwn(&run) {
			open(&run, "sent")
		}
	}
	if status.Active != nil {
		open(status.Active, "seen")
	}
	for _, run := range status.Waiting {
		open(&run, "sent")
	}
	for _, key := range status.Deferred {
		note(key, "deferred")
	}
	rounds, _ := s.workspace.Runs.Rounds(s.file) // Status has just read the same ledger.
	next.Rounds, next.Since, next.Change = len(rounds), s.workspace.Since.Latest(s.file), s.ownQuery()
	if own.Change != "" && !s.by.guest {
		next.Change = own.Change
	}
	return errors.Join(pushChanged(s, &s.progress, progress), pushChanged(s, &s.status, next))
}

// describeAsks returns the live asks. A guest gives no verdict, and is told of none.
func (s *session) describeAsks(asks runs.Asks) []askJSON {
	described := []askJSON{}
	for _, ask := range asks {
		if ask.Live && !s.by.guest {
			described = append(described, askJSON{ask.ID, ask.Files[0], ask.Change, slices.Contains(ask.Files, s.file), ask.Agent, ask.AsksAgain})
		}
	}
	return described
}
