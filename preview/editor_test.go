package preview

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

func TestThePageFollowsTheEditor(t *testing.T) {
	f := start(t, Options{}, map[string]string{"a.md": "One.\n\nTwo.\n\n\nThree.\n"})
	conn := f.connect(f.keys.owner, "a.md")
	await(t, conn, "status")
	for offset, want := range map[int]int{0: 0, 8: 1, 12: 2, 20: 2} {
		f.workspace.Events.SetFocus(event.Focus{File: "a.md", Offset: offset})
		var focus struct{ Element int }
		if err := json.Unmarshal([]byte(await(t, conn, "focus")), &focus); err != nil || focus.Element != want {
			t.Errorf("offset %d is in element %d, want %d (%v)", offset, focus.Element, want, err)
		}
	}
}

// A fakeEditor notes the source that it is asked to show.
type fakeEditor struct {
	review.Editor
	shown chan string
}

func (e fakeEditor) Reveal(_ context.Context, v *view.View, r document.Range) error {
	e.shown <- v.Doc.Source()[r.Start:r.End]
	return nil
}

func TestOpenInEditor(t *testing.T) {
	f := start(t, Options{Listen: "127.0.0.1"}, map[string]string{"a.md": "# One\n\nTwo.\n"})
	thread := f.comment("hello").body
	element := `{"element":1,"revision":"` + must(f.workspace.View("a.md")).Doc.Revision() + `"}`
	if got := f.post("reveal?file=a.md", thread); !strings.Contains(got.body, "not started from an editor") {
		t.Errorf("without an editor: %v", got)
	}
	editor := fakeEditor{shown: make(chan string, 1)}
	f.workspace.SetEditor(editor)
	if got := f.post("reveal?file=a.md", thread, "Sidenote-Token", f.keys.guest); got.status == http.StatusOK {
		t.Fatal("a guest steered the editor")
	}
	for request, want := range map[string]string{thread: "One", element: "Two."} {
		if got := f.post("reveal?file=a.md", request); got.status != http.StatusOK {
			t.Fatal(got)
		}
		if got := <-editor.shown; got != want {
			t.Errorf("%s showed %q, want %q", request, got, want)
		}
	}
}

func TestANewPageOpensAtTheCursor(t *testing.T) {
	f := start(t, Options{}, map[string]string{"a.md": "One.\n\nTwo.\n"})
	f.workspace.Events.SetFocus(event.Focus{File: "a.md", Offset: 8})
	await(t, f.connect(f.keys.owner, "a.md"), `"element":1,"file":"a.md"`)
}
