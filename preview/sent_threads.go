package preview

import (
	"reflect"
	"slices"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// threadsPush has the threads that are new or different. Places replaces all but the first KeepFirst and the last
// KeepLast of the places that the page has. See web/wire.js.
type threadsPush struct {
	Type      string       `json:"type"`
	Revision  string       `json:"revision"`
	Changed   []threadJSON `json:"changed"`
	Places    []*place     `json:"places"`
	KeepFirst int          `json:"keepFirst"`
	KeepLast  int          `json:"keepLast"`
	Unsaved   bool         `json:"unsaved"`
	Warnings  []string     `json:"warnings"`
}

// sentThreads remembers what one page has been told.
type sentThreads struct {
	on     sheet
	byID   map[string]sentThread
	places []*place
}

type sentThread struct {
	*view.Thread
	place *place // the same pointer for as long as it reads the same
}

// update returns what the page needs in order to show a view's threads.
func (sent *sentThreads) update(v *view.View, on sheet) threadsPush {
	doc, threads := v.Doc, v.Threads
	push := threadsPush{Type: "threads", Revision: on.revision(), Changed: []threadJSON{}, Warnings: []string{}}
	now := make(map[string]sentThread, len(threads))
	places := make([]*place, len(threads))
	for i := range threads {
		t := &threads[i]
		old, known := sent.byID[t.ID]
		changed := !known || old.Applied != t.Applied || old.Spent != t.Spent || !reflect.DeepEqual(old.Thread.Thread, t.Thread)
		if changed {
			push.Changed = append(push.Changed, describeThread(doc, t))
		}
		at := old.place
		if changed || sent.on != on || !samePlace(old.Place, t.Place) {
			if moved := placeOn(on, v, t); !reflect.DeepEqual(at, &moved) {
				at = &moved
			}
		}
		now[t.ID], places[i] = sentThread{t, at}, at
	}
	most := min(len(places), len(sent.places))
	for push.KeepFirst < most && places[push.KeepFirst] == sent.places[push.KeepFirst] {
		push.KeepFirst++
	}
	for push.KeepFirst+push.KeepLast < most && places[len(places)-1-push.KeepLast] == sent.places[len(sent.places)-1-push.KeepLast] {
		push.KeepLast++
	}
	push.Places = places[push.KeepFirst : len(places)-push.KeepLast]
	*sent = sentThreads{on, now, places}
	return push
}

func samePlace(a, b anchor.Result) bool {
	return a.State == b.State && a.Range == b.Range && a.Near == b.Near && slices.Equal(a.Candidates, b.Candidates)
}
