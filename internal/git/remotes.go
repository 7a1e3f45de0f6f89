package git

import (
	"slices"
	"strings"
)

// A Remote is another repository that this one fetches from.
type Remote struct{ Name, URL string }

// Remotes returns the remotes, each with the address that is configured for it and the one that insteadOf makes of that.
func (r Repo) Remotes() (remotes []Remote) {
	for _, line := range r.lines("config", "--get-regexp", `^remote\..*\.url$`) {
		key, url, _ := strings.Cut(line, " ")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".url")
		remotes = append(remotes, Remote{name, url}, Remote{name, r.line("remote", "get-url", "--", name)})
	}
	return slices.Compact(remotes)
}
