package preview

import "github.com/sidenote-lsp/sidenote/internal/review/runs"

// statusPush is the state of the runs. See web/wire.js.
type statusPush struct {
	Type   string    `json:"type"`
	Ended  bool      `json:"ended"`
	Unsent int       `json:"unsent"`
	Open   []runJSON `json:"open"`
	Last   *runJSON  `json:"last,omitempty"`
	Rounds int       `json:"rounds"`
}

type runJSON struct {
	State  string     `json:"state"`
	Reason string     `json:"reason"`
	Line   string     `json:"line"`
	Marks  []markJSON `json:"marks"`
}

type markJSON struct {
	Thread string `json:"thread"`
	State  string `json:"state"`
}

func describeRun(run runs.Run) runJSON {
	described := runJSON{State: run.State, Reason: run.Reason, Line: run.Line(), Marks: []markJSON{}}
	for _, mark := range run.Marks {
		described.Marks = append(described.Marks, markJSON{mark.Thread, mark.State})
	}
	return described
}

func (s *session) pushStatus() error {
	status, err := s.workspace.Runs.Status()
	if err != nil {
		return s.pushProblem(err)
	}
	next := statusPush{Type: "status", Ended: status.Ended, Unsent: len(status.Unsent), Open: []runJSON{}}
	if status.Active != nil {
		next.Open = append(next.Open, describeRun(*status.Active))
	}
	for _, run := range status.Waiting {
		next.Open = append(next.Open, describeRun(run))
	}
	if status.Last != nil {
		next.Last = new(describeRun(*status.Last))
		rounds, _ := s.workspace.Runs.Rounds(s.file) // Status has just read the same ledger.
		next.Rounds = len(rounds)
	}
	return pushChanged(s, &s.status, next)
}
