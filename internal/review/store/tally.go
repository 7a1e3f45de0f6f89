package store

import (
	"hash/maphash"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/journal"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A tally compares one folder's shared or private queues with the journal's copies of them. Lines are compared by hash,
// so that the journal is hardly ever parsed. Both mostly only grow, and then only the new lines are looked at.
type tally struct {
	queued map[string][]*queue.Line // by document, as last seen
	copies map[string]journalCopy   // by document

	isQueued, isJournaled map[uint64]bool
	// unsaved are the lines that the journal lacks, and unqueued those that only it has.
	unsaved, unqueued []tallied
}

type tallied struct {
	document string
	sum      uint64
	line     *queue.Line // nil for one of the journal
}

// A journalCopy says how far one of the journal's files has been read.
type journalCopy struct {
	version string
	// last is the hash of its last line, and lastAt where that starts. Pruning the file moves or removes that line.
	last   uint64
	lastAt int64
}

var seed = maphash.MakeSeed()

func sumOf(raw []byte) uint64 { return maphash.Bytes(seed, raw) }

// update brings the tally up to date.
func (t *tally) update(logs *queue.Logs, copies journal.Copies) {
	if t.copies == nil || !t.readQueues(logs) || !t.readJournal(copies) {
		// Start afresh. An empty tally has seen no line that could be gone, so neither step can fail.
		*t = tally{copies: map[string]journalCopy{}, isQueued: map[uint64]bool{}, isJournaled: map[uint64]bool{}}
		t.readQueues(logs)
		t.readJournal(copies)
	}
	t.unsaved = slices.DeleteFunc(t.unsaved, func(l tallied) bool { return t.isJournaled[l.sum] })
	t.unqueued = slices.DeleteFunc(t.unqueued, func(l tallied) bool { return t.isQueued[l.sum] })
}

// readQueues adds the queues' new lines. It reports false if any that it had seen are gone.
func (t *tally) readQueues(logs *queue.Logs) bool {
	for document, seen := range t.queued {
		if now := logs.Lines[document]; len(now) < len(seen) || !slices.Equal(now[:len(seen)], seen) {
			return false
		}
	}
	for document, lines := range logs.Lines {
		for _, l := range lines[len(t.queued[document]):] {
			sum := sumOf(l.Raw)
			if t.isQueued[sum] = true; !t.isJournaled[sum] {
				t.unsaved = append(t.unsaved, tallied{document, sum, l})
			}
		}
	}
	t.queued = logs.Lines
	return true
}

// readJournal adds the journal's new lines. It reads each file from the last line that it had seen, and reports false if that
// line is no longer in its place.
func (t *tally) readJournal(copies journal.Copies) bool {
	versions := copies.Versions()
	for document := range t.copies {
		if versions[document] == "" {
			return false
		}
	}
	for document, version := range versions {
		read := t.copies[document]
		if read.version == version {
			continue
		}
		isInPlace := read.last == 0
		for at, raw := range copies.From(document, read.lastAt) {
			sum := sumOf(raw)
			if isInPlace {
				read.last, read.lastAt = sum, at
				t.isJournaled[sum], t.unqueued = true, append(t.unqueued, tallied{document: document, sum: sum})
			} else if isInPlace = at == read.lastAt && sum == read.last; !isInPlace {
				break
			}
		}
		if !isInPlace {
			return false
		}
		read.version = version
		t.copies[document] = read
	}
	return true
}

// onlyJournaled returns the lines that no queue has, by document.
func (t *tally) onlyJournaled(copies journal.Copies) map[string][][]byte {
	lines := map[string][][]byte{}
	for _, l := range t.unqueued {
		if _, read := lines[l.document]; !read {
			lines[l.document] = slices.DeleteFunc(copies.Lines(l.document), func(raw []byte) bool { return t.isQueued[sumOf(raw)] })
		}
	}
	return lines
}
