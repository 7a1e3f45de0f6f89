package handoff

import (
	"encoding/json"
	"slices"
)

// Pages divides a batch into batches of about limit bytes of JSON each, for a client that cuts a long result. Each mark is
// on the same page as its thread and its block. The first page has the rules and the message, and all have the summary.
// One thread that is larger than the limit has a page to itself, and is not cut.
func (b *Batch) Pages(limit int) []Batch {
	if sizeOf(b) <= limit {
		return []Batch{*b}
	}
	blank := Batch{
		ID: b.ID, Lease: b.Lease, SentAt: b.SentAt, Verdict: b.Verdict, Summary: b.Summary, Instructions: []string{},
		Marks: []Mark{}, Targets: []Target{}, Detached: []Target{}, Images: []Image{}, OverflowVisual: []Overflow{},
	}
	first := blank
	first.Instructions, first.Message, first.Images, first.Warnings = b.Instructions, b.Message, b.Images, b.Warnings
	p := &pager{pages: []Batch{first}, blank: blank, limit: limit, used: sizeOf(first), marks: map[string]Mark{}}
	for _, mark := range b.Marks {
		p.marks[mark.Ref] = mark
	}
	for _, target := range slices.Concat(b.Targets, b.Detached) {
		p.addTarget(target)
	}
	spread(p, b.Settled, func(page *Batch) *[]Settled { return &page.Settled })
	spread(p, b.Rejected, func(page *Batch) *[]Rejected { return &page.Rejected })
	spread(p, b.OverflowVisual, func(page *Batch) *[]Overflow { return &page.OverflowVisual })
	for file, revision := range b.Approved {
		page := p.room(sizeOf(file) + sizeOf(revision))
		if page.Approved == nil {
			page.Approved = map[string]string{}
		}
		page.Approved[file] = revision
	}
	return p.pages
}

func sizeOf(value any) int {
	data, _ := json.Marshal(value) // Our own types always encode.
	return len(data) + 1
}

// A pager fills pages in order.
type pager struct {
	pages       []Batch
	blank       Batch
	limit, used int
	marks       map[string]Mark // by ref
}

// room returns the page that takes some more bytes.
func (p *pager) room(size int) *Batch {
	if p.used+size > p.limit {
		p.pages, p.used = append(p.pages, p.blank), sizeOf(p.blank)
	}
	p.used += size
	return &p.pages[len(p.pages)-1]
}

func spread[T any](p *pager, items []T, in func(*Batch) *[]T) {
	for _, item := range items {
		page := p.room(sizeOf(item))
		*in(page) = append(*in(page), item)
	}
}

// addTarget repeats a block on each page that has some of its threads.
func (p *pager) addTarget(whole Target) {
	bare := whole
	bare.Threads, bare.HumanEdits = []Thread{}, []HumanEdit{}
	var part *Target
	// next returns the block's part on the page that has room for one more of its threads or edits.
	next := func(size int) *Batch {
		if part == nil || p.used+size > p.limit {
			part, size = nil, size+sizeOf(bare)
		}
		page := p.room(size)
		if list := &page.Targets; part == nil {
			if bare.Orphaned {
				list = &page.Detached
			}
			*list = append(*list, bare)
			part = &(*list)[len(*list)-1]
		}
		return page
	}
	anchors := map[string]*Anchor{}
	for _, t := range whole.Threads {
		if t.Anchor == nil { // The thread that has it may be on another page.
			t.Anchor, t.SameAnchorAs = anchors[t.SameAnchorAs], ""
		}
		anchors[t.ID] = t.Anchor
		mark, isMark := p.marks[t.Ref]
		if page := next(sizeOf(t) + sizeOf(mark)); isMark {
			page.Marks = append(page.Marks, mark)
		}
		part.Threads = append(part.Threads, t)
	}
	for _, edit := range whole.HumanEdits {
		next(sizeOf(edit))
		part.HumanEdits = append(part.HumanEdits, edit)
	}
}
