package api

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/git"
)

// alone keeps the machine's own login out of a test.
func alone(t *testing.T) {
	for _, name := range []string{"GH_HOST", "GH_REPO", "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", endpointVariable} {
		t.Setenv(name, "")
	}
	t.Setenv("GH_CONFIG_DIR", t.TempDir())
	t.Setenv("GH_PATH", "false")
}

func TestTheRepositoryIsChosenAsGhChoosesIt(t *testing.T) {
	remotes := []git.Remote{
		{Name: "mirror", URL: "https://gitlab.example/acme/shop.git"},
		{Name: "folder", URL: "acme/shop"},
		{Name: "origin", URL: "git@github.com:ada/shop.git"},
		{Name: "upstream", URL: "https://github.com/acme/shop"},
		{Name: "work", URL: "https://git.corp.example/team/shop.git"},
	}
	for _, c := range []struct {
		variable, value, resolved string
		want                      Repository
	}{
		{"GH_REPO", "", "", Repository{"github.com", "acme", "shop", "upstream"}},
		{"GH_REPO", "", "remote.origin.gh-resolved", Repository{"github.com", "ada", "shop", "origin"}},
		{"GH_REPO", "bo/shop", "", Repository{"github.com", "bo", "shop", ""}},
		{"GH_REPO", "Ada/Shop", "", Repository{"github.com", "ada", "shop", "origin"}},
		{"GH_HOST", "git.corp.example", "", Repository{"git.corp.example", "team", "shop", "work"}},
	} {
		alone(t)
		t.Setenv(c.variable, c.value)
		got, err := Choose(Known(remotes), func(name string) string { return map[string]string{c.resolved: "base"}[name] })
		if err != nil || got != c.want {
			t.Errorf("%s=%s %s: got %#v, %v", c.variable, c.value, c.resolved, got, err)
		}
	}
}

// A recorder takes the network's place.
type recorder struct{ last *http.Request }

func (r *recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	r.last = request
	return nil, errors.New("not sent")
}

func TestEachHostGetsItsOwnTokenAtItsOwnEndpoint(t *testing.T) {
	alone(t)
	t.Setenv("GH_TOKEN", "public")
	t.Setenv("GH_ENTERPRISE_TOKEN", "work")
	for host, want := range map[string]string{
		"github.com":       "https://api.github.com/graphql token public",
		"acme.ghe.com":     "https://api.acme.ghe.com/graphql token public",
		"git.corp.example": "https://git.corp.example/api/graphql token work",
	} {
		c, err := Connect(Repository{Host: host})
		if err != nil {
			t.Fatal(err)
		}
		network := &recorder{}
		c.transport.network = network
		if _, err := c.PullRequest(t.Context(), 1); err == nil {
			t.Fatal("no error without a network")
		}
		if got := network.last.URL.String() + " " + network.last.Header.Get("Authorization"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// endless answers with one more page each time, and has each count as some more bytes than it sends.
type endless struct {
	transport      *transport
	padding, pages int64
}

const nextPage = `{"data": {"node": {"reviewThreads": {"pageInfo": {"hasNextPage": true}}}}}`

func (e *endless) RoundTrip(*http.Request) (*http.Response, error) {
	e.transport.read, e.pages = e.transport.read+e.padding, e.pages+1
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(nextPage))}, nil
}

func TestAPullRequestIsReadUpTo128MB(t *testing.T) {
	alone(t)
	t.Setenv("GH_TOKEN", "public")
	c, err := Connect(Repository{Host: "github.com"})
	if err != nil {
		t.Fatal(err)
	}
	// Only with the bytes that are really sent do eight pages come to more than the limit.
	network := &endless{transport: c.transport, padding: 16<<20 - 1}
	c.transport.network = network
	if _, err := c.Conversation(t.Context(), "PR"); err == nil || !strings.Contains(err.Error(), "128 MB") || network.pages != 8 {
		t.Errorf("after %d pages: %v", network.pages, err)
	}
}
