package preview

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A visitor is someone who has shown a token.
type visitor struct {
	queue.Author
	guest bool
}

// credentials are what a page says about who uses it.
type credentials struct {
	Token string
	// Name is the one that a guest gave. Device is a secret that their browser made, which stays the same when the name
	// changes. Only its hash is stored, as the guest's email.
	Name, Device string
}

func credentialsOf(r *http.Request) credentials {
	name, _ := url.PathUnescape(r.Header.Get("Sidenote-Name"))
	return credentials{r.Header.Get("Sidenote-Token"), name, r.Header.Get("Sidenote-Device")}
}

var errToken = errors.New("this address has no valid token: open the one that Sidenote printed")

// identify checks a token. Only the owner's, used on this machine, speaks as this machine's user. Anyone else is a
// guest, who goes by the name they give.
func (s *Server) identify(r *http.Request, given credentials) (visitor, error) {
	isOwner := matches(given.Token, s.keys.owner)
	if !isOwner && (s.options.Listen == "" || !matches(given.Token, s.keys.guest)) {
		return visitor{}, errToken
	}
	owner := s.workspace.People.User()
	if from := net.ParseIP(hostName(r.RemoteAddr)); isOwner && (from.IsLoopback() || from.Equal(localIP(r))) {
		return visitor{Author: owner}, nil
	}
	guest := queue.Author{Name: guestName(given.Name), Kind: queue.Human}
	if slices.ContainsFunc([]string{owner.Name, owner.Email, store.Agent.Name}, func(taken string) bool { return readsAs(guest.Name, taken) }) {
		return visitor{}, fmt.Errorf("the name %s is taken: choose another", guest.Name)
	}
	if given.Device != "" {
		sum := sha256.Sum256([]byte(given.Device))
		guest.Email = fmt.Sprintf("guest+%x%s", sum[:8], queue.NoMail)
	}
	return visitor{guest, true}, nil
}

const maxName = 80

func guestName(given string) string {
	letters := []rune(strings.Join(strings.Fields(given), " "))
	if len(letters) == 0 {
		return "Guest"
	}
	return string(letters[:min(len(letters), maxName)])
}

// readsAs compares names by their letters and digits alone, so "ada  LOVELACE." is not a new one.
func readsAs(a, b string) bool {
	letters := func(name string) string {
		return strings.Join(strings.FieldsFunc(norm.NFKC.String(name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }), "")
	}
	return letters(b) != "" && strings.EqualFold(letters(a), letters(b))
}

// join tells a guest's page who they are, and lets others mention them before they have written anything.
func (s *Server) join(c call, _ struct{}) (any, error) {
	if c.by.guest && c.by.Email != "" {
		s.guests.Store(c.by.Email, c.by.Name)
	}
	return c.by.Author, nil
}

// people returns who can be mentioned. A guest who has joined goes by the name that they have now.
func (s *Server) people(call, struct{}) (any, error) {
	people := s.workspace.People.Mentionable()
	for email, name := range s.guests.Range {
		guest := queue.Mention{Label: name.(string), Email: email.(string)}
		people = append(slices.DeleteFunc(people, func(m queue.Mention) bool { return m.Email == guest.Email }), guest)
	}
	return map[string]any{"people": people}, nil
}
