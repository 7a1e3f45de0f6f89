package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/github/api"
)

// Pushed is what a push did.
type Pushed struct {
	// URL is that of the review, or else of the pull request.
	URL      string   `json:"url"`
	Summary  string   `json:"summary"`
	Warnings []string `json:"warnings"`
}

// Push publishes one review, and then the resolves. If it fails or is killed, running it again finishes it.
func (p *PullRequest) Push(ctx context.Context, wishes Wishes) (Pushed, error) {
	release, err := p.w.Presence.Claim("push")
	if err != nil {
		return Pushed{}, err
	}
	defer release()
	d, err := p.Preview(ctx, wishes)
	switch {
	case err != nil:
		return Pushed{}, err
	case wishes.Shown != "" && wishes.Shown != d.Digest:
		return Pushed{}, errors.New("the review or the pull request has changed since the preview, so nothing was published; look at it again")
	case d.Verdict != "" && d.Pending != "" && !wishes.WithPending:
		return Pushed{}, errors.New(d.Pending + " Nothing was published. Submit or discard it there, or pass --with-pending to submit it with this one")
	}
	pushed := Pushed{URL: d.URL, Summary: d.summary(), Warnings: []string{}}
	if d.Verdict != "" {
		if pushed.URL, err = p.submit(ctx, d, &pushed.Warnings); err != nil {
			return pushed, err
		}
	}
	var failures []error
	for _, item := range d.Items {
		if item.Kind == kindResolve || item.Kind == kindReopen {
			if err := p.client.SetResolved(ctx, item.remote, item.Kind == kindResolve); err != nil {
				failures = append(failures, fmt.Errorf("cannot %s %s: %w", item.Kind, item.Where, err))
				if _, isOwn := errors.AsType[*api.Refusal](err); !isOwn {
					break
				}
			}
		}
	}
	if err := errors.Join(append(failures, p.confirm(ctx, d))...); err != nil && d.Verdict != "" {
		return pushed, fmt.Errorf("the review is published at %s, but not all is done:\n%w", pushed.URL, err)
	} else if err != nil {
		return pushed, err
	}
	return pushed, nil
}

// submit fills the pending review with what it lacks, and publishes it.
func (p *PullRequest) submit(ctx context.Context, d *Draft, warnings *[]string) (url string, err error) {
	review, err := p.resume(ctx, d)
	if err != nil {
		return "", err
	}
	comments := slices.DeleteFunc(slices.Clone(d.Items), func(item Item) bool { return item.body == "" })
	threads := map[string]string{} // GitHub's id of each new one
	for i, item := range comments {
		if at := slices.IndexFunc(review.ours, item.isIn); at >= 0 {
			threads[item.thread] = review.ours[at].thread
			continue
		}
		p.progress(fmt.Sprintf("Adding %d of %d: %s", i+1, len(comments), item.Where))
		if item.Kind == kindReply {
			err = p.client.AddReply(ctx, review.ID, cmp.Or(item.remote, threads[item.thread]), item.body)
		} else if threads[item.thread], err = p.client.AddThread(ctx, review.ID, item.file, item.lines, item.body); errors.Is(err, api.ErrOutsideDiff) {
			*warnings = append(*warnings, item.Where+": GitHub refused these lines, so the comment is on the file")
			threads[item.thread], err = p.client.AddThread(ctx, review.ID, item.file, api.Lines{}, item.onFile)
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", item.Where, err)
		}
	}
	url, err = p.client.Submit(ctx, review.ID, verdicts[d.Verdict].event, paragraphs(review.message(), d.Message))
	return webAddress(url), err
}

// confirm ties the threads here to what GitHub now shows, and names any comment that it took and then dropped.
func (p *PullRequest) confirm(ctx context.Context, d *Draft) error {
	if _, err := p.pull(ctx, false); err != nil {
		return err
	}
	all, err := p.w.Store.Ever()
	published := map[string]bool{}
	for _, t := range all {
		published[t.ID] = published[t.ID] || t.Origin != nil || t.Deleted
		for _, reply := range t.Replies {
			published[reply.ID] = published[reply.ID] || reply.Origin != nil
		}
	}
	for _, item := range d.Items {
		if item.id != "" && !published[item.id] {
			err = errors.Join(err, fmt.Errorf("%s: GitHub does not show this %s; it is still here, and the next push tries again", item.Where, item.Kind))
		}
	}
	return err
}
