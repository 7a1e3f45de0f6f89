package review

import (
	"cmp"
	"os/user"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/queue"
)

// User returns the person at this machine: git's user, else the operating system's.
func (w *Workspace) User() queue.Author { return w.user() }

func userOf(repo git.Repo) queue.Author {
	person := repo.User()
	if person.Name == "" {
		if account, err := user.Current(); err == nil {
			person.Name = account.Username
		}
	}
	return queue.Author{Name: person.Name, Email: person.Email, Kind: queue.Human}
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
	add(w.User().Name, w.User().Address())
	threads, _ := w.Store.All() // A queue that cannot be read only shortens the list.
	for _, t := range threads {
		add(t.Author.Name, t.Author.Address())
		for _, reply := range t.Replies {
			add(reply.Author.Name, reply.Author.Address())
		}
	}
	for _, author := range w.authors() {
		add(author.Name, author.Email)
	}
	slices.SortFunc(people, func(a, b queue.Mention) int {
		return cmp.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label))
	})
	return people
}
