package mcp

import (
	"context"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/queue"
)

type listInput struct {
	pathsInput
	All        bool        `json:"all,omitempty" jsonschema:"include resolved threads"`
	For        queue.Party `json:"for,omitempty" jsonschema:"only threads for agent, or for human"`
	Mentions   string      `json:"mentions,omitempty" jsonschema:"only threads that mention this email address"`
	Everywhere bool        `json:"everywhere,omitempty" jsonschema:"include threads that are set aside, as on another branch"`
	pageInput
}

type listResult struct {
	paging
	handoff.Listing
}

type summaryResult struct {
	paging
	handoff.Totals
}

func (s *server) addListTools() {
	addTool(s, "list", reads, "List review threads, with where each is in its file now. A long list comes in pages.", s.list)
	addTool(s, "summary", reads, "Give the review's totals, and each comment that is still open, in pages if there are many.", s.summary)
}

func (s *server) list(_ context.Context, in listInput) (listResult, error) {
	files, err := s.files(in.Paths...)
	if err != nil {
		return listResult{}, err
	}
	filter := handoff.Filter{Paths: files, All: in.All, For: in.For, Mentions: in.Mentions, Everywhere: in.Everywhere, By: queue.Agent}
	page, at, err := pageOf(s, "list", filter, in.Page, func() (pages []handoff.Listing, err error) {
		listing, err := handoff.List(s.ws, filter)
		for _, threads := range divide(listing.Threads, sizeOf(listing.Warnings)) {
			listing.Threads = threads
			pages = append(pages, listing)
			listing.Warnings = nil
		}
		return pages, err
	})
	return listResult{at, page}, err
}

func (s *server) summary(_ context.Context, in pageInput) (summaryResult, error) {
	page, at, err := pageOf(s, "summary", nil, in.Page, func() (pages []handoff.Totals, err error) {
		totals, err := handoff.Summarise(s.ws, queue.Agent)
		for _, open := range divide(totals.Open, sizeOf(totals.Files)) {
			totals.Open = open
			pages = append(pages, totals)
			totals.Files = []string{}
		}
		return pages, err
	})
	return summaryResult{at, page}, err
}
