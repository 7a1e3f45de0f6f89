package review

import (
	"cmp"
	"os/exec"
	"os/user"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/queue"
)

// Agent is the author of what an agent writes.
var Agent = queue.Author{Name: "agent", Kind: queue.Agent}

// User returns the person at this machine: git's user, else the operating system's.
func (w *Workspace) User() queue.Author { return w.user() }

func (w *Workspace) findUser() queue.Author {
	author := queue.Author{Kind: queue.Human}
	for line := range strings.Lines(w.git("config", "--get-regexp", `^user\.(name|email)$`)) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key {
		case "user.name":
			author.Name = value
		case "user.email":
			author.Email = value
		}
	}
	if author.Name == "" {
		if account, err := user.Current(); err == nil {
			author.Name = account.Username
		}
	}
	return author
}

// People returns who can be mentioned: the user, earlier commenters, and recent git authors.
func (w *Workspace) People() []queue.Mention {
	var people []queue.Mention
	seen := map[string]bool{"": true}
	add := func(name, email string) {
		if key := strings.ToLower(email); !seen[key] {
			seen[key] = true
			people = append(people, queue.Mention{Label: cmp.Or(name, email), Email: email})
		}
	}
	add(w.User().Name, w.User().Email)
	threads, _ := w.allStored() // A queue that cannot be read only shortens the list.
	for _, t := range threads {
		add(t.Author.Name, t.Author.Email)
		for _, reply := range t.Replies {
			add(reply.Author.Name, reply.Author.Email)
		}
	}
	for _, author := range w.authors() {
		add(author.Label, author.Email)
	}
	slices.SortFunc(people, func(a, b queue.Mention) int {
		return cmp.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label))
	})
	return people
}

// gitAuthors reads the last 5,000 commits: enough to name a team, and quick in any repository.
func (w *Workspace) gitAuthors() []queue.Mention {
	var authors []queue.Mention
	log := w.git("log", "--no-show-signature", "--max-count=5000", "--format=%aE %aN")
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(log))) {
		email, name, _ := strings.Cut(strings.TrimRight(line, "\n"), " ")
		if strings.Contains(email, "@") && !strings.HasSuffix(name, "[bot]") {
			authors = append(authors, queue.Mention{Label: name, Email: email})
		}
	}
	return authors
}

// git returns a command's output, or nothing where there is no git or no repository.
func (w *Workspace) git(args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "safe.bareRepository=explicit"}, args...)...)
	cmd.Dir = w.root
	out, _ := cmd.Output()
	return string(out)
}
