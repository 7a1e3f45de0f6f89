package people

import (
	"cmp"
	"os/user"
	"slices"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// People are those of one workspace. Git is asked once. It is safe for concurrent use.
type People struct {
	store   *store.Store
	user    func() queue.Author
	authors func() []git.Person
}

// New returns the people of a repository and its threads. It reads nothing yet.
func New(repo git.Repo, s *store.Store) People {
	return People{s, sync.OnceValue(func() queue.Author { return userOf(repo) }), sync.OnceValue(repo.Authors)}
}

// User returns the person at this machine: git's user, else the operating system's.
func (p People) User() queue.Author { return p.user() }

func userOf(repo git.Repo) queue.Author {
	person := repo.User()
	if person.Name == "" {
		if account, err := user.Current(); err == nil {
			person.Name = account.Username
		}
	}
	return queue.Author{Name: person.Name, Email: person.Email, Kind: queue.Human}
}

// Mentionable returns who can be mentioned: the user, earlier commenters, and recent git authors.
func (p People) Mentionable() []queue.Mention {
	var all []queue.Mention
	seen := map[string]bool{"": true}
	add := func(name, email string) {
		if key := strings.ToLower(email); !seen[key] {
			seen[key] = true
			all = append(all, queue.Mention{Label: cmp.Or(name, email), Email: email})
		}
	}
	add(p.User().Name, p.User().Address())
	threads, _ := p.store.All() // A queue that cannot be read only shortens the list.
	for _, t := range threads {
		add(t.Author.Name, t.Author.Address())
		for _, reply := range t.Replies {
			add(reply.Author.Name, reply.Author.Address())
		}
	}
	for _, author := range p.authors() {
		add(author.Name, author.Email)
	}
	slices.SortFunc(all, func(a, b queue.Mention) int {
		return cmp.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label))
	})
	return all
}
