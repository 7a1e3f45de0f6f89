package lsp

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A workspace is a review workspace with what the editor has open in it and has been told about it.
type workspace struct {
	*review.Workspace
	server *server
	cancel context.CancelFunc
	closed chan struct{}
	work   chan struct{} // wakes follow

	// Guarded by server.mu.
	buffers map[string][]*buffer // by file; the last is the one that the review sees
	edited  map[string]bool      // files whose last edit the review has not heard of
	dirty   map[string]bool      // files whose diagnostics are out of date
	cursor  *cursor              // not yet passed on to the preview
	preview Preview

	// Used only by follow.
	published map[string]publication
	news      news
}

// workspaceAt returns the workspace with the given root, opening it if need be. s.mu is held.
func (s *server) workspaceAt(root string) (*workspace, error) {
	if w := s.workspaces[root]; w != nil {
		return w, nil
	}
	if s.workspaces == nil {
		return nil, errors.New("the server has shut down")
	}
	opened, err := review.Open(root)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(s.lifetime)
	w := &workspace{
		Workspace: opened,
		server:    s,
		cancel:    cancel,
		closed:    make(chan struct{}),
		work:      make(chan struct{}, 1),
		buffers:   map[string][]*buffer{},
		edited:    map[string]bool{},
		dirty:     map[string]bool{},
		published: map[string]publication{},
		news:      news{told: map[string]bool{}},
	}
	if s.settings.Plugin {
		w.SetEditor(pluginEditor{editor{w}})
	} else {
		w.SetEditor(editor{w})
	}
	changes := w.Events.Subscribe()
	w.Watch()
	s.workspaces[root] = w
	s.background.Go(func() {
		defer w.close()
		defer changes.Close()
		w.follow(ctx, changes)
	})
	return w, nil
}

// search marks every file that has comments. It may take long in a large repository.
func (w *workspace) search() {
	w.try("searching for comments", func() error {
		files, err := w.Store.Files()
		w.server.mu.Lock()
		defer w.server.mu.Unlock()
		w.touch(files...)
		for _, dir := range w.Tree.Nested() { // A submodule, or a worktree, is a workspace of its own.
			if nested, err := w.server.workspaceAt(w.Abs(dir)); err == nil {
				w.server.background.Go(nested.search)
			}
		}
		return err
	})
}

// touch has the files' diagnostics published again. server.mu is held.
func (w *workspace) touch(files ...string) {
	for _, file := range files {
		w.dirty[file] = true
	}
	wake(w.work)
}

// follow keeps the editor and the preview up to date until ctx ends.
func (w *workspace) follow(ctx context.Context, changes *event.Subscription) {
	w.try("reading runs", func() error { return w.noteRun(false) })
	for {
		select {
		case <-ctx.Done():
			return
		case <-changes.Ready():
		case <-w.work:
		}
		change := changes.Take()
		files, cursor := w.takeWork(change.Files)
		reader := w.As(queue.Human).AtOnce() // A change to the queues meanwhile starts another turn of this loop.
		for _, file := range files {
			w.try(file, func() error { return w.publish(reader, file) })
		}
		if cursor != nil {
			w.try("following the cursor", func() error { return w.focus(*cursor) })
		}
		if change.Runs {
			w.try("reading runs", func() error { return w.noteRun(true) })
		}
		w.tellMentions()
	}
}

func (w *workspace) takeWork(changed []string) (files []string, c *cursor) {
	w.server.mu.Lock()
	defer w.server.mu.Unlock()
	for _, file := range changed {
		w.dirty[file] = true
	}
	files = slices.Sorted(maps.Keys(w.dirty))
	clear(w.dirty)
	if w.preview != nil {
		c, w.cursor = w.cursor, nil
	}
	return files, c
}

// try runs a step that has no request to answer, and logs its failure.
func (w *workspace) try(what string, step func() error) {
	if err := w.server.guard(step); err != nil && w.server.lifetime.Err() == nil {
		w.server.log.Printf("%s: %v", what, err)
	}
}

func (w *workspace) close() {
	defer close(w.closed)
	w.server.mu.Lock()
	preview := w.preview
	ending := w.server.workspaces == nil
	w.server.mu.Unlock()
	if !ending {
		for file := range w.published {
			w.try(file, func() error { return w.send(file, nil, "") })
		}
	}
	if preview != nil {
		w.try("stopping the preview", preview.Close)
	}
	w.try("closing the workspace", w.Close)
}
