package state

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/diff"
)

// A delta is a snapshot that is stored as its difference from a whole one, its base. So a long document that is reviewed
// for many rounds takes its room about once. No delta is made from another.
//
// Its first line is the base's revision. Each edit is then a line "KEEP DROP ADD" and ADD bytes: keep so many bytes of
// the base, drop so many, and add these. The rest of the base is kept.
const deltaSuffix = ".delta"

const (
	// minBase is the shortest text that is worth a delta, since any file takes a block of the disk.
	minBase = 32 << 10
	// A delta is less than one part in maxDeltaShare of its text. With a greater share, deltas from an old base pile up.
	maxDeltaShare = 16
	// basesFile lists the latest maxBases long snapshots that are whole. The triedBases nearest in size are tried.
	basesFile  = "bases.json"
	maxBases   = 64
	triedBases = 2
)

type base struct {
	Revision string `json:"revision"`
	Size     int    `json:"size"`
}

func (d *Dir) bases() (bases []base) {
	data, _ := d.Read(basesFile)
	_ = json.Unmarshal(data, &bases) // Without the list, the next snapshot is whole.
	return bases
}

func (d *Dir) offerBase(revision string, size int) {
	if size >= minBase {
		bases := append([]base{{revision, size}}, d.bases()...)
		data, _ := json.Marshal(bases[:min(len(bases), maxBases)]) // It is plain.
		_ = d.write(basesFile, string(data))
	}
}

// deltaOf returns a text as a delta, if some whole snapshot is near enough to it.
func (d *Dir) deltaOf(text string) (string, bool) {
	if len(text) < minBase {
		return "", false
	}
	distance := func(b base) int { return max(b.Size-len(text), len(text)-b.Size) }
	bases := slices.DeleteFunc(d.bases(), func(b base) bool { return distance(b) > len(text)/maxDeltaShare })
	slices.SortStableFunc(bases, func(a, b base) int { return distance(a) - distance(b) })
	for _, b := range bases[:min(len(bases), triedBases)] {
		if from, ok := d.whole(b.Revision); ok && document.Revision(from) == b.Revision {
			if edits := editsBetween(from, text); len(edits) < len(text)/maxDeltaShare {
				return b.Revision + "\n" + edits, true
			}
		}
	}
	return "", false
}

func editsBetween(from, to string) string {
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
		fmt.Fprintf(&edits, "%d %d %d\n%s", skipped+head, len(old)-head-tail, len(now)-head-tail, now[head:len(now)-tail])
		skipped, next = tail, h.A1
	}
	return edits.String()
}

func (d *Dir) delta(revision string) (base, edits string, ok bool) {
	content, _ := d.whole(revision + deltaSuffix)
	return strings.Cut(content, "\n")
}

// patched returns the text that a revision's delta gives.
func (d *Dir) patched(revision string) (string, bool) {
	base, edits, ok := d.delta(revision)
	if !ok {
		return "", false
	}
	rest, ok := d.whole(base)
	var text strings.Builder
	text.Grow(len(rest) + len(edits))
	for ok && edits != "" {
		var header string
		header, edits, _ = strings.Cut(edits, "\n")
		var sizes []int
		for field := range strings.FieldsSeq(header) {
			if size, err := strconv.ParseUint(field, 10, 30); err == nil {
				sizes = append(sizes, int(size))
			}
		}
		if len(sizes) != 3 || sizes[0]+sizes[1] > len(rest) || sizes[2] > len(edits) {
			return "", false
		}
		text.WriteString(rest[:sizes[0]])
		text.WriteString(edits[:sizes[2]])
		rest, edits = rest[sizes[0]+sizes[1]:], edits[sizes[2]:]
	}
	text.WriteString(rest)
	return text.String(), ok
}
