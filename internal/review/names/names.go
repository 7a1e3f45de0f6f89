package names

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// Names looks up a workspace's threads. It has no state of its own.
type Names struct {
	store     *store.Store
	markNamed func(ref string) (*runs.Mark, error)
}

// New returns the names of a store's threads. markNamed is [runs.Runs.MarkNamed].
func New(s *store.Store, markNamed func(ref string) (*runs.Mark, error)) Names {
	return Names{s, markNamed}
}

// Lookup finds the thread that a person or an agent has named: by its id, a unique prefix of that, or the ref of one of
// its marks. A ref wins over a prefix. It refuses an id that two files hold, as after `cp -r docs v2`, unless in names one
// of them.
func (n Names) Lookup(name, in string) (store.Key, error) {
	t, err := n.lookup(name, in, true)
	if err != nil {
		return store.Key{}, err
	}
	return t.Key(), t.CheckListed()
}

// LookupUnlisted is Lookup for a thread that is deleted or set aside.
func (n Names) LookupUnlisted(name, in string) (store.Key, error) {
	t, err := n.lookup(name, in, false)
	if err != nil {
		return store.Key{}, err
	}
	return t.Key(), nil
}

// lookup prefers the threads that are listed, or those that are not. It falls back on the others, so that the caller can
// say what is the matter with one.
func (n Names) lookup(name, in string, listed bool) (store.Thread, error) {
	all, err := n.startingWith(name, in)
	if err != nil {
		return store.Thread{}, err
	}
	matches := slices.DeleteFunc(slices.Clone(all), func(t store.Thread) bool { return t.IsListed() != listed })
	if whole := slices.DeleteFunc(slices.Clone(matches), func(t store.Thread) bool { return t.ID != name }); len(whole) > 0 {
		return theOne(name, whole)
	}
	m, err := n.markNamed(name)
	switch {
	case err != nil:
		return store.Thread{}, err
	case m == nil && len(matches) == 0:
		return theOne(name, slices.DeleteFunc(all, func(t store.Thread) bool { return t.Deleted }))
	case m == nil:
		return theOne(name, matches)
	}
	t, ok := n.store.Follow(m.Key())
	switch {
	case !ok:
		return t, fmt.Errorf("mark %s is not in this checkout", m.Ref)
	case t.Deleted && listed:
		return t, fmt.Errorf("mark %s was deleted", m.Ref)
	case in != "" && t.File() != in:
		return t, fmt.Errorf("mark %s is in %s, not in %s", m.Ref, t.File(), in)
	}
	return t, nil
}

// startingWith returns the threads whose ids have a prefix, in one file or in all.
func (n Names) startingWith(prefix, in string) (found []store.Thread, err error) {
	if in == "" {
		found, err = n.store.Ever()
	} else {
		var on store.Contents
		on, err = n.store.On(in)
		on.Each(func(t store.Thread) { found = append(found, t) })
	}
	found = slices.DeleteFunc(found, func(t store.Thread) bool { return prefix == "" || !strings.HasPrefix(t.ID, prefix) })
	slices.SortFunc(found, func(a, b store.Thread) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.File(), b.File())) })
	return found, err
}

func theOne(name string, matches []store.Thread) (store.Thread, error) {
	if len(matches) == 0 {
		return store.Thread{}, store.Unknown(name)
	}
	first, last := matches[0], matches[len(matches)-1]
	if first.ID != last.ID {
		return store.Thread{}, fmt.Errorf("%d comments have an id that starts with %q, such as %s and %s", len(matches), name, first.ID, last.ID)
	}
	if len(matches) > 1 {
		var files []string
		for _, t := range matches {
			files = append(files, t.File())
		}
		return store.Thread{}, fmt.Errorf("the id %s is in %s; choose one with --in FILE", first.ID, strings.Join(files, " and in "))
	}
	return first, nil
}
