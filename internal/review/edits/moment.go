package edits

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A moment is the files as one edit sees them: each is read once, from the editor's buffer if the edit
// would go there, else from the disk. It is a [view.Files], and not safe for concurrent use.
type moment struct {
	*Deps
	look   store.Look
	editor bool
	by     queue.Party // empty for a person
	// reading says that nothing will be written, so unsaved text in an editor is no obstacle.
	reading bool
	from    map[string]text.Choice
	views   map[string]*view.View
}

func (e *Edits) moment(editor Editor) *moment {
	return &moment{Deps: &e.deps, look: e.deps.Store.Look(), editor: editor != nil, from: map[string]text.Choice{}, views: map[string]*view.View{}}
}

// as has a party do the reading. The agent is refused a hidden or ignored file.
func (m *moment) as(by queue.Party) *moment {
	m.by = by
	return m
}

func (m *moment) View(file string) (*view.View, error) {
	if v := m.views[file]; v != nil {
		return v, nil
	}
	if err := m.MayReach(m.by, file); err != nil {
		return nil, err
	}
	if m.editor && m.Text.IsOpen(file) {
		m.from[file] = text.InBuffer
	}
	v, err := m.Read(file, m.from[file], m.look)
	if err == nil {
		m.views[file] = v
	}
	return v, err
}

func (m *moment) inBuffer(file string) bool { return m.from[file] == text.InBuffer }

func (m *moment) Writable(file string) error {
	if err := m.Text.Writable(file); err != nil || m.inBuffer(file) || m.reading {
		return err
	}
	return m.CheckSaved(file)
}

func (m *moment) Exists(file string) bool {
	info, err := m.FS.Stat(file)
	return err == nil && !info.IsDir()
}

func (m *moment) Linking(fragments []string) []string {
	documents, _ := m.Documents(".") // What cannot be read cannot be mended.
	return slices.DeleteFunc(slices.Clone(documents), func(file string) bool {
		source, _ := m.Text.Disk(file)
		source = strings.ToLower(source)
		return !m.Text.IsOpen(file) && !slices.ContainsFunc(fragments, func(id string) bool {
			mayBeEscaped := utf8.RuneCountInString(id) < len(id) && strings.Contains(source, "%")
			return mayBeEscaped || strings.Contains(source, strings.ToLower(id))
		})
	})
}

// outdated reports whether a file or its threads have changed since it was read.
func (m *moment) outdated() bool {
	look := m.Store.Look()
	for file, v := range m.views {
		if now, err := m.Read(file, m.from[file], look); err != nil || now != v {
			return true
		}
	}
	return false
}

func (m *moment) thread(key store.Key) (*view.View, view.Thread, error) {
	return view.Placed(m.look, key, m.View)
}

// checkShown refuses a thread that has moved on since a person saw it.
func (m *moment) checkShown(v *view.View, t view.Thread, shown Shown) error {
	if shown.Wording != "" && shown.Wording != t.Wording() {
		return errors.New("the suggestion has changed since it was shown; look at it again")
	}
	// The page shows the disk while the buffer has no edits of its own, and the two may differ in their line ends.
	page, err := m.Read(t.File, text.UnlessUnsaved, m.look)
	if err == nil && shown.Revision != "" && (shown.Revision != page.Doc.Revision() || !text.Same(page.Doc.Source(), v.Doc.Source())) {
		if page.Unsaved && !m.inBuffer(t.File) {
			return m.Writable(t.File)
		}
		return errors.New("the document has changed since it was shown; look at it again")
	}
	return err
}
