package state

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// A long text that is reviewed for many rounds takes its room once. Its first snapshot is whole, and each later one is a
// delta from an earlier one. Together they are a chain, which is kept and collected as one.
//
// All chains are in one file, since a file for each delta would take a block of the disk. A line is "REVISION SIZE" for a
// whole snapshot, or "REVISION SIZE PARENT DELTA". A parent comes before its children.
const chainsFile = "chains"

const (
	// minChained is the shortest text that is worth a delta. Shorter ones stay whole, where every release finds them.
	minChained = 32 << 10
	// A delta is less than one part in maxDeltaShare of its text. With a greater share, the file grows slow to read.
	maxDeltaShare = 16
	// maxChains bounds that file. Beyond it, snapshots are whole until some are collected.
	maxChains = maxFile / 2
	// maxDepth is how many deltas lead to a snapshot at most. With more, it is slower to read and stays longer.
	maxDepth = 512
	// A new text is compared with the nearest in size among each chain's latestLinks, in at most triedChains. A document
	// and the checkpoints that hold it can take turns in one chain.
	latestLinks = 4
	triedChains = 2
)

// A link is one snapshot of a chain.
type link struct {
	line     string
	revision string
	size     int
	root     string // the revision of the chain's whole snapshot
	parent   *link  // nil for that one
	delta    delta
	depth    int
}

// chains is the file at one moment. It never changes.
type chains struct {
	links      []*link
	byRevision map[string]*link
	size       int
	unreadable bool // The file is there, so it may have links.
}

// A chainsCache holds the file as it was last read.
type chainsCache struct {
	mu    sync.Mutex
	stamp disk.Stamp
	last  chains
}

// chains reads the file. Without it, only the whole snapshots are there.
func (d *Dir) chains() chains {
	c := &d.chained
	c.mu.Lock()
	defer c.mu.Unlock()
	info, err := disk.Regular(d.root, path.Join(Name, chainsFile))
	if err != nil {
		return chains{}
	}
	if !c.stamp.Matches(info) {
		stamp := disk.StampOf(info)
		data, err := d.Read(chainsFile)
		if err != nil {
			return chains{unreadable: true}
		}
		c.stamp, c.last = stamp, parseChains(string(data))
	}
	return c.last
}

// parseChains passes over a line that is torn, or whose parent is missing.
func parseChains(text string) chains {
	c := chains{byRevision: map[string]*link{}, size: len(text)}
	for line := range strings.SplitSeq(text, "\n") {
		revision, rest, _ := strings.Cut(line, " ")
		size, rest, _ := strings.Cut(rest, " ")
		parent, edits, _ := strings.Cut(rest, " ")
		l := &link{line: line, revision: revision, root: revision, parent: c.byRevision[parent], delta: delta(edits)}
		if l.parent != nil {
			l.root, l.depth = l.parent.root, l.parent.depth+1
		}
		var err error
		if l.size, err = strconv.Atoi(size); err == nil && (parent == "") == (l.parent == nil) && l.depth <= maxDepth {
			c.links, c.byRevision[revision] = append(c.links, l), l
		}
	}
	return c
}

// textOf applies the deltas that lead to a link, which may be nil.
func (d *Dir) textOf(l *link) (string, bool) {
	if l == nil {
		return "", false
	}
	deltas := make([]delta, l.depth)
	for ; l.parent != nil; l = l.parent {
		deltas[l.depth-1] = l.delta
	}
	root, ok := d.whole(l.root)
	text := []string{root}
	for i := 0; i < len(deltas) && ok; i++ {
		text, ok = deltas[i].apply(text)
	}
	return strings.Join(text, ""), ok
}

// nearest returns the links that a text of some size is most likely to differ little from, one for each chain.
func (c chains) nearest(size int) (found []*link) {
	distance := func(l *link) int { return max(l.size-size, size-l.size) }
	var latest []*link
	later := map[string]int{}
	for _, l := range slices.Backward(c.links) {
		if later[l.root]++; later[l.root] <= latestLinks && l.depth < maxDepth && distance(l) <= size/maxDeltaShare {
			latest = append(latest, l)
		}
	}
	slices.SortStableFunc(latest, func(a, b *link) int { return distance(a) - distance(b) })
	for _, l := range latest {
		if len(found) < triedChains && !slices.ContainsFunc(found, func(other *link) bool { return other.root == l.root }) {
			found = append(found, l)
		}
	}
	return found
}

// extendChain stores a text as a delta, and returns its chain's root. That is "" if no snapshot is near enough to it.
func (d *Dir) extendChain(revision, text string) (root string, err error) {
	c := d.chains()
	if c.size > maxChains {
		return "", nil
	}
	for _, parent := range c.nearest(len(text)) {
		if from, ok := d.textOf(parent); isRevision(parent.revision, from, ok) {
			if edits := deltaBetween(from, text); len(edits) < len(text)/maxDeltaShare {
				return parent.root, d.appendLine(chainsFile, fmt.Sprintf("%s %d %s%s", revision, len(text), parent.revision, edits))
			}
		}
	}
	return "", nil
}

// startChain offers a whole snapshot as the parent of later ones.
func (d *Dir) startChain(revision string, size int) {
	_ = d.appendLine(chainsFile, fmt.Sprint(revision, " ", size)) // Without the line, the next snapshot is whole too.
}

// dropChains removes the chains whose whole snapshot is certainly gone.
func (d *Dir) dropChains(c chains) {
	var kept strings.Builder
	isGone := map[string]bool{}
	for _, l := range c.links {
		if l.parent == nil {
			_, err := d.root.Lstat(path.Join(Name, snapshots, l.root))
			isGone[l.root] = errors.Is(err, fs.ErrNotExist)
		}
		if !isGone[l.root] {
			kept.WriteString("\n" + l.line)
		}
	}
	if kept.Len() < c.size {
		_ = d.write(chainsFile, kept.String()) // What stays is only clutter.
	}
}
