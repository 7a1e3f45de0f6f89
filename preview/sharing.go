package preview

import "github.com/sidenote-lsp/sidenote/internal/review/store"

// sharingPush says whether the page's file is shared, and how many of its threads are private all the same.
type sharingPush struct {
	Type    string `json:"type"`
	Shared  bool   `json:"shared"`
	Private int    `json:"private"`
}

func (s *Server) sharingOf(file string) sharingPush {
	push := sharingPush{Type: "sharing"}
	on, _ := s.workspace.Store.On(file) // The view reports a queue that cannot be read.
	on.Each(func(t store.Thread) {
		if t.IsListed() && !t.Shared && !t.OnApp() {
			push.Private++
		}
	})
	push.Shared = s.workspace.Store.IsShared(on)
	return push
}

// aboutSharing says what sharing the page's file would mean, or why it cannot be done.
func (s *Server) aboutSharing(c call, _ struct{}) (any, error) {
	if err := s.workspace.Sharing.Check(c.file); err != nil {
		return map[string]any{"notice": []string{err.Error() + "."}, "refused": true}, nil
	}
	return map[string]any{"notice": s.workspace.Sharing.Notice(c.file), "refused": c.by.guest}, nil
}

func (s *Server) share(c call, _ struct{}) (any, error) {
	return s.workspace.Sharing.Share(c.ctx, c.by.Author, c.file)
}
