package api

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/repository"
	"github.com/cli/go-gh/v2/pkg/ssh"

	"github.com/sidenote-lsp/sidenote/internal/git"
)

// A Repository is one on a GitHub host.
type Repository struct {
	Host, Owner, Name string
	// Remote is git's name for it, or "".
	Remote string
}

func (r Repository) String() string { return r.Owner + "/" + r.Name }

// Is reports whether two name the same repository.
func (r Repository) Is(other Repository) bool {
	return strings.EqualFold(r.Host+"/"+r.String(), other.Host+"/"+other.String())
}

// Known returns the remotes that are on github.com or on a host that the user has told gh about, best first. A remote on
// any other host must never be sent a token.
func Known(remotes []git.Remote) (known []Repository) {
	isKnown := func(host string) bool {
		if only := os.Getenv("GH_HOST"); only != "" {
			return auth.NormalizeHostname(only) == host
		}
		return host == "github.com" || os.Getenv(endpointVariable) != "" ||
			slices.ContainsFunc(auth.KnownHosts(), func(other string) bool { return auth.NormalizeHostname(other) == host })
	}
	for _, remote := range remotes {
		parsed, err := repository.Parse(remote.URL)
		if err != nil || !strings.Contains(remote.URL, ":") { // A folder can look like OWNER/REPO.
			continue
		}
		host := auth.NormalizeHostname(parsed.Host)
		if !isKnown(host) && !strings.HasPrefix(remote.URL, "http") && !strings.HasPrefix(host, "-") { // It may be an alias of ssh's.
			host = auth.NormalizeHostname(ssh.NewTranslator().Translate(&url.URL{Scheme: "ssh", Host: parsed.Host}).Hostname())
		}
		if isKnown(host) {
			known = append(known, Repository{host, parsed.Owner, parsed.Name, remote.Name})
		}
	}
	rank := func(r Repository) int { return slices.Index([]string{"origin", "github", "upstream"}, r.Remote) }
	slices.SortStableFunc(known, func(a, b Repository) int { return rank(b) - rank(a) })
	return known
}

// Choose returns the repository that pull requests go to: GH_REPO, else the one that `gh repo set-default` chose, else
// the best remote. setting reads git's configuration.
func Choose(known []Repository, setting func(name string) string) (Repository, error) {
	named := func(name, host string) (Repository, error) {
		parsed, err := repository.ParseWithHost(name, host)
		r := Repository{Host: auth.NormalizeHostname(parsed.Host), Owner: parsed.Owner, Name: parsed.Name}
		if i := slices.IndexFunc(known, r.Is); i >= 0 {
			r = known[i]
		}
		return r, err
	}
	if name := os.Getenv("GH_REPO"); name != "" {
		host, _ := auth.DefaultHost()
		r, err := named(name, host)
		if err != nil {
			return r, fmt.Errorf("GH_REPO: %w", err)
		}
		return r, nil
	}
	for _, r := range known {
		if chosen := setting("remote." + r.Remote + ".gh-resolved"); chosen != "" {
			resolved, err := named(chosen, r.Host)
			if err != nil || resolved.Host != r.Host { // gh writes "base" for the remote itself.
				resolved = r
			}
			return resolved, nil
		}
	}
	if len(known) == 0 {
		return Repository{}, errors.New("no git remote is on " + cmp.Or(os.Getenv("GH_HOST"), "GitHub") +
			"; set GH_REPO=OWNER/REPO, or for GitHub Enterprise run `gh auth login --hostname HOST` or set GH_HOST")
	}
	return known[0], nil
}
