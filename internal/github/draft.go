package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/github/api"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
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

// A drafter chooses what is published.
type drafter struct {
	*Draft
	pull    *PullRequest
	named   []store.Key
	patches map[string]git.Patch
	kept    map[string]int // threads, by the reason
}

func (d *drafter) collect(base string, said api.Conversation) error {
	p := d.pull
	here, err := p.threadsHere()
	if err != nil {
		return err
	}
	published := map[store.Key]*incoming{}
	for _, in := range p.incoming(said.Threads) {
		if t := here.claim(in); t != nil {
			published[t.Key()] = in
		}
	}
	files, err := p.w.Store.Files()
	if err != nil {
		return err
	}
	views, err := p.w.As(queue.Human).Views(files)
	if err != nil {
		return err
	}
	d.patches = p.git.Patches(base, p.HeadRefOID, func(file string) bool { return slices.Contains(files, file) })
	for _, v := range views {
		for _, t := range v.Threads {
			if in := published[t.Key()]; in != nil {
				d.follow(v, t, in)
			} else if err := d.start(v, t); err != nil {
				return err
			}
		}
	}
	for why, n := range d.kept {
		d.Kept = append(d.Kept, handoff.Count(n, "thread")+" "+why)
	}
	slices.Sort(d.Kept)
	return nil
}

func (d *drafter) isNamed(t view.Thread) bool { return slices.Contains(d.named, t.Key()) }

func (d *drafter) isMine(author queue.Author) bool {
	user := d.pull.w.User()
	return author.Kind == queue.Human && strings.EqualFold(author.Email, user.Email) && (user.Email != "" || author.Name == user.Name)
}

// start adds a thread that is not on GitHub yet.
func (d *drafter) start(v *view.View, t view.Thread) error {
	patch, inChange := d.patches[t.File]
	isNamed := d.isNamed(t)
	switch {
	case isNamed && t.Origin != nil:
		return fmt.Errorf("%s is on another pull request, or was deleted from this one", handoff.ShortID(t.ID))
	case isNamed && !inChange:
		return fmt.Errorf("%s is on %s, which pull request %d does not change, so GitHub takes no comment there", handoff.ShortID(t.ID), t.File, d.Number)
	case isNamed:
	case t.Resolved || t.Origin != nil:
		return nil
	case t.For != queue.Human:
		d.kept["for the agent"]++
		return nil
	case !d.isMine(t.Author):
		d.kept["by somebody else"]++
		return nil
	case !inChange:
		d.kept["on files that the pull request does not change"]++
		return nil
	}
	if t.Proposal != nil && !isNamed && !d.isMine(t.Proposal.Author) {
		t = t.With(func(t *queue.Thread) { t.Proposal = nil })
	}
	if d.add(d.pull.outgoing(v, t, patch, d.signed(t.Author, t.Comment))) {
		d.addReplies(t, Item{Where: d.Items[len(d.Items)-1].Where, thread: t.ID}, nil)
	}
	return nil
}

// follow adds what has happened here to a thread that is on GitHub.
func (d *drafter) follow(v *view.View, t view.Thread, in *incoming) {
	item := Item{Where: fmt.Sprintf("%s:%d", t.File, v.Doc.Position(t.Offset()).Line), thread: t.ID, remote: in.ID}
	d.addReplies(t, item, in)
	seen := cmp.Or(t.Origin, &queue.Origin{})
	if t.Resolved == seen.Resolved || t.Resolved == in.IsResolved {
		return
	}
	item.Kind = kindReopen
	isMine := t.ReopenedBy == queue.Human && t.For == queue.Human
	if t.Resolved {
		item.Kind, isMine = kindResolve, d.isMine(*t.ResolvedBy)
	}
	isUnread := func(c comment) bool {
		return !c.ViewerDidAuthor && !slices.ContainsFunc(t.Replies, func(r queue.Reply) bool { return r.Origin != nil && r.Origin.ID == c.ID })
	}
	switch {
	case !isMine && !d.isNamed(t):
		d.kept["that the agent or a guest resolved or reopened here"]++
	case t.Resolved && slices.ContainsFunc(in.comments[1:], isUnread):
		d.Kept = append(d.Kept, item.Where+": it is not resolved there, since it has a reply that you have not pulled")
	default:
		item.Text = authorOf(in.comments[0].Author).Name + ": " + gist(in.comments[0].comment)
		d.Items = append(d.Items, item)
	}
}

// addReplies adds a thread's replies that are not on GitHub. in is nil if the thread is not there either.
func (d *drafter) addReplies(t view.Thread, item Item, in *incoming) {
	isHeld := false
	for _, reply := range t.Replies {
		isThere := func(c comment) bool { return c.Local == reply.ID && c.isCopyOf(reply.Comment) }
		switch {
		case reply.Origin != nil || reply.ID == "" || in != nil && slices.ContainsFunc(in.comments, isThere):
		case !d.isNamed(t) && (t.For != queue.Human || reply.For != queue.Human || !d.isMine(reply.Author)):
			isHeld = true
		case in != nil && !in.ViewerCanReply:
			d.Kept = append(d.Kept, item.Where+": GitHub does not let you reply there; the conversation may be locked")
		default:
			r := remark{marker: marker{Local: reply.ID}, comment: d.signed(reply.Author, reply.Comment)}
			item.Kind, item.id, item.Text, item.body = kindReply, reply.ID, r.shown(), r.body()
			d.add(item)
		}
	}
	if isHeld {
		d.kept["with replies for the agent, or by somebody else"]++
	}
}

// signed returns a text as it is published. All of it goes under the user's account, so another's says whose it is.
func (d *drafter) signed(author queue.Author, text string) string {
	if d.isMine(author) {
		return publishable(text)
	}
	return paragraphs("From "+quoted(cmp.Or(author.Name, string(author.Kind)))+":", publishable(text))
}

func (d *drafter) add(item Item) bool {
	if utf8.RuneCountInString(item.body) > api.MaxBody {
		d.Kept = append(d.Kept, fmt.Sprintf("%s: it is over GitHub's limit of %d characters", item.Where, api.MaxBody))
		return false
	}
	d.Items = append(d.Items, item)
	return true
}
