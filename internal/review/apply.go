package review

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An Outcome says what became of each thread that was to be applied.
type Outcome struct {
	Applied []string  `json:"applied"`
	Refused []Refusal `json:"refused"`
	Diff    string    `json:"diff,omitempty"` // of a dry run
}

// Err returns the refusals as an error, a line each, or nil.
func (o Outcome) Err() (err error) {
	for _, refusal := range o.Refused {
		err = errors.Join(err, fmt.Errorf("%s not applied: %s", refusal.ID, refusal.Reason))
	}
	return err
}

// Apply carries out suggestions and proposals on disk, and resolves them.
func (w *Workspace) Apply(by queue.Author, ids ...string) (Outcome, error) {
	return w.applyEach(ids, func(file string, ids []string) (*plan, error) { return w.applyOnDisk(by, file, ids) })
}

// DryRun returns what Apply would do, with a unified diff, and writes nothing.
func (w *Workspace) DryRun(by queue.Author, ids ...string) (Outcome, error) {
	diff := ""
	outcome, err := w.applyEach(ids, func(file string, ids []string) (*plan, error) {
		v, err := w.view(file, onDisk)
		if err != nil {
			return nil, err
		}
		p := v.plan(by, ids)
		diff += udiff.Unified("a/"+file, "b/"+file, v.Doc.Source(), p.result)
		return p, nil
	})
	outcome.Diff = diff
	return outcome, err
}

// Accept is Apply for a person who may have the file open: it then goes through the editor, and
// the threads are resolved when the result is saved.
func (w *Workspace) Accept(ctx context.Context, by queue.Author, ids ...string) (Outcome, error) {
	return w.applyEach(ids, func(file string, ids []string) (*plan, error) {
		s, err := w.source(file)
		if err != nil {
			return nil, err
		}
		s.mu.Lock()
		isOpen := s.buffer != nil
		s.mu.Unlock()
		if editor := w.Editor(); editor != nil && isOpen {
			return w.applyInBuffer(ctx, editor, by, s, ids)
		}
		return w.applyOnDisk(by, file, ids)
	})
}

// WithEdits returns the ids of the open threads that have a suggestion or a proposal.
func (w *Workspace) WithEdits() ([]string, error) {
	all, err := w.allStored()
	var ids []string
	for _, t := range all {
		if !t.Resolved && (Thread{Thread: *t.Thread}).HasEdit() {
			ids = append(ids, t.ID)
		}
	}
	return ids, err
}

// applyEach groups threads by file. A file that fails refuses its own threads, and no others.
func (w *Workspace) applyEach(ids []string, apply func(file string, ids []string) (*plan, error)) (Outcome, error) {
	outcome := Outcome{Applied: []string{}, Refused: []Refusal{}}
	byFile := map[string][]string{}
	for _, id := range ids {
		t, err := w.findLive(id)
		if err != nil {
			return outcome, err
		}
		if t.file() == "" {
			outcome.Refused = append(outcome.Refused, Refusal{t.ID, "the comment has no source address"})
		} else if !slices.Contains(byFile[t.file()], t.ID) {
			byFile[t.file()] = append(byFile[t.file()], t.ID)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		p, err := apply(file, byFile[file])
		if err != nil {
			for _, id := range byFile[file] {
				outcome.Refused = append(outcome.Refused, Refusal{id, err.Error()})
			}
			continue
		}
		for _, t := range p.threads {
			outcome.Applied = append(outcome.Applied, t.ID)
		}
		outcome.Refused = append(outcome.Refused, p.refused...)
	}
	return outcome, nil
}

func (w *Workspace) applyOnDisk(by queue.Author, file string, ids []string) (*plan, error) {
	v, err := w.view(file, onDisk)
	if err != nil {
		return nil, err
	}
	p := v.plan(by, ids) // The slow part, so it is done before the lock is taken.
	if len(p.threads) == 0 {
		return p, nil
	}
	return p, w.state.Locked(func() error {
		if err := w.checkSaved(file); err != nil {
			return err
		}
		if now, err := w.view(file, onDisk); err != nil {
			return err
		} else if now != v {
			v = now
			*p = *v.plan(by, ids)
		}
		if before := v.Doc.Source(); p.result != before {
			if err := w.write(file, before, p.result); err != nil {
				return err
			}
			_ = w.witness(by.Kind, file, before, p.result) // It affects only whose edit this is said to be.
		}
		if err := w.resolveAll(by, p.threads); err != nil {
			return fmt.Errorf("the edit was made, but the thread stays open: %w", err)
		}
		return nil
	})
}

// write replaces a file that still has the text before. It keeps the file's mode, and any link to it.
func (w *Workspace) write(file, before, after string) error {
	target, err := w.target(file)
	if err != nil {
		return err
	}
	info, err := disk.Regular(w.fs, target)
	if err != nil {
		return err
	}
	return disk.Replace(w.fs, target, after, info.Mode().Perm(), func() error {
		now, err := disk.Read(w.fs, target, document.MaxSize)
		if err == nil && string(now) != before {
			return fmt.Errorf("%s changed while the edit was being made; try again", file)
		}
		return err
	})
}

// resolveAll resolves threads whose body is still the one that was applied. The caller holds the lock.
func (w *Workspace) resolveAll(by queue.Author, threads []Thread) error {
	records := map[string][]queue.Record{}
	for _, applied := range threads {
		t, ok := w.lookup(homeOf(applied.File, applied.Page), applied.ID)
		if ok && !t.Deleted && !t.Resolved && t.Updated.Equal(applied.Updated) {
			records[t.home] = append(records[t.home], w.sign(by, t, resolution(t)...)...)
		}
	}
	return w.commit(records)
}

func (w *Workspace) applyInBuffer(ctx context.Context, editor Editor, by queue.Author, s *source, ids []string) (*plan, error) {
	v, err := w.BufferView(s.file)
	if err != nil {
		return nil, err
	}
	p := v.plan(by, ids)
	// They are marked first, since the editor reports the change before it answers.
	applications := v.applications(by, p)
	s.mu.Lock()
	maps.Copy(s.applied, applications)
	s.mu.Unlock()
	if len(p.edits) > 0 {
		if err = editor.ApplyEdits(ctx, v, p.edits); err != nil {
			s.mu.Lock()
			for id := range applications {
				if delete(s.applied, id); v.applied[id] != nil {
					s.applied[id] = v.applied[id]
				}
			}
			s.mu.Unlock()
		}
	}
	w.resolveSaved(s.file)
	w.publish(Change{Files: []string{s.file}})
	return p, err
}

// resolveSaved resolves the threads that this process applied in a buffer, once the disk has the
// result. One that cannot be resolved now stays marked, and is tried again at the next save.
func (w *Workspace) resolveSaved(file string) {
	s, err := w.source(file)
	if err != nil {
		return
	}
	s.mu.Lock()
	applied := maps.Clone(s.applied)
	s.mu.Unlock()
	if len(applied) == 0 {
		return
	}
	v, err := w.view(file, onDisk)
	if err != nil {
		return
	}
	for id, a := range applied {
		t, ok := v.Thread(id)
		if ok && !t.Resolved && (!a.standsIn(v, t) || w.state.Locked(func() error { return w.resolveAll(a.by, []Thread{t}) }) != nil) {
			continue
		}
		s.mu.Lock()
		delete(s.applied, id)
		s.mu.Unlock()
	}
}
