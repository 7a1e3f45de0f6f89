package runs_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/journal"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/store/storetest"
	"github.com/sidenote-lsp/sidenote/queue"
)

func must[T any](value T, err error) T { return fixture.Must(value, err) }

// A reviewing is the runs of a folder that has plan.md.
type reviewing struct {
	storetest.Store
	runs *runs.Runs
	ctx  context.Context
}

func newReview(t *testing.T) reviewing {
	f := reviewing{Store: storetest.Open(fixture.NewFolder(t)), ctx: t.Context()}
	f.Put("plan.md", fixture.Plan)
	f.runs = runs.New(runs.Deps{
		State: f.State, Threads: f.Store, Events: &event.Hub{}, Now: f.Clock.Now, Watcher: f.Watcher,
		Disk: func(file string) (string, error) {
			data, err := os.ReadFile(f.Path(file))
			return string(data), err
		},
		Order: func(string, store.Look) []string { return nil }, CheckSaved: func(...string) error { return nil },
		Git: git.At(f.Dir), Journal: func() runs.Journal { return journal.Journal{} }, Neighbours: func() []runs.Neighbour { return nil },
		Modified: func(string) time.Time { return f.Clock.Now() }, Announce: state.NewPresence(f.State, nil).Ask,
		Closed: func(*state.Tx) {},
	})
	return f
}

func (f reviewing) send() runs.Sent { return must(f.runs.Send(f.ctx, runs.Scope{}, runs.Decision{})) }

func (f reviewing) pull() (run runs.Run) {
	f.T.Helper()
	f.OK(f.runs.Pull(f.ctx, false, func(r runs.Run, _ time.Time) error { run = r; return nil }, func() error { return nil }))
	return run
}

func TestALeaseRunsOut(t *testing.T) {
	f := newReview(t)
	f.Add("plan.md", "spring")
	f.Add("plan.md", "budget")
	f.send()
	first := f.pull()
	f.Clock.Set(14 * time.Minute)
	must(f.runs.Progress(f.ctx, first.Lease, "01"))
	if f.Clock.Set(28 * time.Minute); must(f.runs.Status()).Gate != runs.GateLeased {
		t.Fatal("progress did not renew the lease")
	}
	f.Clock.Set(30 * time.Minute)
	second := f.pull()
	if second.ID != first.ID || second.Count(runs.MarkPending) != 1 {
		t.Errorf("pulled again: %+v", second)
	}
	if _, err := f.runs.Progress(f.ctx, first.Lease, "02"); err == nil || !strings.Contains(err.Error(), "superseded") {
		t.Errorf("the old lease: %v", err)
	}
}

func TestAReplyIsUnreadWhateverItsTime(t *testing.T) {
	f := newReview(t)
	id := f.Add("plan.md", "budget")
	f.Clock.Set(time.Hour)
	f.Say(id, must(store.Reply("given")))
	f.send()
	f.pull()
	merged := queue.Record{
		Kind: queue.KindReply, Thread: id.ID, Author: &fixture.Ada, Comment: new("from another clone"),
		Timestamp: queue.Time{Time: time.Now().Add(time.Minute)},
	}
	f.OK(queue.NewFolder(f.FS(), ".").Append("plan.md", merged))
	if _, err := f.runs.Progress(f.ctx, "", "01"); err == nil || !strings.Contains(err.Error(), `(Ada: "from another clone")`) {
		t.Fatalf("progress: %v", err)
	}
	must(f.runs.Show(f.ctx, "", "01", ""))
	must(f.runs.Progress(f.ctx, "", "01"))
}

func TestAnUnreadReplyOutlastsEveryEndOfARun(t *testing.T) {
	for name, end := range map[string]func(reviewing){
		"fail":   func(f reviewing) { must(f.runs.Finish(f.ctx, "", runs.Failed, "tired")) },
		"cancel": func(f reviewing) { f.OK(f.runs.Cancel(f.ctx)) },
		"the next pull": func(f reviewing) {
			f.Add("plan.md", "spring")
			f.send()
			f.Clock.Set(time.Hour)
			f.pull()
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newReview(t)
			id := f.Add("plan.md", "budget")
			f.send()
			must(f.runs.Progress(f.ctx, f.pull().Lease, "01"))
			f.Say(id, must(store.Reply("One more thing")))
			end(f)
			if diff := cmp.Diff([]store.Key{id}, must(f.runs.Status()).Unsent); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAPullThatFailsTakesNothing(t *testing.T) {
	f := newReview(t)
	id := f.Add("plan.md", "Why?")
	f.send()
	broken := errors.New("broken")
	for _, step := range [][2]error{{broken, nil}, {nil, broken}} {
		f.Fails(f.runs.Pull(f.ctx, false, func(runs.Run, time.Time) error { return step[0] }, func() error { return step[1] }), "broken")
		if gate, read := must(f.runs.Status()).Gate, must(f.Live(id)).ConsumedAt; gate != runs.GateReady || !read.IsZero() {
			t.Errorf("the gate is %s, and the comment was read at %v", gate, read)
		}
	}
	if f.pull(); must(f.Live(id)).ConsumedAt.IsZero() {
		t.Error("a pull that worked left the comment unread")
	}
}

func TestPruningKeepsCountsAndDeferrals(t *testing.T) {
	f := newReview(t)
	deferred := f.Add("plan.md", "Unclear")
	f.send()
	f.pull()
	must(f.runs.Defer(f.ctx, "", "01", "Which?"))
	must(f.runs.Finish(f.ctx, "", runs.Done, ""))
	for _, ref := range []string{"02", "03", "04"} {
		f.Add("plan.md", "Clear")
		f.send()
		must(f.runs.Progress(f.ctx, f.pull().Lease, ref))
		must(f.runs.Finish(f.ctx, "", runs.Done, ""))
	}
	prune := func(want int) {
		t.Helper()
		f.Locked(func(tx *state.Tx) error { _, err := f.runs.Prune(tx, time.Now()); return err })
		if kept, tally := must(f.runs.List()), must(f.runs.Tally()); len(kept) != want || tally != (runs.Tally{Rounds: 4, Applied: 3}) {
			t.Errorf("%d runs are kept, and the tally is %+v", len(kept), tally)
		}
	}
	if prune(1); f.send().Marks != 0 {
		t.Error("the deferred mark was sent again")
	}
	f.Say(deferred, must(store.Reply("That one")))
	prune(0)
	_, err := f.runs.MarkNamed("02")
	f.Fails(err, "no longer kept")
	f.send()
	if run := f.pull(); run.ID != "5" || run.Marks[0].Ref != "05" {
		t.Errorf("the next batch is %s, with %+v", run.ID, run.Marks)
	}
}

func TestALedgerThatCannotBeReadIsLeftAlone(t *testing.T) {
	f := newReview(t)
	f.Add("plan.md", "Why?")
	f.send()
	f.Add("plan.md", "And this?")
	const ledger, tooLarge = ".sidenote/runs.json", 1 << 27 // Unlike a file's mode, its size also stops root.
	whole := f.Read(ledger)
	f.OK(os.Truncate(f.Path(ledger), tooLarge))
	_, err := f.runs.Send(f.ctx, runs.Scope{}, runs.Decision{})
	f.Fails(err, "cannot read the runs")
	f.Locked(func(tx *state.Tx) error { return f.runs.Begin(tx, "other.md") })
	f.OK(os.Truncate(f.Path(ledger), int64(len(whole))))
	if sent := f.send(); sent.Batch != "2" || sent.Marks != 1 {
		t.Errorf("once it can be read again, Send gives %+v", sent)
	}
}

func TestOnlySendGivesBackAThreadThatLeftItsBatch(t *testing.T) {
	for name, records := range map[string]func(store.Thread) []queue.Record{
		"resolved": func(t store.Thread) []queue.Record {
			return append(t.Resolution(), queue.Record{Kind: queue.KindReopen})
		},
		"deleted": func(t store.Thread) []queue.Record { return []queue.Record{t.Tombstone(), t.Restoration()} },
		"handed over": func(store.Thread) []queue.Record {
			return []queue.Record{{Kind: queue.KindRoute, For: queue.Human}, {Kind: queue.KindRoute, For: queue.Agent}}
		},
	} {
		f := newReview(t)
		key := f.Add("plan.md", "budget")
		f.send()
		for _, record := range records(must(f.Live(key))) {
			f.Say(key, record)
		}
		if status := must(f.runs.Status()); len(status.Waiting) != 0 || len(status.Unsent) != 1 {
			t.Errorf("%s and brought back: %+v", name, status)
		}
		if f.send(); f.pull().Count(runs.MarkPending) != 1 {
			t.Errorf("%s: the next Send did not take it", name)
		}
	}
}

func TestAFailureShowsUntilItsCommentsAreSentAgain(t *testing.T) {
	f := newReview(t)
	f.Add("plan.md", "budget")
	f.send()
	f.Add("plan.md", "spring")
	f.send()
	f.pull()
	must(f.runs.Finish(f.ctx, "", runs.Failed, "no disk"))
	f.pull()
	must(f.runs.Progress(f.ctx, "", "02"))
	must(f.runs.Finish(f.ctx, "", runs.Done, ""))
	if failed := must(f.runs.Status()).Failed; failed == nil || failed.Reason != "no disk" {
		t.Errorf("after the next run: %+v", failed)
	}
	if f.send(); must(f.runs.Status()).Failed != nil {
		t.Error("it still shows after a Send")
	}
}

func TestCountsFollowTheThreads(t *testing.T) {
	f := newReview(t)
	done, asked := f.Add("plan.md", "spring"), f.Add("plan.md", "budget")
	expect := func(when string, applied, deferred int) {
		t.Helper()
		if a, d := must(f.runs.Tally()).Applied, len(must(f.runs.Status()).Deferred); a != applied || d != deferred {
			t.Errorf("%s: %d applied and %d deferred, want %d and %d", when, a, d, applied, deferred)
		}
	}
	f.send()
	f.pull()
	must(f.runs.Progress(f.ctx, "", done.ID))
	must(f.runs.Defer(f.ctx, "", asked.ID, "Which one?"))
	must(f.runs.Finish(f.ctx, "", runs.Done, ""))
	expect("after a round", 1, 1)
	f.Say(done, queue.Record{Kind: queue.KindReopen})
	f.Say(asked, must(store.Reply("This one")))
	expect("reopened and answered", 0, 0)
	if sent := must(f.runs.Send(f.ctx, runs.Scope{Except: []store.Key{asked}}, runs.Decision{})); sent.Marks != 1 {
		t.Errorf("with one kept back: %+v", sent)
	}
	f.pull()
	must(f.runs.Progress(f.ctx, "", done.ID))
	expect("applied again", 1, 0)
}

func TestAWaiterDoubtsAFolderOfAnnouncementsThatWasJustEmptied(t *testing.T) {
	f := newReview(t)
	defer f.Watcher.Close()
	f.OK(os.MkdirAll(f.State.Path(state.Live), 0o755))
	soon := time.Now().Add(time.Hour) // So it counts as just changed, however slow the test is.
	f.OK(os.Chtimes(f.State.Path(state.Live), soon, soon))
	ctx, cancel := context.WithTimeout(f.ctx, 100*time.Millisecond)
	defer cancel()
	if status := must(f.runs.Wait(ctx)); ctx.Err() == nil {
		t.Errorf("it gave up at once, with the gate %s", status.Gate)
	}
}
