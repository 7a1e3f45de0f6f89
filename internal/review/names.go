package review

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/queue"
)

// ErrUnknownID is the answer for an id that names no thread.
var ErrUnknownID = errors.New("no comment has the id")

func unknownID(id string) error { return fmt.Errorf("%w %q", ErrUnknownID, id) }

func refOf(number int) string { return fmt.Sprintf("%02d", number) }

// asRef reads a short number as a ref, with or without leading zeros.
func asRef(text string) (string, bool) {
	number, err := strconv.ParseUint(text, 10, 31)
	return refOf(int(number)), err == nil && len(text) < 6
}

// markNamed returns the mark of any run whose ref a name is, or nil. Refs never restart, so there is at most one.
func (w *Workspace) markNamed(name string) (*Mark, error) {
	ref, isRef := asRef(name)
	if !isRef {
		return nil, nil
	}
	l, err := w.loadLedger()
	if err != nil {
		return nil, err
	}
	for _, run := range l.Runs {
		if m, err := run.mark(ref); err == nil {
			return m, nil
		}
	}
	return nil, nil
}

func (w *Workspace) findLive(name string) (stored, error) { return w.find(name, false) }

// find returns the live, or else the deleted, thread that a name stands for: its id, a unique prefix
// of that, or the ref of one of its marks. A whole id in a known folder needs no walk.
func (w *Workspace) find(name string, deleted bool) (stored, error) {
	matches, err := w.startingWith(name, deleted)
	if t, whole := matches[name]; whole || err != nil {
		return t, err
	}
	ids := slices.Sorted(maps.Keys(matches))
	switch m, err := w.markNamed(name); {
	case err != nil:
		return stored{}, err
	case m != nil:
		if others := slices.DeleteFunc(ids, func(id string) bool { return id == m.Thread }); len(others) > 0 {
			return stored{}, fmt.Errorf("%q is ambiguous: it is mark %s (id %s), and the start of the id %s; give more of the id that you mean",
				name, m.Ref, m.Thread, others[0])
		}
		return w.threadOf(m, deleted)
	case len(ids) == 0:
		return stored{}, unknownID(name)
	case len(ids) > 1:
		return stored{}, fmt.Errorf("%d comments have an id that starts with %q, such as %s and %s", len(ids), name, ids[0], ids[1])
	}
	return matches[ids[0]], nil
}

// threadOf returns a mark's thread from whichever queue has it now.
func (w *Workspace) threadOf(m *Mark, deleted bool) (stored, error) {
	matches, err := w.startingWith(m.Thread, deleted)
	switch t, ok := matches[m.Thread]; {
	case ok || err != nil:
		return t, err
	case deleted:
		return stored{}, fmt.Errorf("mark %s is not deleted", m.Ref)
	}
	return stored{}, fmt.Errorf("mark %s was deleted", m.Ref)
}

// startingWith returns the threads whose ids have a prefix, by id. It may stop at one whose whole id that is.
func (w *Workspace) startingWith(idPrefix string, deleted bool) (map[string]stored, error) {
	if idPrefix == "" {
		return nil, nil
	}
	matches := w.match(w.knownFolders(), idPrefix, deleted)
	if _, whole := matches[idPrefix]; whole {
		return matches, nil
	}
	dirs, err := w.queueFolders()
	if err != nil {
		return nil, err
	}
	return w.match(dirs, idPrefix, deleted), nil
}

func (w *Workspace) match(dirs []string, idPrefix string, deleted bool) map[string]stored {
	matches := map[string]stored{}
	w.eachQueue(dirs, func(dir string, c *queue.Contents) {
		for name, threads := range c.Threads {
			for i := range threads {
				t := &threads[i]
				if t.Deleted != deleted || t.MovedTo != "" || !strings.HasPrefix(t.ID, idPrefix) {
					continue
				}
				// A copied queue has one id in two places. Take the one that is open, then the newer.
				found := stored{t, path.Join(dir, name)}
				other, twice := matches[t.ID]
				if !twice || other.Resolved && !t.Resolved ||
					other.Resolved == t.Resolved && cmp.Or(t.Newest.Compare(other.Newest), cmp.Compare(other.home, found.home)) > 0 {
					matches[t.ID] = found
				}
			}
		}
	})
	return matches
}
