package api

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	gh "github.com/cli/go-gh/v2/pkg/api"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A Refusal is GitHub's no to one request, which it has therefore not carried out.
type Refusal struct {
	// Type is GitHub's name for the first reason, such as NOT_FOUND or UNPROCESSABLE, and At the field that gave it.
	Type, At string
	text     string
}

func (r *Refusal) Error() string { return r.text }

// maxQuoted bounds what an error repeats of a server's words.
const maxQuoted = 300

// quote repeats a server's words. A proxy may echo the request, token and all.
func (c *Client) quote(words string) string {
	words = plaintext.OneLine(strings.ReplaceAll(words, c.token, "[token]"))
	return strings.TrimSuffix(plaintext.Shorten(words, maxQuoted), ".")
}

func (c *Client) explain(err error) error {
	if refused, ok := errors.AsType[*gh.GraphQLError](err); ok {
		return c.refusal(refused.Errors[0])
	}
	if failed, ok := errors.AsType[*gh.HTTPError](err); ok {
		said := fmt.Sprintf("%s answered %d (%s)", c.transport.host, failed.StatusCode, c.quote(failed.Message))
		switch status := failed.StatusCode; {
		case status == http.StatusUnauthorized:
			return fmt.Errorf("%s, so the token is wrong or has expired; %s", said, c.logIn())
		case status == http.StatusForbidden:
			return fmt.Errorf("%s; %s", said, c.needsAccess())
		case status >= http.StatusInternalServerError:
			return fmt.Errorf("%s; nothing is lost, so try again in a while", said)
		}
		return fmt.Errorf("%s; check the repository's host, and %s if it is set", said, endpointVariable)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fmt.Errorf("a reply from %s is over the limit of %d MB", c.transport.host, maxReply>>20)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("cannot reach %s (%s); nothing is lost, so check the network and try again", c.transport.host, c.quote(failed.Err.Error()))
	}
	return fmt.Errorf("the reply from %s cannot be read (%s); try again, or check for a proxy in the way", c.transport.host, c.quote(err.Error()))
}

func (c *Client) needsAccess() string {
	return "the token needs access to the pull requests of " + c.String() + ": check it with `gh auth status`"
}

func (c *Client) refusal(item gh.GraphQLErrorItem) *Refusal {
	r := &Refusal{Type: item.Type, text: "GitHub says: " + c.quote(item.Message)}
	if len(item.Path) > 0 {
		r.At = fmt.Sprint(item.Path[len(item.Path)-1])
	}
	switch {
	case r.Type == "NOT_FOUND" && r.At == "repository":
		r.text = fmt.Sprintf("%s is not on %s, or the token has no access to it; check it with `gh auth status`, or set GH_REPO", c, c.Host)
	case r.Type == "FORBIDDEN" || r.Type == "INSUFFICIENT_SCOPES":
		r.text += "; " + c.needsAccess()
	default:
		r.text += "; nothing is lost, so try again"
	}
	return r
}

// limitOf reports whether an error is a rate limit, and how long that lasts if GitHub says so.
func limitOf(err error, headers http.Header) (wait time.Duration, isLimited bool) {
	saysSo := func(message string) bool { return strings.Contains(strings.ToLower(message), "rate limit") }
	if refused, ok := errors.AsType[*gh.GraphQLError](err); ok {
		isLimited = slices.ContainsFunc(refused.Errors, func(item gh.GraphQLErrorItem) bool {
			return strings.HasPrefix(item.Type, "RATE_LIMIT") || saysSo(item.Message) || strings.Contains(item.Message, "submitted too quickly")
		})
	} else if failed, ok := errors.AsType[*gh.HTTPError](err); ok {
		isLimited = failed.StatusCode == http.StatusTooManyRequests || saysSo(failed.Message)
	}
	if seconds, err := strconv.ParseUint(headers.Get("Retry-After"), 10, 31); err == nil {
		return max(time.Duration(seconds)*time.Second, time.Millisecond), isLimited
	}
	if reset, err := strconv.ParseInt(headers.Get("X-Ratelimit-Reset"), 10, 64); err == nil && headers.Get("X-Ratelimit-Remaining") == "0" {
		return max(time.Until(time.Unix(reset, 0)), time.Second), isLimited
	}
	return 0, isLimited
}
