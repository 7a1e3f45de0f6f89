package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/uri"
)

// An edit replaces some bytes of one line.
type edit struct {
	name          string
	line, from, n int
	text          string
}

// editsIn returns a replacement, a deletion and a paste, each at the end, in the middle and at the start of a document.
// The first is the hardest: no comment has been followed yet, and the text differs from its snapshot only at the very end.
func editsIn(lines []string) (edits []edit) {
	for i, line := range []int{len(lines) - 16, len(lines) / 2, 0} {
		where := []string{"end", "middle", "start"}[i]
		line += slices.IndexFunc(lines[line:], func(l string) bool { return strings.HasPrefix(l, "It ") })
		edits = append(edits,
			edit{"replace at the " + where, line, 0, 2, "We"}, // The length stays the same.
			edit{"delete at the " + where, line, 0, 3, ""},
			edit{"paste at the " + where, line, 0, 0, strings.Repeat("Some words that were pasted in. ", 30)})
	}
	return edits
}

// measureEdits makes each edit in a buffer that equals its file, and undoes it. It returns the times by kind of edit.
func measureEdits(c *client, u uri.URI, text string, rounds int, version *int) map[string]samples {
	lines, times := strings.Split(text, "\n"), map[string]samples{}
	for range rounds {
		for _, e := range editsIn(lines) {
			undo := edit{"undo", e.line, e.from, len(e.text), lines[e.line][e.from : e.from+e.n]}
			for _, step := range []edit{e, undo} {
				time.Sleep(pause)
				measured := times[step.name]
				measured.time(func() { c.change(u, step, version) })
				times[step.name] = measured
			}
		}
	}
	return times
}

// change sends an edit, and returns the diagnostics that follow.
func (c *client) change(u uri.URI, e edit, version *int) []byte {
	*version++
	at := func(column int) object { return object{"line": e.line, "character": column} }
	c.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": u, "version": *version},
		"contentChanges": []object{{"range": object{"start": at(e.from), "end": at(e.from + e.n)}, "text": e.text}},
	})
	return c.await(fmt.Sprintf(`"version":%d,`, *version))
}

// slowest returns the kind of edit with the highest p95.
func slowest(times map[string]samples) string {
	return slices.MaxFunc(slices.Sorted(maps.Keys(times)), func(a, b string) int { return cmp.Compare(times[a].ms(95), times[b].ms(95)) })
}
