package mcp

import (
	"encoding/json"
	"fmt"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
)

// pageSize is in bytes. The strictest client, Copilot CLI, cuts a result at 20 KiB.
const pageSize = 18 << 10

type pageInput struct {
	Page int `json:"page,omitempty" jsonschema:"read this page of the result that the same arguments gave last"`
}

// paging says which part of a long result this is.
type paging struct {
	// Next comes first, so that it is read even if the rest is cut.
	Next  string `json:"next,omitempty" jsonschema:"what to call for the rest"`
	Page  int    `json:"page"`
	Pages int    `json:"pages"`
}

// A longResult is the pages of one call. They are kept until the last is read, so that an agent which resolves the threads
// of one page misses none on the next.
type longResult struct {
	call  string
	pages any
}

// pageOf returns one page of what read gives. arguments are the call's, without the page.
func pageOf[T any](s *server, verb string, arguments any, number int, read func() ([]T, error)) (page T, at paging, err error) {
	call := fmt.Sprintf("%s %#v", verb, arguments)
	var pages []T
	if last := s.long.Load(); number > 1 && last != nil && last.call == call {
		pages = last.pages.([]T)
	} else if pages, err = read(); err != nil {
		return page, at, err
	}
	at = paging{Page: max(number, 1), Pages: len(pages)}
	switch {
	case at.Page > at.Pages:
		return page, at, fmt.Errorf("the result has %s", handoff.Count(at.Pages, "page"))
	case at.Page < at.Pages:
		at.Next = fmt.Sprintf("This is page %d of %d. For more, call sidenote_%s with the same arguments and page %d.", at.Page, at.Pages, verb, at.Page+1)
		s.long.Store(&longResult{call, pages})
	case at.Pages > 1:
		s.long.Store(nil)
	}
	return pages[at.Page-1], at, nil
}

// divide cuts items into runs of at most a page each, of which the first has some bytes taken already. An item that is
// larger than a page stays whole. There is always one run, and none is nil.
func divide[T any](items []T, taken int) [][]T {
	runs := [][]T{{}}
	for _, item := range items {
		size := sizeOf(item)
		if len(runs[len(runs)-1]) > 0 && taken+size > pageSize {
			runs, taken = append(runs, nil), 0
		}
		runs[len(runs)-1], taken = append(runs[len(runs)-1], item), taken+size
	}
	return runs
}

func sizeOf(value any) int {
	data, _ := json.Marshal(value) // Our own types always encode.
	return len(data) + len(",")
}
