package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/browser"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/preview"
)

// tabGrace is how long an open tab gets to show an ask before a new one is opened. A tab whose server has stopped tries
// again every two seconds.
const tabGrace = 3 * time.Second

// A host keeps an ask before the reviewer: on a running server if there is one, and else on its own.
type host struct {
	ws        *review.Workspace
	log       io.Writer
	noBrowser bool
	change    *preview.Change // set if the ask is about one

	files  []string
	query  string
	own    *preview.Server
	origin string    // of the server in use
	openAt time.Time // when to open a tab; zero once one is open
}

// ask shows some files, and hands the verdict on them to deliver.
func (h *host) ask(ctx context.Context, ask runs.Ask, deliver func(*handoff.Batch) error) error {
	ask, leave, err := h.ws.Runs.Ask(context.WithoutCancel(ctx), ask)
	if err != nil {
		return err
	}
	defer leave()
	defer func() {
		if h.own != nil {
			_ = h.own.Close() // The verdict has been delivered, or is kept.
		}
	}()
	h.files, h.query = ask.Files, ask.Change
	h.ws.Watch()
	return handoff.Answer(ctx, h.ws, ask, h.attend, deliver)
}

// attend sees to it that a server is up and that a tab shows the ask. Another process's server may stop at any time.
func (h *host) attend(status runs.Status) (err error) {
	if h.own == nil && !slices.Contains(status.Servers, h.origin) {
		if status.ServerUp {
			h.origin = status.Servers[0]
		} else if h.own, err = preview.Start(h.ws, h.options()); err != nil {
			return err
		}
		fmt.Fprintln(h.log, "serving at", h.url())
		if h.openAt = time.Now(); h.mayHaveTab(status) {
			h.openAt = h.openAt.Add(tabGrace)
		}
	}
	switch {
	case h.noBrowser || slices.ContainsFunc(status.Pages, func(file string) bool { return slices.Contains(h.files, file) }):
		h.openAt = time.Time{}
	case !h.openAt.IsZero() && !time.Now().Before(h.openAt):
		h.openAt = time.Time{}
		if err := browser.Open(h.url()); err != nil {
			fmt.Fprintf(h.log, "[open] %v. Open the address above yourself.\n", err)
		}
	}
	return nil
}

func (h *host) options() preview.Options {
	if h.change != nil {
		return preview.Options{Change: h.change}
	}
	return preview.Options{Paths: h.files}
}

// mayHaveTab reports whether a tab is open, or may be left from an earlier round.
func (h *host) mayHaveTab(status runs.Status) bool {
	return len(status.Pages) > 0 || status.Last != nil || h.origin != "" && h.own != nil
}

func (h *host) url() string {
	if h.own != nil {
		return h.own.URL(h.files[0])
	}
	return preview.URLAt(h.ws, h.origin, h.files[0], h.query)
}
