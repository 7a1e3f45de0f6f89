package github

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/google/uuid"

	"github.com/sidenote-lsp/sidenote/internal/github/api"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An incoming thread is one on GitHub, with the comments that everybody can see. It has at least one.
type incoming struct {
	api.Thread
	comments []comment
}

type comment struct {
	api.Comment
	remark
}

func (p *PullRequest) incoming(threads []api.Thread) (all []*incoming) {
	for _, t := range threads {
		in := &incoming{Thread: t}
		for _, c := range t.Comments.Nodes {
			if c.State != api.Pending && c.ID != "" {
				in.comments = append(in.comments, comment{c, parseRemark(c.Body)})
			}
		}
		if len(in.comments) > 0 {
			all = append(all, in)
		}
	}
	return all
}

// isCopyOf reports whether a comment whose marker names a local text can be believed: the user published it, or a
// colleague who has the same text from a shared queue.
func (c comment) isCopyOf(local string) bool {
	bare, _ := cutSuggestion(c.comment)
	return c.ViewerDidAuthor || local != "" && bare == publishable(local)
}

func authorOf(account api.Account) queue.Author {
	return queue.Author{Name: cmp.Or(account.Login, "ghost"), Kind: queue.Human} // GitHub's name for a deleted account.
}

// idFor derives an id from GitHub's, so that every clone makes the same one.
func idFor(node string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("github:"+node)).String()
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// suggested returns the digest of the newest suggestion in some comments, and the comment that makes it.
func suggested(comments []comment) (string, *comment) {
	for i, c := range slices.Backward(comments) {
		if c.suggestion != nil {
			return digest(*c.suggestion), &comments[i]
		}
	}
	return "", nil
}

// localThreads finds the thread here that one on GitHub stands for.
type localThreads struct{ byOrigin, unlinked map[string]*store.Thread }

func (p *PullRequest) threadsHere() (localThreads, error) {
	all, err := p.w.Store.Ever()
	here := localThreads{map[string]*store.Thread{}, map[string]*store.Thread{}}
	for i, t := range all {
		if t.Origin != nil {
			here.byOrigin[t.Origin.ID] = &all[i]
		} else if !t.OnApp() {
			here.unlinked[t.ID] = &all[i]
		}
	}
	return here, err
}

// claim returns a thread's counterpart here, or nil. It gives out each only once.
func (here localThreads) claim(in *incoming) *store.Thread {
	if t := here.byOrigin[in.ID]; t != nil {
		delete(here.byOrigin, in.ID)
		return t
	}
	first := in.comments[0]
	if t := here.unlinked[first.Local]; t != nil && first.isCopyOf(t.Comment) {
		delete(here.unlinked, t.ID)
		return t
	}
	return nil
}
