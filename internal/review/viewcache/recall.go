package viewcache

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/charset"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A recall finds in git the revisions of one file that its threads were made on. A clone has the threads, and none of
// their snapshots. It is safe for concurrent use.
type recall struct {
	file string
	git  *git.Tracker

	mu      sync.Mutex
	threads []*queue.Thread
	head    string            // the commit at which git was asked
	texts   map[string]string // by revision; "" for one that git does not have
}

// clockSkew allows for a commit whose clock was behind the commenter's.
const clockSkew = 24 * time.Hour

// expect names the threads whose revisions may be asked for.
func (r *recall) expect(threads []*queue.Thread) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.threads = threads
}

// text returns a revision, or "". The first call looks for all the threads' revisions that are not kept, in one pass.
func (r *recall) text(revision string, kept func(revision string) bool) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	checkout := r.git.Now()
	if text, asked := r.texts[revision]; text != "" || asked && r.head == checkout.Commit {
		return text
	}
	if r.texts == nil {
		r.texts = map[string]string{}
	}
	r.head, r.texts[revision] = checkout.Commit, ""
	wanted, since := map[string]bool{revision: true}, time.Now()
	var commits []string
	for _, t := range r.threads {
		if own := view.AnchorOf(t).Revision; wanted[own] || own != "" && r.texts[own] == "" && !kept(own) {
			wanted[own], r.texts[own], commits = true, "", append(commits, t.Commit)
			if t.Created.Before(since) {
				since = t.Created
			}
		}
	}
	for blob := range checkout.Versions(r.file, slices.Compact(slices.Sorted(slices.Values(commits))), since.Add(-clockSkew)) {
		committed, _, _ := charset.Decode(r.file, blob)
		unix := plaintext.CRLFToLF(committed) // Git may have converted the commenter's line ends.
		for _, text := range []string{committed, unix, strings.ReplaceAll(unix, "\n", "\r\n")} {
			if found := document.Revision(text); wanted[found] {
				r.texts[found] = text
				delete(wanted, found)
			}
		}
		if len(wanted) == 0 {
			break
		}
	}
	return r.texts[revision]
}
