package github

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/github/api"
	"github.com/sidenote-lsp/sidenote/internal/review"
)

// A PullRequest is one as it stood when it was found. It is for one job, in one goroutine.
type PullRequest struct {
	api.PullRequest

	w        *review.Workspace
	git      *git.Checkout
	client   *api.Client
	remotes  []api.Repository
	progress func(string)
	texts    map[[2]string]*document.Document // by commit and file
	bases    map[string]string                // by commit
}

// Find returns the pull request with a number, or for 0 that of the branch. progress hears of each step that takes a while.
func Find(ctx context.Context, w *review.Workspace, number int, progress func(string)) (*PullRequest, error) {
	p := &PullRequest{w: w, git: w.Git.Now(), progress: progress, texts: map[[2]string]*document.Document{}, bases: map[string]string{}}
	if p.git.Dir == "" {
		return nil, errors.New("a pull request needs a git repository; run this in its clone")
	}
	p.remotes = api.Known(p.git.Remotes())
	repository, err := api.Choose(p.remotes, p.git.Setting)
	if err == nil {
		p.client, err = api.Connect(repository)
	}
	if err != nil {
		return nil, err
	}
	p.client.Waiting = func(d time.Duration) {
		progress(fmt.Sprintf("Waiting %s for GitHub's rate limit", d.Round(time.Second)))
	}
	if number == 0 {
		_, _ = fmt.Sscanf(p.upstream(), "refs/pull/%d/head", &number) // As `gh pr checkout` leaves a fork's branch.
	}
	if number == 0 {
		_, _ = fmt.Sscanf(p.git.Branch+"\n", "pr-%d\n", &number)
		if p.git.Branch != localBranch(number) {
			p.PullRequest, err = p.ofBranch(ctx)
			return p, err
		}
	}
	p.PullRequest, err = p.client.PullRequest(ctx, number)
	return p, err
}

// localBranch is the name that Sidenote advises for a fork's branch.
func localBranch(number int) string { return "pr-" + strconv.Itoa(number) }

func (p *PullRequest) upstream() string { return p.git.Setting("branch." + p.git.Branch + ".merge") }

func (p *PullRequest) ofBranch(ctx context.Context) (api.PullRequest, error) {
	name := p.git.Branch
	if name == "" {
		return api.PullRequest{}, errors.New("no branch is checked out, so give the pull request's number")
	}
	if upstream, ok := strings.CutPrefix(p.upstream(), "refs/heads/"); ok && p.git.Setting("push.default") == "upstream" {
		name = upstream
	}
	found, err := p.client.From(ctx, name)
	if err != nil {
		return api.PullRequest{}, err
	}
	for _, isIt := range []func(api.PullRequest) bool{p.hasHad, p.isFromHere} {
		if i := slices.IndexFunc(found, isIt); i >= 0 {
			return found[i], nil
		}
	}
	if len(found) > 0 {
		return api.PullRequest{}, fmt.Errorf("your branch %s has no open pull request in %s; number %d is from a branch of that name in %s's fork, "+
			"so give its number if you mean it", name, p.client, found[0].Number, authorOf(found[0].HeadRepositoryOwner).Name)
	}
	return api.PullRequest{}, fmt.Errorf("the branch %s has no open pull request in %s; open one with `gh pr create`, or give a number. "+
		"If that repository is your fork, set GH_REPO to the one that it was forked from", name, p.client)
}
