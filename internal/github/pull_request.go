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
	"github.com/sidenote-lsp/sidenote/internal/charset"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/github/api"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/queue"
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

// hasHad reports whether the checkout holds a pull request's head, or did until an amend or a rebase.
func (p *PullRequest) hasHad(pull api.PullRequest) bool {
	return p.git.Has(pull.HeadRefOID) && !p.git.Lacks(pull.HeadRefOID)
}

// isFromHere reports whether a pull request's branch is in a repository that this clone knows, and not in a stranger's fork.
func (p *PullRequest) isFromHere(pull api.PullRequest) bool {
	return slices.ContainsFunc(append(p.remotes, p.client.Repository), func(r api.Repository) bool {
		return strings.EqualFold(r.Owner, pull.HeadRepositoryOwner.Login)
	})
}

// CheckCheckout says which command would check the pull request out, or returns nil if it is.
func (p *PullRequest) CheckCheckout() error {
	branch, upstream := p.git.Branch, p.upstream()
	isNamed := branch == p.HeadRefName || upstream == "refs/heads/"+p.HeadRefName && p.HeadRefName != p.BaseRefName
	if branch == localBranch(p.Number) || upstream == p.ref() || isNamed && p.isFromHere(p.PullRequest) ||
		(isNamed || branch == "") && p.hasHad(p.PullRequest) {
		return nil
	}
	command := fmt.Sprintf("git fetch %s %s:%s && git switch %[3]s", p.remote(), p.ref(), localBranch(p.Number))
	if strings.EqualFold(p.HeadRepositoryOwner.Login, p.client.Owner) {
		command = fmt.Sprintf("git fetch %s && git switch %s", p.remote(), shellWord(p.HeadRefName))
	}
	return fmt.Errorf("pull request %d is not checked out here; run `gh pr checkout %[1]d`, or `%s`", p.Number, command)
}

// CheckHead says how to get the pull request's newest commit, or returns nil if the checkout has it.
func (p *PullRequest) CheckHead() error {
	if p.hasHad(p.PullRequest) {
		return nil
	}
	if err := p.CheckCheckout(); err != nil {
		return err
	}
	return fmt.Errorf("the head of pull request %d has moved to %.7s, which your checkout lacks; run `git pull %s %s`, and look at what is new",
		p.Number, p.HeadRefOID, p.remote(), p.ref())
}

func (p *PullRequest) ref() string { return fmt.Sprintf("refs/pull/%d/head", p.Number) }

// remote names the repository in a git command.
func (p *PullRequest) remote() string {
	if p.client.Remote == "" {
		return shellWord("https://" + p.client.Host + "/" + p.client.String())
	}
	return shellWord(p.client.Remote)
}

// shellWord quotes a name that a stranger chose, in a command that the user may paste.
func shellWord(word string) string {
	if strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789-_./:") == "" && !strings.HasPrefix(word, "-") {
		return word
	}
	quoted := "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	if strings.HasPrefix(word, "-") {
		return "-- " + quoted
	}
	return quoted
}

// Base returns the commit that the pull request's diff starts from.
func (p *PullRequest) Base() (string, error) {
	for _, commit := range []string{p.HeadRefOID, p.git.Commit} {
		if base := p.baseOf(commit); base != "" {
			return base, nil
		}
	}
	return "", fmt.Errorf("this clone lacks the base of pull request %d; run `git fetch %s %s`, with --unshallow in a shallow clone",
		p.Number, p.remote(), shellWord(p.BaseRefName))
}

// baseOf returns where a commit left the base branch, or "". The base moves on, so this clone may lack its newest commit.
func (p *PullRequest) baseOf(commit string) string {
	if _, known := p.bases[commit]; !known {
		p.bases[commit] = p.git.Parting(commit, p.BaseRefOID, "refs/remotes/"+p.client.Remote+"/"+p.BaseRefName, "refs/heads/"+p.BaseRefName)
	}
	return p.bases[commit]
}

// text returns a file as a commit holds it, or nil if that is not here or is no text.
func (p *PullRequest) text(commit, file string) *document.Document {
	key := [2]string{commit, file}
	if _, known := p.texts[key]; !known {
		p.texts[key] = nil
		if !p.git.Has(commit) {
			return nil
		}
		if blob, ok := p.git.Texts(file, commit)[commit]; ok {
			if source, _, err := charset.Decode(file, blob); err == nil {
				p.texts[key], _ = p.w.Text.Syntax(file).Parse(source)
			}
		}
	}
	return p.texts[key]
}

// oldText returns a file as it was before the change that led to a commit, or nil, and where that is.
func (p *PullRequest) oldText(commit, file string) (*document.Document, queue.Old) {
	old := queue.Old{Side: queue.SideOld, Base: p.baseOf(commit)}
	if doc := p.text(old.Base, file); doc != nil || old.Base == "" {
		return doc, old
	}
	old.OldFile = p.git.Patches(old.Base, commit, func(string) bool { return false })[file].OldFile
	return p.text(old.Base, old.OldFile), old
}
