package preview

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/queue"
)

func (f fixture) guest(name, device string) []string {
	return []string{"Sidenote-Token", f.keys.guest, "Sidenote-Name", url.PathEscape(name), "Sidenote-Device", device}
}

func TestAGuestChangesOnlyTheirOwnComments(t *testing.T) {
	f := start(t, Options{Listen: "127.0.0.1"}, oneDocument)
	owners, zoes := f.comment("the owner's").body, f.comment("Zoë's", f.guest("Zoë", "phone")...).body
	for _, route := range []string{"edit", "delete"} {
		try := func(thread, name, device string) bool {
			request := strings.Replace(thread, "}", `,"comment":"changed"}`, 1)
			return f.post(route+"?file=a.md", request, f.guest(name, device)...).status == http.StatusOK
		}
		if try(owners, "Zoë", "phone") || try(zoes, "Zoë", "another phone") {
			t.Errorf("a guest could %s somebody else's comment", route)
		}
		if !try(zoes, "Zoë B", "phone") {
			t.Errorf("a guest with a new name could not %s their own", route)
		}
	}
}

func TestAGuestCannotTakeTheOwnersOrTheAgentsName(t *testing.T) {
	f := start(t, Options{Listen: "127.0.0.1"}, oneDocument)
	owner := f.workspace.People.User().Name
	for _, name := range []string{owner, " " + strings.ToUpper(owner) + ".\u200b", "Ａgent"} {
		if got := f.post("join", "", f.guest(name, "phone")...); !strings.Contains(got.body, "is taken") {
			t.Errorf("%q: %v", name, got)
		}
	}
}

// The fixture's home has no git configuration, so the owner has no email.
func TestEveryoneCanBeMentioned(t *testing.T) {
	f := start(t, Options{Listen: "127.0.0.1"}, oneDocument)
	f.comment("hello", f.guest("Zoe", "phone")...)
	f.post("join", "", f.guest("Zoë B", "phone")...)
	people, owner := f.post("people", "").body, f.workspace.People.User()
	if !strings.Contains(people, `"Zoë B"`) || strings.Contains(people, `"Zoe"`) || !strings.Contains(people, `"`+owner.Address()+`"`) {
		t.Errorf("people: %s", people)
	}
	mention := fmt.Sprintf("@[Ada](mailto:%s)", queue.Author{Name: "Ada (QA) 李"}.Address())
	if got := (queue.Thread{Comment: mention}).Mentions(); len(got) != 1 || got[0].Email != "ada.qa.李@sidenote.invalid" {
		t.Errorf("%s mentions %v", mention, got)
	}
}

func TestAGuestIsRefusedWhatIsTheOwners(t *testing.T) {
	f := start(t, Options{Listen: "127.0.0.1"}, oneDocument)
	for _, route := range []string{"allow", "share", "approve", "end", "pr/about", "pr/hand", "pr/pull", "pr/preview", "pr/push"} {
		if got := f.post(route+"?file=a.md", "{}", f.guest("Zoë", "phone")...); !strings.Contains(got.body, "only the person who opened") {
			t.Errorf("%s gave a guest %v", route, got)
		}
	}
}
