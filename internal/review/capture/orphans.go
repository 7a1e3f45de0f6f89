package capture

import (
	"cmp"
	"context"

	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// orphans holds a file for each thread whose [Sighting] is not Shown. The file has that word in it, or is empty for Gone.
const orphans = "orphans"

// A Sighting is what a page found when it last looked for a thread's element in a running app.
type Sighting string

// The sightings.
const (
	Shown     Sighting = "shown"
	Rewritten Sighting = "rewritten" // it is shown, though the source that it was anchored on is gone
	Closed    Sighting = "closed"    // it is in a dialog, menu or tab that was not open
	Gone      Sighting = "gone"
)

// SetSighting records what has become of an open thread's element in a running app. Other threads are passed over.
func (c Captures) SetSighting(ctx context.Context, t *queue.Thread, sighting Sighting) error {
	name, named := fileOf(orphans, t.ID, "")
	if !named || !t.Page.IsApp() || !isOpen(t) || c.Sighting(t) == sighting {
		return nil
	}
	return c.dir.Locked(ctx, func(tx *state.Tx) error {
		switch sighting {
		case Gone:
			return tx.Write(name, "")
		case Rewritten, Closed:
			return tx.Write(name, string(sighting))
		default:
			tx.Remove(name)
			return nil
		}
	})
}

// Sighting returns what had become of an open thread's element when a page last showed its route.
func (c Captures) Sighting(t *queue.Thread) Sighting {
	name, named := fileOf(orphans, t.ID, "")
	if !named || !t.Page.IsApp() || !isOpen(t) {
		return Shown
	}
	word, err := c.dir.Read(name)
	if err != nil {
		return Shown
	}
	return cmp.Or(Sighting(word), Gone)
}
