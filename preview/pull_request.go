package preview

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/sidenote-lsp/sidenote/internal/github"
	"github.com/sidenote-lsp/sidenote/queue"
)

const usePullRequest = "use its pull request"

// routePullRequest adds the requests of web/toolbar/pull-request.js. They spend the owner's token, so a guest makes none.
func (s *Server) routePullRequest(mux *http.ServeMux) {
	mux.HandleFunc("POST /api/pr/about", handle(s, ownerOnly(usePullRequest, func(call, struct{}) (any, error) { return s.aboutPullRequest() })))
	mux.HandleFunc("POST /api/pr/hand", handle(s, ownerOnly(usePullRequest, s.handImported)))
	mux.HandleFunc("POST /api/pr/pull", onPullRequest(s, func(c call, pull *github.PullRequest, _ struct{}) (any, error) {
		pulled, err := pull.Pull(c.ctx)
		if err != nil {
			return nil, err
		}
		s.pulled.Store(&pulled)
		return s.aboutPullRequest()
	}))
	mux.HandleFunc("POST /api/pr/preview", onPullRequest(s, func(c call, pull *github.PullRequest, wishes github.Wishes) (any, error) {
		draft, err := pull.Preview(c.ctx, wishes)
		if err != nil {
			return nil, err
		}
		items := make([]map[string]string, len(draft.Items))
		for i, item := range draft.Items {
			items[i] = map[string]string{"kind": item.Kind, "where": item.Where, "html": proseHTML(item.Text)}
		}
		return struct {
			*github.Draft
			Items []map[string]string `json:"items"`
		}{draft, items}, nil
	}))
	mux.HandleFunc("POST /api/pr/push", onPullRequest(s, func(c call, pull *github.PullRequest, wishes github.Wishes) (any, error) {
		if wishes.Shown == "" {
			return nil, errors.New("the request does not say what was shown")
		}
		return pull.Push(c.ctx, wishes)
	}))
}

// onPullRequest handles a request about the pull request that the review was opened on, or else the branch's.
func onPullRequest[Request any](s *Server, do func(call, *github.PullRequest, Request) (any, error)) http.HandlerFunc {
	return handle(s, ownerOnly(usePullRequest, func(c call, r Request) (any, error) {
		number := 0
		if s.options.Pulled != nil {
			number = s.options.Pulled.Number
		}
		pull, err := github.Find(c.ctx, s.workspace, number, func(string) {})
		if err != nil {
			return nil, err
		}
		return do(c, pull, r)
	}))
}

// aboutPullRequest says what the last pull found. It makes no request.
func (s *Server) aboutPullRequest() (any, error) {
	type summary struct {
		github.Summary
		HTML string `json:"html"`
	}
	var about struct {
		*github.Pulled
		Said     string    `json:"said"`
		Reviews  []summary `json:"reviews,omitempty"`
		Withheld int       `json:"withheld"`
	}
	if about.Pulled = cmp.Or(s.pulled.Load(), s.options.Pulled); about.Pulled != nil {
		about.Said = about.String()
		for _, r := range about.Pulled.Reviews {
			about.Reviews = append(about.Reviews, summary{r, proseHTML(r.Message)})
		}
	}
	keys, err := github.Withheld(s.workspace)
	about.Withheld = len(keys)
	return about, err
}

func (s *Server) handImported(c call, _ struct{}) (any, error) {
	keys, err := github.Withheld(s.workspace)
	if err == nil {
		err = s.workspace.Threads.HandAllTo(c.ctx, c.by.Author, keys, queue.Agent)
	}
	if err != nil {
		return nil, err
	}
	return s.aboutPullRequest()
}

// audience is whom a new comment is for, unless its author chooses. On somebody else's pull request that is its author.
func (s *Server) audience() queue.Party {
	if s.options.Pulled != nil && !s.options.Pulled.IsOwn {
		return queue.Human
	}
	return queue.Agent
}
