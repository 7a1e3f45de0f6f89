package edits_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/store/storetest"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/threads"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A desk is a folder with no editor, in which anyone may apply anything.
type desk struct {
	storetest.Store
	*edits.Edits
	// checkSaved stands for another process's editor.
	checkSaved func(file string) error
}

func newDesk(t *testing.T) *desk {
	d := &desk{Store: storetest.Open(fixture.NewFolder(t)), checkSaved: func(string) error { return nil }}
	files := text.New(text.Deps{
		Paths: fixture.Must(tree.At(d.Dir)), FS: d.FS(), Watcher: d.Watcher, Now: d.Clock.Now,
		Snapshot: d.State.Snapshot, Recheck: func(string, time.Duration) {}, Buffered: func(string, bool) {},
	})
	d.Edits = edits.New(edits.Deps{
		FS: d.FS(), State: d.State, Store: d.Store.Store, Text: files, Events: &event.Hub{}, Now: d.Clock.Now,
		Editor: func() edits.Editor { return nil },
		Read: func(file string, which text.Choice, _ store.Look) (*view.View, error) {
			v := view.View{File: file, Doc: fixture.Must(files.Read(file, which)).Doc, Resolver: anchor.NewResolver(nil)}
			return view.New(v, fixture.Must(d.On(file)).Threads()), nil
		},
		CheckSaved: func(files ...string) error { return d.checkSaved(files[0]) },
		May: func(queue.Author, threads.Act) threads.Check {
			return func(store.Key, *queue.Thread) error { return nil }
		},
		MayReach: func(queue.Party, string) error { return nil },
		Witness:  func(*state.Tx, ...runs.Edit) error { return nil },
	})
	return d
}

// suggest writes the plan to a file, and has Ada suggest autumn for spring.
func (d *desk) suggest(file string) store.Key {
	d.Put(file, fixture.Plan)
	start := strings.Index(fixture.Plan, "spring")
	doc := fixture.Must(document.Parse(document.Markdown, fixture.Plan))
	c := storetest.Comment(file, "")
	c.Type, c.Before, c.After = queue.Text, new("spring"), new("autumn")
	c.Anchor = fixture.Must(json.Marshal(fixture.Must(anchor.Describe(doc, document.Range{Start: start, End: start + len("spring")}))))
	d.Locked(func(tx *state.Tx) error { return d.Start(tx, fixture.Ada, c) })
	return store.Key{File: file, ID: c.ID}
}

func (d *desk) stands(key store.Key, season string, resolved bool) {
	d.T.Helper()
	if got := d.Read(key.File); got != strings.Replace(fixture.Plan, "spring", season, 1) {
		d.T.Errorf("%s should say %s:\n%s", key.File, season, got)
	}
	if got := fixture.Must(d.Live(key)).Resolved; got != resolved {
		d.T.Errorf("the thread on %s: resolved is %v", key.File, got)
	}
}

func TestADryRunShowsWhatAcceptDoesAndUndoTakesBack(t *testing.T) {
	d, ctx := newDesk(t), t.Context()
	key := d.suggest("plan.md")
	if diff := fixture.Must(d.DryRun(fixture.Ada, key)).Diff; !strings.Contains(diff, "+We ship in autumn, with luck.") {
		t.Errorf("the diff is %q", diff)
	}
	d.stands(key, "spring", false)
	d.Fails(fixture.Must(d.Accept(ctx, fixture.Ada, edits.Shown{Key: key, Revision: document.Revision("older")})).Err(), "changed since it was shown")
	d.stands(key, "spring", false)
	d.OK(fixture.Must(d.Accept(ctx, fixture.Ada, edits.Shown{Key: key, Revision: document.Revision(fixture.Plan)})).Err())
	d.stands(key, "autumn", true)
	d.OK(d.Undo(ctx, fixture.Ada, key))
	d.stands(key, "spring", false)
}

func TestAFileThatCannotBeWrittenPutsTheOthersBack(t *testing.T) {
	d := newDesk(t)
	first, second := d.suggest("a.md"), d.suggest("b.md")
	d.checkSaved = func(file string) error {
		if file == "b.md" && strings.Contains(d.Read("a.md"), "autumn") {
			return errors.New("someone has just typed in b.md")
		}
		return nil
	}
	d.Fails(fixture.Must(d.Apply(t.Context(), fixture.Ada, first, second)).Err(), "just typed")
	d.stands(first, "spring", false)
	d.stands(second, "spring", false)
}

func TestManyFilesAreEditedAFewAtATime(t *testing.T) {
	d := newDesk(t)
	var keys []store.Key
	for n := range 30 {
		keys = append(keys, d.suggest(fmt.Sprintf("%02d.md", n)))
	}
	var resolvedMeanwhile bool
	d.checkSaved = func(file string) error {
		if file == "29.md" {
			resolvedMeanwhile = resolvedMeanwhile || fixture.Must(d.Live(keys[0])).Resolved
		}
		return nil
	}
	if outcome := fixture.Must(d.Apply(t.Context(), fixture.Ada, keys...)); len(outcome.Applied) != len(keys) || !resolvedMeanwhile {
		t.Errorf("applied %d; the first was done before the last was begun: %v", len(outcome.Applied), resolvedMeanwhile)
	}
	for _, key := range keys {
		d.stands(key, "autumn", true)
	}
}
