package review

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/sidenote-lsp/sidenote/queue"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var ada = queue.Author{Name: "Ada", Email: "ada@example.com", Kind: queue.Human}

const sample = "# Plan\n\nWe ship in spring, with luck.\n\nThe budget is small.\n\nNobody owns the launch.\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A fixture is one process's workspace in a test.
type fixture struct {
	*Workspace
	t testing.TB
}

func newFixture(t testing.TB) fixture {
	f := fixture{&Workspace{root: t.TempDir()}, t}.another()
	f.put("plan.md", sample)
	return f
}

// another opens the same folder as a second process would.
func (f fixture) another() fixture {
	w := must(Open(f.root))
	f.t.Cleanup(func() { f.ok(w.Close()) })
	return fixture{w, f.t}
}

func (f fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) put(file, text string) {
	f.t.Helper()
	f.ok(os.MkdirAll(filepath.Dir(f.Abs(file)), 0o755))
	f.ok(os.WriteFile(f.Abs(file), []byte(text), 0o644))
}

func (f fixture) get(file string) string { return string(must(os.ReadFile(f.Abs(file)))) }

func (f fixture) comment(file, quote string) string {
	return must(f.Add(ada, Draft{Target: must(f.Find(file, Where{Quote: &quote})), Comment: "about " + quote}))[0]
}

func (f fixture) suggest(quote, after string) string {
	return must(f.Add(ada, Draft{Target: must(f.Find("plan.md", Where{Quote: &quote})), Type: queue.Text, After: after}))[0]
}

func (f fixture) thread(id string) Thread {
	f.t.Helper()
	_, t, err := f.Thread(id)
	f.ok(err)
	return t
}

func (f fixture) pull() (run Run) {
	f.t.Helper()
	f.ok(f.Pull(false, func(r Run) error { run = r; return nil }))
	return run
}

// await takes changes until one satisfies the condition.
func (f fixture) await(sub *Subscription, what string, condition func(Change) bool) {
	f.t.Helper()
	for deadline := time.After(30 * time.Second); ; {
		select {
		case <-sub.Ready():
			if condition(sub.Take()) {
				return
			}
		case <-deadline:
			f.t.Fatalf("never heard that %s", what)
		}
	}
}
