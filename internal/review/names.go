package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// Lookup finds the thread that a person or an agent has named: by its id, a unique prefix of that, or the ref of one of
// its marks. It refuses an id that two files hold, as after `cp -r docs v2`, unless in names one of them.
//
// Only the CLI and MCP need it. The page and the editors know a thread's file.
func (w *Workspace) Lookup(name, in string) (store.Key, error) {
	matches, err := w.startingWith(name, in)
	if err != nil {
		return store.Key{}, err
	}
	if whole := slices.DeleteFunc(slices.Clone(matches), func(key store.Key) bool { return key.ID != name }); len(whole) > 0 {
		return theOne(name, whole)
	}
	m, err := w.Runs.MarkNamed(name)
	if err != nil {
		return store.Key{}, err
	}
	if m == nil {
		return theOne(name, matches)
	}
	if i := slices.IndexFunc(matches, func(key store.Key) bool { return key.ID != m.Thread }); i >= 0 {
		return store.Key{}, fmt.Errorf("%q is ambiguous: it is mark %s (id %s), and the start of the id %s; give more of the id that you mean",
			name, m.Ref, m.Thread, matches[i].ID)
	}
	t, ok := w.Store.Follow(m.Key())
	switch {
	case !ok || t.Deleted:
		return store.Key{}, fmt.Errorf("mark %s was deleted", m.Ref)
	case in != "" && t.File() != in:
		return store.Key{}, fmt.Errorf("mark %s is in %s, not in %s", m.Ref, t.File(), in)
	}
	return t.Key(), nil
}

// startingWith returns the threads whose ids have a prefix, in one file or in all.
func (w *Workspace) startingWith(prefix, in string) (keys []store.Key, err error) {
	if in != "" {
		keys, err = w.Store.Keys(in)
	} else {
		var all []store.Thread
		all, err = w.Store.All()
		for _, t := range all {
			keys = append(keys, t.Key())
		}
	}
	keys = slices.DeleteFunc(keys, func(key store.Key) bool { return prefix == "" || !strings.HasPrefix(key.ID, prefix) })
	slices.SortFunc(keys, func(a, b store.Key) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.File, b.File)) })
	return keys, err
}

func theOne(name string, matches []store.Key) (store.Key, error) {
	if len(matches) == 0 {
		return store.Key{}, store.Unknown(name)
	}
	first, last := matches[0], matches[len(matches)-1]
	if first.ID != last.ID {
		return store.Key{}, fmt.Errorf("%d comments have an id that starts with %q, such as %s and %s", len(matches), name, first.ID, last.ID)
	}
	if len(matches) > 1 {
		var files []string
		for _, key := range matches {
			files = append(files, key.File)
		}
		return store.Key{}, fmt.Errorf("the id %s is in %s; choose one with --in FILE", first.ID, strings.Join(files, " and in "))
	}
	return first, nil
}
