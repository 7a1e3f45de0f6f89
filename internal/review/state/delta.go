package state

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A delta turns one text into another. It is a list of edits with a space before each, such as " 120,4,bmV3": keep 120
// bytes, drop 4, and add these, in base64. The rest of the text is kept.
type delta string

func deltaBetween(from, to string) delta {
	skipped, tail := diff.Ends(from, to)
	a, b := strings.SplitAfter(from[skipped:len(from)-tail], "\n"), strings.SplitAfter(to[skipped:len(to)-tail], "\n")
	var edits strings.Builder
	next := 0
	for _, h := range diff.Lines(a, b) {
		for _, line := range a[next:h.A0] {
			skipped += len(line)
		}
		old, now := strings.Join(a[h.A0:h.A1], ""), strings.Join(b[h.B0:h.B1], "")
		head, tail := diff.Ends(old, now)
		fmt.Fprintf(&edits, " %d,%d,%s", skipped+head, len(old)-head-tail, base64.StdEncoding.EncodeToString([]byte(now[head:len(now)-tail])))
		skipped, next = tail, h.A1
	}
	return delta(edits.String())
}

// apply changes a text that is held in pieces, so that a long row of deltas copies no bytes. It reports false for a delta
// that is damaged.
func (d delta) apply(text []string) (changed []string, ok bool) {
	text = slices.Clone(text)
	pass := func(n uint64, keep bool) bool {
		for n > 0 && len(text) > 0 {
			size := min(n, uint64(len(text[0])))
			if keep {
				changed = append(changed, text[0][:size])
			}
			if text[0], n = text[0][size:], n-size; text[0] == "" {
				text = text[1:]
			}
		}
		return n == 0
	}
	for edit := range strings.FieldsSeq(string(d)) {
		parts := strings.Split(edit, ",")
		if len(parts) != 3 {
			return nil, false
		}
		keep, badKeep := strconv.ParseUint(parts[0], 10, 31)
		drop, badDrop := strconv.ParseUint(parts[1], 10, 31)
		added, badBytes := base64.StdEncoding.DecodeString(parts[2])
		if cmp.Or(badKeep, badDrop, badBytes) != nil || !pass(keep, true) || !pass(drop, false) {
			return nil, false
		}
		changed = append(changed, string(added))
	}
	return append(changed, text...), true
}
