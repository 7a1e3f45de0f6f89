package since

import (
	"slices"
	"testing"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/review/runs"
)

func TestTheLatestRoundIsTheOneThatWasNotReviewed(t *testing.T) {
	const plan = ".sidenote/plans/a.md"
	run := func(id string, sent, closed int64, files ...string) runs.Run {
		r := runs.Run{ID: id, Lease: "x", SentAt: time.Unix(sent, 0), Files: files}
		if closed > 0 {
			r.ClosedAt = time.Unix(closed, 0)
		}
		return r
	}
	cancelled := runs.Run{ID: "2", SentAt: time.Unix(3, 0), ClosedAt: time.Unix(4, 0)}
	for name, c := range map[string]struct {
		runs       []runs.Run
		file, want string
	}{
		"none is done":                   {[]runs.Run{run("1", 1, 0)}, "", ""},
		"the last of several":            {[]runs.Run{run("1", 1, 2), run("2", 3, 4)}, "a.md", "2"},
		"one that no agent took":         {[]runs.Run{run("1", 1, 2), cancelled}, "", "1"},
		"sent while the agent worked":    {[]runs.Run{run("1", 1, 2), run("2", 3, 6), run("3", 4, 7)}, "", "2"},
		"a plan's are not the others'":   {[]runs.Run{run("1", 1, 2), run("2", 3, 4, plan)}, "a.md", "1"},
		"nor are the others' the plan's": {[]runs.Run{run("1", 1, 2, plan), run("2", 3, 4)}, plan, "1"},
	} {
		rounds := New(Deps{Runs: func() ([]runs.Run, error) { return slices.Clone(c.runs), nil }})
		if got := rounds.Latest(c.file); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
