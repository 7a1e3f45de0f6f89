package handoff

import (
	"fmt"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review/runs"
)

// Status is the state of the runs, as the CLI and MCP report it.
type Status struct {
	State    runs.Gate `json:"state" jsonschema:"ready: pull; leased: a run is in progress; idle: wait; closed: stop"`
	Message  string    `json:"message"`
	Waiting  int       `json:"waiting" jsonschema:"batches that wait"`
	Unsent   int       `json:"unsent,omitempty" jsonschema:"comments that the next Send takes"`
	Batch    string    `json:"batch,omitempty" jsonschema:"the batch in progress, else the next"`
	Pending  int       `json:"pending,omitempty" jsonschema:"its marks that are not yet reported"`
	ServerUp bool      `json:"serverUp"`
	Ended    bool      `json:"ended"`
	Last     string    `json:"last,omitempty" jsonschema:"the line of the run that was closed last"`
	Answer   string    `json:"answer,omitempty" jsonschema:"the agent's closing message for that run"`
	Verdict  string    `json:"verdict,omitempty" jsonschema:"that of the batch in progress, else the next"`
}

// StatusOf puts a status into words.
func StatusOf(s runs.Status) Status {
	out := Status{State: s.Gate, Waiting: len(s.Waiting), Unsent: len(s.Unsent), ServerUp: s.ServerUp, Ended: s.Ended}
	if s.Last != nil {
		out.Last, out.Answer = s.Last.Line(), s.Last.Answer
	}
	switch {
	case s.Gate == runs.GateLeased:
		out.Batch, out.Pending, out.Verdict = s.Active.ID, s.Active.Count(runs.MarkPending), s.Active.Verdict()
		out.Message = fmt.Sprintf("Batch %s is in progress, with %s left.", out.Batch, Count(out.Pending, "mark"))
	case s.Gate == runs.GateReady:
		out.Batch, out.Pending, out.Verdict = s.Waiting[0].ID, s.Waiting[0].Count(runs.MarkPending), s.Waiting[0].Verdict()
		out.Message = fmt.Sprintf("Batch %s is ready, with %s. Pull it.", out.Batch, Count(out.Pending, "mark"))
	case s.Ended:
		out.Message = "The review was ended."
	case s.Gate == runs.GateClosed:
		out.Message = "No server is up, and no batch is waiting."
		for _, other := range s.Neighbours {
			out.Message += fmt.Sprintf(" A server runs at %s for %s, which is another workspace: work from there, or pass --root.", other.Server, other.Root)
		}
	default:
		out.Message = "A server is up at " + s.Servers[0] + ", and nothing has been sent."
	}
	for _, ask := range s.Asks {
		if ask.Live {
			out.Message += " An agent waits for the verdict on " + ask.Files[0] + "."
		}
	}
	if out.Answer != "" && out.Batch == "" {
		out.Message += " The agent said: " + quoted(out.Answer) + "."
	}
	if out.Unsent > 0 {
		out.Message += " Not yet sent: " + Count(out.Unsent, "comment") + "."
	}
	return out
}

// A Report is a run's state after the agent reported on it.
type Report struct {
	Batch   string   `json:"batch"`
	State   string   `json:"state"`
	Pending []string `json:"pending" jsonschema:"the refs still to report"`
	Message string   `json:"message"`
}

// ReportOf says what is left of a run, or gives its line once it is closed.
func ReportOf(run runs.Run) Report {
	report := Report{Batch: run.ID, State: run.State, Pending: []string{}, Message: run.Line()}
	for _, mark := range run.Marks {
		if mark.State == runs.MarkPending {
			report.Pending = append(report.Pending, mark.Ref)
		}
	}
	if len(report.Pending) > 0 {
		report.Message = "Still to report: " + strings.Join(report.Pending, ", ") + "."
	} else if run.State == runs.Leased {
		report.Message = "No mark is left. Close the run with done."
	}
	return report
}
