package runs

import "testing"

func TestALineCountsManyFiles(t *testing.T) {
	run := Run{ID: "2", State: Waiting, Rounds: []Round{{File: "a.md"}, {File: "b.md"}, {File: "c.md"}}}
	if got, want := run.Line(), "Batch 2 (3 files) waiting: 0 applied"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
