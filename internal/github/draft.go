package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/github/api"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// verdicts gives, for each that the user can choose, GitHub's event and the state that it leaves a review in.
var verdicts = map[string]struct{ event, state string }{
	"comment":         {"COMMENT", "COMMENTED"},
	"approve":         {"APPROVE", "APPROVED"},
	"request-changes": {"REQUEST_CHANGES", "CHANGES_REQUESTED"},
}

// Wishes say what a push is to publish.
type Wishes struct {
	Verdict string `json:"verdict"` // comment, approve or request-changes; the default is comment
	Message string `json:"message"`
	// Named are threads to publish whole, whoever wrote in them and whomever they are for.
	Named []store.Key `json:"-"`
	// WithPending lets the push submit a review that the user began on GitHub.
	WithPending bool `json:"withPending"`
	// Shown, if given, is the digest of the draft that the user agreed to. Nothing else is published.
	Shown string `json:"shown"`
}

// A Draft is all that a push would do.
type Draft struct {
	Heading
	// Verdict is empty if there is no review to submit.
	Verdict string `json:"verdict"`
	Message string `json:"message"`
	Items   []Item `json:"items"`
	// Kept says what stays here, and why.
	Kept []string `json:"kept"`
	// Pending says what the review holds that the user began on GitHub, or is empty if there is none.
	Pending string `json:"pending"`
	Digest  string `json:"digest"`

	begun pendingReview
}

// The kinds of item.
const (
	kindComment = "comment"
	kindReply   = "reply"
	kindResolve = "resolve"
	kindReopen  = "reopen"
)

// An Item is one thing to do on GitHub.
type Item struct {
	Kind  string `json:"kind"`
	Where string `json:"where"`
	Text  string `json:"text"`

	id     string // in its marker
	thread string // the id of its thread here
	remote string // and on GitHub, if it is there already
	file   string
	lines  api.Lines
	body   string
	onFile string // the body if GitHub refuses the lines
}

// IsEmpty reports whether there is nothing to publish.
func (d *Draft) IsEmpty() bool { return d.Verdict == "" && len(d.Items) == 0 }

// Preview returns what Push would publish. It writes nothing, here or there.
func (p *PullRequest) Preview(ctx context.Context, wishes Wishes) (*Draft, error) {
	verdict := cmp.Or(wishes.Verdict, "comment")
	if _, ok := verdicts[verdict]; !ok {
		return nil, fmt.Errorf("a verdict is comment, approve or request-changes, not %q", verdict)
	}
	if p.ViewerDidAuthor && verdict != "comment" {
		return nil, errors.New("GitHub lets nobody approve their own pull request, or ask for changes to it; use the verdict comment")
	}
	base, err := p.Base()
	if err = cmp.Or(p.CheckHead(), err, store.CheckText("message", wishes.Message)); err != nil {
		return nil, err
	}
	said, err := p.client.Conversation(ctx, p.ID)
	if err != nil {
		return nil, err
	}
	d := &drafter{
		Draft: &Draft{Heading: p.heading(), Message: publishable(wishes.Message), Items: []Item{}, Kept: []string{}, begun: pendingIn(said)},
		pull:  p, named: wishes.Named, kept: map[string]int{},
	}
	if err := d.collect(base, said); err != nil {
		return nil, err
	}
	d.Pending = d.begun.describe()
	hasComments := slices.ContainsFunc(d.Items, func(item Item) bool { return item.body != "" })
	switch {
	case !hasComments && p.hasSubmitted(said.Reviews, verdict, d.Message):
		d.Message = ""
	case !hasComments && d.Message == "" && verdict == "request-changes":
		return nil, errors.New("asking for changes takes a message or a comment")
	case hasComments || d.Message != "" || verdict != "comment":
		d.Verdict = verdict
	}
	d.Digest = digest(fmt.Sprintf("%q %q %q %#v", p.HeadRefOID, d.Verdict+d.Message, d.Pending, d.Items))
	return d.Draft, nil
}

// hasSubmitted reports whether the user's last word on this head is already this verdict and message.
func (p *PullRequest) hasSubmitted(reviews []api.Review, verdict, message string) bool {
	for _, r := range slices.Backward(reviews) {
		if r.ViewerDidAuthor && r.State != api.Pending && !isSilent(r) {
			said := parseRemark(r.Body).comment
			return r.State == verdicts[verdict].state && cmp.Or(r.Commit.OID, p.HeadRefOID) == p.HeadRefOID &&
				(said == message || strings.HasSuffix(said, "\n\n"+message))
		}
	}
	return false
}

func (d *Draft) summary() string {
	if d.IsEmpty() {
		return fmt.Sprintf("Nothing to publish on pull request %d.", d.Number)
	}
	counts := map[string]int{}
	for _, item := range d.Items {
		counts[item.Kind]++
	}
	var parts []string
	if what := map[string]string{"comment": "a review", "approve": "an approval", "request-changes": "a request for changes"}[d.Verdict]; what != "" {
		parts = append(parts, what)
	}
	for _, noun := range [][3]string{
		{kindComment, "comment", "comments"}, {kindReply, "reply", "replies"}, {kindResolve, "resolve", "resolves"}, {kindReopen, "reopening", "reopenings"},
	} {
		if n := counts[noun[0]]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", noun[min(n, 2)]))
		}
	}
	return fmt.Sprintf("Published on pull request %d: %s.", d.Number, strings.Join(parts, ", "))
}
