package review

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/queue"
)

// commit appends records to their documents' queues. The caller holds the lock.
func (w *Workspace) commit(records map[string][]queue.Record) error {
	homes := slices.Sorted(maps.Keys(records))
	change := Change{Runs: true}
	defer func() { w.publish(change) }()
	var dirs []string
	for _, home := range homes {
		if home != appHome {
			dirs = append(dirs, path.Dir(home))
		}
	}
	// The index goes first, so that a server is watching the folder before the queue appears.
	if err := w.state.Remember(dirs...); err != nil {
		return fmt.Errorf("cannot save: %w", err)
	}
	for _, home := range homes {
		if home != appHome {
			change.Files = append(change.Files, home)
		} else if app, err := w.contents(appFolder); err == nil {
			change.App = true
			change.Files = append(change.Files, filesOf(storedIn(appFolder, app))...)
			for _, record := range records[home] {
				if record.Source != "" {
					change.Files = append(change.Files, record.Source)
				}
			}
		}
		if err := w.folder(path.Dir(home)).Append(path.Base(home), records[home]...); err != nil {
			return err
		}
		w.dropCaptures(records[home])
	}
	return nil
}

func homeOf(file string, page *queue.Page) string {
	if page != nil && page.Target != "" {
		return appHome
	}
	return file
}
