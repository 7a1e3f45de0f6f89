package preview

import (
	"cmp"
	"slices"
	"strings"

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
	listed, unsent := []listedThread{}, status.UnsentFrom(s.sendScope(c.file))
	for _, key := range unsent {
		if v, t, err := s.workspace.Thread(key); err == nil && (t.OnApp() && s.app != nil || s.mayList(c.by, key.File)) {
			listed = append(listed, s.listThread(v, &t))
		}
	}
	slices.SortStableFunc(listed, func(a, b listedThread) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Place.Line-b.Place.Line, a.Thread.Created.Compare(b.Thread.Created))
	})
	return map[string]any{"threads": listed, "others": len(unsent) - len(listed)}, nil
}

type sendRequest struct {
	Except  []store.Key
	Message string
	// Save has the editor save the files whose unsaved text is in the way.
	Save bool
}

// send answers with the number of marks or, if the visitor's editor could save what is in the way, with those files.
func (s *Server) send(c call, r sendRequest) (any, error) {
	var unsaved []string
	editor, canSave := s.editorOf(c.by).(review.SavingEditor)
	if canSave {
		unsaved = s.unsavedInEditor(c.file, r.Except)
	}
	if len(unsaved) > 0 && !r.Save {
		return map[string]any{"unsaved": unsaved}, nil
	}
	for _, file := range unsaved {
		if err := editor.Save(c.ctx, file); err != nil {
			return nil, err
		}
	}
	if c.by.guest && strings.TrimSpace(r.Message) != "" { // The agent takes a message for the owner's.
		r.Message = "From the guest " + c.by.Name + ": " + r.Message
	}
	return s.workspace.Runs.Send(c.ctx, runs.Scope{Except: r.Except, From: s.sendScope(c.file)}, runs.Decision{Message: r.Message})
}

// unsavedInEditor returns the files that have comments to send, and unsaved text in this process's editor.
func (s *Server) unsavedInEditor(page string, except []store.Key) (files []string) {
	status, _ := s.workspace.Runs.Status() // Send says what is wrong.
	for _, key := range status.UnsentFrom(s.sendScope(page)) {
		if slices.Contains(except, key) || slices.Contains(files, key.File) || !s.workspace.Text.IsOpen(key.File) {
			continue
		}
		if v, err := s.workspace.View(key.File); err == nil && v.Unsaved {
			files = append(files, key.File)
		}
	}
	return files
}

func (s *Server) cancel(c call, r struct{ ID string }) (any, error) {
	return nil, s.workspace.Runs.CancelBatch(c.ctx, r.ID)
}

func (s *Server) end(c call, _ struct{}) (any, error) {
	return nil, s.workspace.Runs.End(c.ctx)
}

// sendScope returns where a page's Send comes from: see [runs.Scope.From]. The index lists every thread, so it sends them all.
func (s *Server) sendScope(file string) string {
	if file == "" && s.app != nil {
		return "."
	}
	return file
}
