package review_test

import (
	"context"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var ada = fixture.Ada

const (
	sample = fixture.Plan
	bom    = "\ufeff"
)

func must[T any](value T, err error) T { return fixture.Must(value, err) }

// A process is one process's workspace in a test, with a clock that the test sets.
type process struct {
	*review.Workspace
	fixture.Folder
	clock *fixture.Clock
	ctx   context.Context
}

func newProcess(t testing.TB) process {
	f := process{Folder: fixture.NewFolder(t), clock: &fixture.Clock{}, ctx: t.Context()}.another()
	f.Put("plan.md", sample)
	return f
}

// another opens the same folder as a second process would.
func (f process) another() process {
	f.Workspace = must(review.OpenWithClock(f.Dir, f.clock.Now))
	f.T.Cleanup(func() { f.OK(f.Close()) })
	return f
}

func (f process) add(file string, where view.Where, draft review.Draft) store.Key {
	draft.Target = must(f.As(queue.Human).Find(file, where))
	return store.Key{File: file, ID: must(f.Add(f.ctx, ada, draft))[0]}
}

func (f process) comment(file, quote string) store.Key {
	return f.add(file, view.Where{Quote: &quote}, review.Draft{Comment: "about " + quote})
}

func (f process) suggest(quote, after string) store.Key {
	return f.add("plan.md", view.Where{Quote: &quote}, review.Draft{Type: queue.Text, After: after})
}

// thread places a thread, on whichever file it is now.
func (f process) thread(key store.Key) view.Thread {
	f.T.Helper()
	now, _ := f.Store.Follow(key)
	if now.Thread != nil {
		key = now.Key()
	}
	_, t, err := f.Thread(key)
	f.OK(err)
	return t
}

func (f process) send() { must(f.Runs.Send(f.ctx, runs.Scope{}, runs.Decision{})) }

func (f process) pull() (run runs.Run) {
	f.T.Helper()
	f.OK(f.Runs.Pull(f.ctx, false, func(r runs.Run, _ time.Time) error { run = r; return nil }, func() error { return nil }))
	return run
}

// await takes changes until one satisfies the condition.
func (f process) await(sub *event.Subscription, what string, condition func(event.Change) bool) {
	f.T.Helper()
	for deadline := time.After(30 * time.Second); ; {
		select {
		case <-sub.Ready():
			if condition(sub.Take()) {
				return
			}
		case <-deadline:
			f.T.Fatalf("never heard that %s", what)
		}
	}
}
