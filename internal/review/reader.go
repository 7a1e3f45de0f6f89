package review

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Reader reads a workspace as one party. For the agent, a hidden or ignored file that no person has opened for review
// has no text: its view has a Problem that says so. Nor does the agent see an imported thread until it is handed over.
type Reader struct {
	w     *Workspace
	party queue.Party
	look  func() store.Look
}

// As returns a party's way to read the workspace. All that is printed for the agent goes through it.
func (w *Workspace) As(party queue.Party) Reader { return Reader{w, party, w.Store.Look} }

// AtOnce returns a reader that looks at the queues only once, for a job that asks about many files in turn.
func (r Reader) AtOnce() Reader {
	r.look = sync.OnceValue(r.look)
	return r
}

// OnlyOpen returns a reader whose views lack the resolved threads, so that a file's past costs nothing.
func (r Reader) OnlyOpen() Reader {
	look := r.look
	r.look = func() store.Look { return look().OnlyOpen() }
	return r
}

// Stored returns what a file's queues hold, without reading the file.
func (r Reader) Stored(file string) (store.Contents, error) { return r.look().On(file) }

// BufferView returns a file as the editor shows it, for a person. That can be stale after an agent's write. Doc starts with
// the file's byte order mark, which editors drop. For a file that is not open it is View.
func (r Reader) BufferView(file string) (*view.View, error) {
	return r.w.viewWith(file, text.InBuffer, r.look())
}

// View is [Workspace.View].
func (r Reader) View(file string) (*view.View, error) {
	v, err := r.withEveryThread(file)
	isWithheld := func(t view.Thread) bool { return t.IsWithheld() }
	if v != nil && r.party == queue.Agent && slices.ContainsFunc(v.Threads, isWithheld) {
		v = new(*v)
		v.Threads = slices.DeleteFunc(slices.Clone(v.Threads), isWithheld)
	}
	return v, err
}

func (r Reader) withEveryThread(file string) (*view.View, error) {
	refusal := r.w.Reach.Check(r.party, file)
	if refusal == nil {
		return r.w.viewWith(file, text.UnlessUnsaved, r.look())
	}
	stored, err := r.Stored(file)
	empty, _ := document.Parse(document.FormatOf(file), "") // An empty text cannot fail to parse.
	return view.New(view.View{File: file, Doc: empty, Problem: refusal, Resolver: anchor.NewResolver(nil)}, stored.Threads()), err
}

// Views returns the view of each of some files, in their order. One that cannot be read has nil.
func (r Reader) Views(files []string) ([]*view.View, error) {
	if r.party == queue.Agent {
		r.w.Git.Now().Ignored(files...) // One call, whose answers git's checkout remembers.
	}
	views, errs := make([]*view.View, len(files)), make([]error, len(files))
	r = r.AtOnce()
	r.look().Prepare(files...)
	parallel.Each(len(files), func(i int) { views[i], errs[i] = r.View(files[i]) })
	return views, cmp.Or(errs...)
}

// Thread is [Workspace.Thread].
func (r Reader) Thread(key store.Key) (*view.View, view.Thread, error) {
	return view.Placed(r.w.Store, key, r.View)
}

// Find turns a place into a target in the file's current text.
func (r Reader) Find(file string, where view.Where) (view.Target, error) {
	if err := r.May(file); err != nil {
		return view.Target{}, err
	}
	r.w.aboutToRead(file)
	v, err := r.w.views.Bare(file, r.look())
	if err != nil {
		return view.Target{}, err
	}
	return v.Find(where)
}

// FindOld is Find in the text that a change's base has. base is a revision, or "" for the default branch. A renamed file
// may be named as it is or as it was: the target is on its new name.
func (r Reader) FindOld(file, base string, where view.Where) (view.Target, error) {
	old, err := r.w.Changes.Old(base, file)
	if refusal := cmp.Or(r.w.Reach.Check(r.party, file), r.w.Reach.Check(r.party, old.Name), r.w.Reach.Check(r.party, old.OldName)); refusal != nil {
		return view.Target{}, refusal
	}
	if err != nil && old.Name != "" && where.Whole { // A picture, say.
		old.Doc, err = r.w.Text.Syntax(old.Name).Parse("")
	}
	if err != nil {
		return view.Target{}, err
	}
	target, err := (&view.View{File: old.Name, Doc: old.Doc, Charset: old.Charset}).Find(where)
	target.Old = queue.Old{Side: queue.SideOld, Base: old.Commit, OldFile: old.OldName}
	return target, err
}

// May says why the party may not read a file's text, or returns nil.
func (r Reader) May(file string) error { return r.w.Reach.Check(r.party, file) }
