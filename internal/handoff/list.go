package handoff

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Filter chooses threads. The zero Filter chooses every open one.
type Filter struct {
	Paths    []string // files and folders of the workspace
	All      bool     // resolved ones too
	For      queue.Party
	Mentions string // an email address
	// Everywhere lists the threads that are set aside too.
	Everywhere bool
	// By is who reads the list. The agent is not shown the text of a hidden or ignored file.
	By queue.Party
	// WithEdits is for [Listing.WriteDiagnostics]. Whether an edit can be made depends on those that were accepted
	// near it, so the resolved threads are placed too.
	WithEdits bool
}

// A Listing is threads in order of file and position.
type Listing struct {
	Threads  []ThreadJSON `json:"threads"`
	SetAside int          `json:"setAside" jsonschema:"threads of another branch, a discarded commit or a removed worktree"`
	// Warnings names bad queue lines and files that cannot be read.
	Warnings []string `json:"warnings,omitempty"`
}

// List returns the threads that pass a filter. Naming only files spares it a walk of the workspace.
func List(w *review.Workspace, f Filter) (Listing, error) {
	listing := Listing{Threads: []ThreadJSON{}}
	if f.For != "" && f.For != queue.Agent && f.For != queue.Human {
		return listing, errors.New(`a thread is for "agent" or "human"`)
	}
	ever := sync.OnceValues(w.Store.Ever)
	files, err := filesIn(w, f.Paths, ever)
	if err != nil {
		return listing, err
	}
	everything := len(f.Paths) == 0 || slices.Contains(f.Paths, ".")
	aside, err := f.setAside(w, files, everything, ever)
	if err != nil {
		return listing, err
	}
	for file, threads := range aside {
		if listing.SetAside += len(threads); f.Everywhere {
			files = append(files, file)
		}
	}
	reader := w.As(f.By)
	if !f.All && !f.WithEdits {
		reader = reader.OnlyOpen()
	}
	views, err := viewsOn(w, reader, files, everything)
	if err != nil {
		return listing, err
	}
	var chosen []listed
	if f.Everywhere {
		for _, t := range aside[""] {
			chosen = append(chosen, listedAside(view.Alone(t))...)
		}
	}
	if everything {
		listing.Warnings = w.Store.Problems()
	}
	for _, v := range views {
		if v.Problem != nil && len(aside[v.File]) == 0 && slices.Contains(f.Paths, v.File) {
			if keys, _ := w.Store.Keys(v.File); len(keys) == 0 {
				return listing, v.Problem
			}
		}
		before := len(chosen)
		for i := range v.Threads {
			if t := &v.Threads[i]; f.passes(t.Thread) {
				chosen = append(chosen, listed{v, t, false})
			}
		}
		listing.Warnings = append(listing.Warnings, v.Warnings...)
		if v.Problem != nil && slices.ContainsFunc(chosen[before:], func(l listed) bool { return l.thread.IsAdrift() }) {
			listing.Warnings = append(listing.Warnings, "the comments on "+v.File+" are detached: "+explain(v.Problem))
		}
		if f.Everywhere && v.File != "" {
			chosen = append(chosen, listedAside(view.New(*v, aside[v.File]))...)
		}
	}
	listing.Threads = make([]ThreadJSON, len(chosen))
	parallel.Each(len(chosen), func(i int) { listing.Threads[i] = chosen[i].public(w) })
	seen := map[string]bool{}
	listing.Warnings = slices.DeleteFunc(listing.Warnings, func(warning string) bool {
		again := seen[warning]
		seen[warning] = true
		return again
	})
	return listing, nil
}

// setAside returns, by file, the threads that pass the filter but are set aside. files are those that it has named.
func (f Filter) setAside(w *review.Workspace, files []string, everything bool, ever allThreads) (map[string][]*queue.Thread, error) {
	aside, scope := map[string][]*queue.Thread{}, runs.Scope{Files: f.Paths}
	add := func(t store.Thread) {
		if t.Aside && !t.Deleted && f.passes(t.Thread) && scope.HasFile(t.File()) {
			aside[t.File()] = append(aside[t.File()], t.Thread)
		}
	}
	if everything || slices.ContainsFunc(f.Paths, func(path string) bool { return !slices.Contains(files, path) }) {
		all, err := ever()
		for _, t := range all {
			add(t)
		}
		return aside, err
	}
	look := w.Store.Look()
	look.Prepare(files...)
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		on, _ := look.On(file) // Its view says what is wrong.
		on.Each(add)
	}
	return aside, nil
}

// A listed is a thread that has passed the filter.
type listed struct {
	view    *view.View
	thread  *view.Thread
	isAside bool
}

func listedAside(v *view.View) (all []listed) {
	for i := range v.Threads {
		all = append(all, listed{v, &v.Threads[i], true})
	}
	return all
}

func (l listed) public(w *review.Workspace) ThreadJSON {
	public := Public(w, l.view, *l.thread)
	if l.isAside {
		public.SetAside, public.Branch = true, l.thread.Branch
	}
	return public
}

func (f Filter) passes(t *queue.Thread) bool {
	mentioned := func(m queue.Mention) bool { return strings.EqualFold(m.Email, f.Mentions) }
	return (f.All || !t.Resolved) && (f.For == "" || t.For == f.For) && (f.By != queue.Agent || !t.IsWithheld()) &&
		(f.Mentions == "" || slices.ContainsFunc(t.Mentions(), mentioned))
}

// FilesIn expands folders into their files that have threads.
func FilesIn(w *review.Workspace, paths []string) ([]string, error) {
	return filesIn(w, paths, w.Store.Ever)
}

// allThreads is [store.Store.Ever], which walks the workspace.
type allThreads func() ([]store.Thread, error)

func filesIn(w *review.Workspace, paths []string, ever allThreads) ([]string, error) {
	var files, folders []string
	for _, path := range paths {
		if info, err := os.Stat(w.Abs(path)); err == nil && info.IsDir() {
			if folders = append(folders, path); path != "." {
				_ = w.Store.Discover(path) // What cannot be read has no threads to list.
			}
		} else {
			files = append(files, path)
		}
	}
	if len(paths) > 0 && len(folders) == 0 {
		return files, nil
	}
	all, err := ever()
	scope := runs.Scope{Files: folders}
	all = slices.DeleteFunc(slices.Clone(all), func(t store.Thread) bool { return !t.IsListed() })
	return append(files, slices.DeleteFunc(store.FilesOf(all), func(file string) bool { return !scope.HasFile(file) })...), err
}

// viewsOn returns a view of each file, in order. With app, it adds one for each comment on a running
// app that has no source address.
func viewsOn(w *review.Workspace, reader review.Reader, files []string, app bool) ([]*view.View, error) {
	files = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(files))), func(file string) bool { return file == "" })
	views, err := reader.Views(files)
	if err != nil || !app {
		return views, err
	}
	threads, err := w.AppThreads()
	for _, t := range threads {
		if t.File != "" {
			continue
		}
		if v, _, err := w.Thread(t.Key()); err == nil {
			views = append(views, v)
		}
	}
	return views, err
}
