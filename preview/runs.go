package preview

import (
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// statusPush is the state of the runs. See web/wire.js.
type statusPush struct {
	Type     string         `json:"type"`
	Ended    bool           `json:"ended"`
	Unsent   int            `json:"unsent"`
	Open     []runJSON      `json:"open"`
	Last     *runJSON       `json:"last,omitempty"`
	Failed   *runJSON       `json:"failed,omitempty"`
	Rounds   int            `json:"rounds"`
	Progress []progressJSON `json:"progress"`
}

type runJSON struct {
	State  string         `json:"state"`
	Reason string         `json:"reason"`
	Line   string         `json:"line"`
	Counts map[string]int `json:"counts"` // of its marks, by state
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
	described := &runJSON{State: run.State, Reason: run.Reason, Line: run.Line(), Counts: map[string]int{}}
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
	next := statusPush{
		Type: "status", Ended: status.Ended, Unsent: len(status.Unsent), Open: []runJSON{}, Progress: []progressJSON{},
		Last: describeRun(status.Last), Failed: describeRun(status.Failed),
	}
	note := func(key store.Key, state string) {
		if s.file == "" || s.file == key.File {
			next.Progress = append(next.Progress, progressJSON{key.File, key.ID, state})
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
	if status.Active != nil {
		open(status.Active, "seen")
	}
	for _, run := range status.Waiting {
		open(&run, "sent")
	}
	for _, key := range status.Deferred {
		note(key, "deferred")
	}
	if status.Last != nil {
		rounds, _ := s.workspace.Runs.Rounds(s.file) // Status has just read the same ledger.
		next.Rounds = len(rounds)
	}
	return pushChanged(s, &s.status, next)
}
