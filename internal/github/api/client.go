package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	gh "github.com/cli/go-gh/v2/pkg/api"
	"github.com/cli/go-gh/v2/pkg/auth"
)

const (
	endpointVariable = "GITHUB_GRAPHQL_URL"
	// pauseVariable replaces the second that GitHub asks for between two writes.
	pauseVariable = "SIDENOTE_GITHUB_PAUSE"

	// maxReply bounds one reply. A full page of comments of an ordinary length is a tenth of it.
	maxReply = 32 << 20
	// GitHub itself gives up after 10 seconds.
	timeout = 30 * time.Second
	// A rate limit that ends within maxWait is waited out, up to maxWaits times a request.
	maxWait  = 90 * time.Second
	maxWaits = 3
)

// A Client speaks to one repository. It is for one goroutine.
type Client struct {
	Repository
	// Waiting, if set, hears that a rate limit holds the client up.
	Waiting func(time.Duration)

	graphql   *gh.GraphQLClient
	transport *transport
	token     string
	pause     time.Duration
	nextWrite time.Time
}

// Connect finds the token for a repository. It makes no request yet.
func Connect(r Repository) (*Client, error) {
	c := &Client{Repository: r, transport: &transport{network: http.DefaultTransport, host: r.Host}}
	var err error
	if c.pause, err = time.ParseDuration(cmp.Or(os.Getenv(pauseVariable), "1s")); err != nil {
		return nil, fmt.Errorf("%s: %w", pauseVariable, err)
	}
	if address := os.Getenv(endpointVariable); address != "" {
		if c.transport.endpoint, err = url.Parse(address); err != nil || !isSafe(c.transport.endpoint) {
			return nil, errors.New(endpointVariable + " must be an https address, or an http one on this machine")
		}
		c.transport.host, c.token = c.transport.endpoint.Host, os.Getenv("GH_TOKEN")
	}
	if c.token == "" {
		c.token, _ = auth.TokenForHost(r.Host)
	}
	if c.token == "" {
		return nil, fmt.Errorf("there is no token for %s; %s", r.Host, c.logIn())
	}
	c.graphql, err = gh.NewGraphQLClient(gh.ClientOptions{
		Host: r.Host, AuthToken: c.token, Transport: c.transport, Timeout: timeout, LogIgnoreEnv: true,
		Headers:       map[string]string{"User-Agent": "sidenote"},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
	return c, err
}

func isSafe(endpoint *url.URL) bool {
	isLocal := endpoint.Hostname() == "localhost" || net.ParseIP(endpoint.Hostname()).IsLoopback()
	return endpoint.Scheme == "https" && endpoint.Host != "" || endpoint.Scheme == "http" && isLocal
}

func (c *Client) logIn() string {
	if auth.IsEnterprise(c.Host) {
		return "run `gh auth login --hostname " + c.Host + "`, or set GH_ENTERPRISE_TOKEN"
	}
	return "run `gh auth login`, or set GH_TOKEN"
}

type variables = map[string]any

// ask runs one operation. A reply with errors fails as a whole, even if it has some data.
func (c *Client) ask(ctx context.Context, operation string, given variables, into any) error {
	for waits := 0; ; waits++ {
		err := c.graphql.DoWithContext(ctx, operation, given, into)
		if err == nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		wait, isLimited := limitOf(err, c.transport.headers)
		if !isLimited {
			return c.explain(err)
		}
		if wait == 0 || wait > maxWait || waits == maxWaits {
			return fmt.Errorf("GitHub's rate limit is reached; nothing is lost, so run this again after %s",
				time.Now().Add(cmp.Or(wait, time.Minute)).Add(time.Minute-1).Format("15:04"))
		}
		if c.Waiting != nil {
			c.Waiting(wait)
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// write runs one mutation, a pause after the last.
func (c *Client) write(ctx context.Context, mutation, inputType, returns string, input variables, into any) error {
	if err := sleep(ctx, time.Until(c.nextWrite)); err != nil {
		return err
	}
	defer func() { c.nextWrite = time.Now().Add(c.pause) }()
	operation := fmt.Sprintf("mutation($input:%s!){%s(input:$input){%s}}", inputType, mutation, returns)
	return c.ask(ctx, operation, variables{"input": input}, into)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
