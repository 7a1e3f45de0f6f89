package preview

import (
	"cmp"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// unsent returns the threads that a Send would take, in the batch's order, and how many more the visitor may not read.
func (s *Server) unsent(c call, _ struct{}) (any, error) {
	status, err := s.workspace.Runs.Status()
	if err != nil {
		return nil, err
	}
	listed := []listedThread{}
	for _, key := range status.Unsent {
		if v, t, err := s.workspace.Thread(key); err == nil && (t.OnApp() && s.app != nil || s.mayList(c.by, key.File)) {
			listed = append(listed, s.listThread(v, &t))
		}
	}
	slices.SortStableFunc(listed, func(a, b listedThread) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Place.Line-b.Place.Line, a.Thread.Created.Compare(b.Thread.Created))
	})
	return map[string]any{"threads": listed, "others": len(status.Unsent) - len(listed)}, nil
}

type sendRequest struct {
	Except []store.Key
	// Save has the editor save the files whose unsaved text is in the way.
	Save bool
}

// send answers with the number of marks or, if the visitor's editor could save what is in the way, with those files.
func (s *Server) send(c call, r sendRequest) (any, error) {
	var unsaved []string
	editor, canSave := s.editorOf(c.by).(review.SavingEditor)
	if canSave {
		unsaved = s.unsavedInEditor(r.Except)
	}
	if len(unsaved) > 0 && !r.Save {
		return map[string]any{"unsaved": unsaved}, nil
	}
	for _, file := range unsaved {
		if err := editor.Save(c.ctx, file); err != nil {
			return nil, err
		}
	}
	sent, err := s.workspace.Runs.Send(c.ctx, runs.Scope{Except: r.Except})
	return map[string]int{"marks": sent.Marks}, err
}

// unsavedInEditor returns the files that have comments to send, and unsaved text in this process's editor.
func (s *Server) unsavedInEditor(except []store.Key) (files []string) {
	status, _ := s.workspace.Runs.Status() // Send says what is wrong.
	for _, key := range status.Unsent {
		if slices.Contains(except, key) || slices.Contains(files, key.File) || !s.workspace.Text.IsOpen(key.File) {
			continue
		}
		if v, err := s.workspace.View(key.File); err == nil && v.Unsaved {
			files = append(files, key.File)
		}
	}
	return files
}
