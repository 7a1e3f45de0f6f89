package git

import (
	"slices"
	"strings"
)

// A Person is someone whom git knows.
type Person struct{ Name, Email string }

// User returns user.name and user.email. Either may be empty.
func (r Repo) User() (user Person) {
	for _, line := range r.lines("config", "--get-regexp", `^user\.(name|email)$`) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key {
		case "user.name":
			user.Name = value
		case "user.email":
			user.Email = value
		}
	}
	return user
}

// Authors returns who wrote the last 5,000 commits, bots aside. That names a team, and is quick in any repository.
func (r Repo) Authors() (authors []Person) {
	for _, line := range slices.Compact(slices.Sorted(slices.Values(r.lines("log", "--max-count=5000", "--format=%aE %aN")))) {
		if email, name, _ := strings.Cut(line, " "); strings.Contains(email, "@") && !strings.HasSuffix(name, "[bot]") {
			authors = append(authors, Person{name, email})
		}
	}
	return authors
}
