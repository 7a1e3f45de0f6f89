package github

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/charset"
	"github.com/sidenote-lsp/sidenote/internal/github/api"
	"github.com/sidenote-lsp/sidenote/queue"
)

// What this clone has of a pull request, and the git command that gets what it lacks.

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
