package github

import (
	"cmp"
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
	user := d.pull.w.People.User()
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
