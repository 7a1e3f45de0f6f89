package github

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/github/api"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Pulled is what one pull found.
type Pulled struct {
	Heading
	// New, Updated and Deleted count threads. Open is how many of the pull request's are unresolved there.
	New     int `json:"new"`
	Updated int `json:"updated"`
	Deleted int `json:"deleted"`
	Open    int `json:"open"`
	// TakenBack counts the threads that the agent had, and that somebody has since written in.
	TakenBack int       `json:"takenBack"`
	Reviews   []Summary `json:"reviews"`
	Warnings  []string  `json:"warnings"`
}

// A Heading names a pull request.
type Heading struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	IsOwn  bool   `json:"isOwn"` // the user opened it
}

func (p *PullRequest) heading() Heading {
	return Heading{p.Number, p.Title, webAddress(p.URL), p.ViewerDidAuthor}
}

// webAddress returns a fetched address if it is safe to link to.
func webAddress(url string) string {
	if strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://") {
		return url
	}
	return ""
}

// A Summary is a review's verdict and message.
type Summary struct {
	Author  string `json:"author"`
	Verdict string `json:"verdict"` // "approved", "asked for changes", ...
	Message string `json:"message"`
	URL     string `json:"url"`
}

func summaries(reviews []api.Review) []Summary {
	verdicts := map[string]string{
		"APPROVED": "approved", "CHANGES_REQUESTED": "asked for changes", "COMMENTED": "commented", "DISMISSED": "was dismissed",
	}
	all := []Summary{}
	for _, r := range reviews {
		if !isSilent(r) && r.State != api.Pending {
			all = append(all, Summary{authorOf(r.Author).Name, verdicts[r.State], storable(parseRemark(r.Body).comment), webAddress(r.URL)})
		}
	}
	return all
}

// isSilent reports whether a review is only the wrapper that GitHub puts around comments.
func isSilent(r api.Review) bool { return r.State == "COMMENTED" && parseRemark(r.Body).comment == "" }

func (p Pulled) String() string {
	text := fmt.Sprintf("Pull request %d: nothing new, %d open on GitHub.", p.Number, p.Open)
	if p.New+p.Updated+p.Deleted > 0 {
		text = fmt.Sprintf("Pull request %d: %s, %d updated, %d deleted, %d open on GitHub.", p.Number, handoff.Count(p.New, "new thread"), p.Updated, p.Deleted, p.Open)
	}
	if p.TakenBack > 0 {
		text += " Taken back from the agent until you have read what is new: " + handoff.Count(p.TakenBack, "thread") + "."
	}
	return text
}

// Pull brings the workspace's threads up to date with the pull request's, all at once or not at all.
func (p *PullRequest) Pull(ctx context.Context) (Pulled, error) {
	pulled, err := p.pull(ctx, true)
	if behind := p.CheckHead(); behind != nil {
		pulled.Warnings = append(pulled.Warnings, behind.Error())
	}
	return pulled, err
}

func (p *PullRequest) pull(ctx context.Context, importNew bool) (Pulled, error) {
	pulled := Pulled{Heading: p.heading(), Warnings: []string{}}
	said, err := p.client.Conversation(ctx, p.ID)
	if err != nil {
		return pulled, err
	}
	pulled.Reviews = summaries(said.Reviews)
	here, err := p.threadsHere()
	if err != nil {
		return pulled, err
	}
	var imports []review.Import
	for _, in := range p.incoming(said.Threads) {
		if !in.IsResolved {
			pulled.Open++
		}
		known := here.claim(in)
		key := store.Key{File: in.Path, ID: idFor(in.ID)}
		if known != nil {
			key = known.Key()
		} else if !importNew {
			continue
		} else if err := p.checkPath(in.Path); err != nil {
			pulled.Warnings = append(pulled.Warnings, fmt.Sprintf("%s was left out: %v", webAddress(in.comments[0].URL), err))
			continue
		}
		if m := p.merger(in, key, known); m != nil {
			pulled.count(m, known)
			imports = append(imports, review.Import{Key: key, Target: m.location.Target, Excerpt: m.location.isExcerpt, Records: m.records})
		}
	}
	for _, t := range here.byOrigin { // What no thread there has claimed is gone.
		if t.Origin.Review == p.ID && !t.Origin.Gone && !t.Deleted {
			pulled.Deleted++
			imports = append(imports, review.Import{Key: t.Key(), Records: goneRecords})
		}
	}
	return pulled, p.w.Import(ctx, imports)
}

func (p *Pulled) count(m *merger, known *store.Thread) {
	if known == nil {
		p.New++
		return
	}
	p.Updated++
	if slices.ContainsFunc(m.records(queue.Record{}, known), func(r queue.Record) bool { return r.Kind == queue.KindRoute }) {
		p.TakenBack++
	}
}

// checkPath refuses a fetched path that could not be a file of this workspace.
func (p *PullRequest) checkPath(file string) error {
	if !tree.IsDocument(file) || tree.IsPlan(file) || strings.ContainsAny(file, "\x00\\") || queue.IsLog(path.Base(file)) {
		return fmt.Errorf("%q cannot take comments", file)
	}
	_, err := p.w.View(file)
	return err
}

// Withheld returns the open threads of pull requests that have not been handed to the agent. It makes no request.
func Withheld(w *review.Workspace) (keys []store.Key, err error) {
	all, err := w.Store.All()
	for _, t := range all {
		if t.IsWithheld() && !t.Resolved {
			keys = append(keys, t.Key())
		}
	}
	return keys, err
}
