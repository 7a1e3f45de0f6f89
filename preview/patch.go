package preview

import (
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// sliceSize is how much source one message adds to a document that is still loading. The page handles input
// between messages, so larger slices load sooner and make it stutter.
const sliceSize = 96 << 10

// A patch replaces Remove chunks from Start on. See web/wire.js.
type patch struct {
	Type     string  `json:"type"`
	Revision string  `json:"revision"`
	Start    int     `json:"start"`
	Remove   int     `json:"remove"`
	Chunks   []chunk `json:"chunks"`
	More     bool    `json:"more"`
}

type chunk struct {
	Key   string  `json:"key"`
	Count int     `json:"count"`
	HTML  *string `json:"html,omitempty"` // nil if the page has it already, among those that the patch removes
	// With Amends, the chunk is the one that stood in its place, and HTML only the part of it that is new.
	Amends *amendment `json:"amends,omitempty"`
}

// An amendment is a [document.Amendment].
type amendment struct {
	Parent int `json:"parent"`
	After  int `json:"after"`
	Before int `json:"before"`
	Next   int `json:"next"`
}

// nextPatch returns the change that takes a page with the chunks `have` towards `want`. Only new chunks are rendered.
// `sent` are the chunks that `have` names, if known: a long one that has changed is then sent only in part.
// When it only adds to the end, it stops after about limit bytes of source and sets More.
func nextPatch(have []string, sent, want []document.Chunk, limit int, render func(document.Chunk) string) patch {
	start, tail := 0, 0
	for start < min(len(have), len(want)) && have[start] == want[start].Key {
		start++
	}
	for tail < min(len(have), len(want))-start && have[len(have)-1-tail] == want[len(want)-1-tail].Key {
		tail++
	}
	p := patch{Type: "patch", Start: start, Remove: len(have) - tail - start, Chunks: []chunk{}}
	spare := make(map[string]int, p.Remove)
	for _, key := range have[start : start+p.Remove] {
		spare[key]++
	}
	middle := want[start : len(want)-tail]
	isWanted := func(key string) bool {
		return slices.ContainsFunc(middle, func(c document.Chunk) bool { return c.Key == key })
	}
	for i, c := range middle {
		if p.More = limit <= 0 && tail == 0 && p.Remove == 0; p.More {
			break
		}
		next := chunk{Key: c.Key, Count: c.Count}
		if spare[c.Key]--; spare[c.Key] < 0 {
			part := c
			if at := start + i; len(middle) == p.Remove && at < len(sent) && sent[at].Key == have[at] {
				if a, ok := c.Amend(sent[at]); ok && !isWanted(have[at]) {
					part, next.Amends = a.With, &amendment{a.Parent, a.After, a.Before, a.Next}
				}
			}
			next.HTML = new(render(part))
		}
		p.Chunks, limit = append(p.Chunks, next), limit-(c.Range.End-c.Range.Start)
	}
	return p
}
