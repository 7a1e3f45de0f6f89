package preview

import (
	"net/http"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/review/runs"
)

func TestOnlyTheOwnerSeesAndApprovesAPlan(t *testing.T) {
	const plan, other = ".sidenote/plans/p.md", ".sidenote/plans/other.md"
	f := start(t, Options{Listen: "127.0.0.1"}, map[string]string{"a.md": "# A\n", plan: "# Plan\n", other: "# Other\n"})
	_, leave, err := f.workspace.Runs.Ask(t.Context(), runs.Ask{Files: []string{plan}})
	if err != nil {
		t.Fatal(err)
	}
	defer leave()
	seen := func(file string) string {
		return `{"seen":{"` + file + `":"` + must(f.workspace.View(file)).Doc.Revision() + `"}}`
	}
	answered := func() bool { return len(must(f.workspace.Runs.Status()).Asked) > 0 }
	guest := f.guest("Zoë", "phone")
	if got := f.post("approve?file=a.md", seen("a.md"), guest...); !strings.Contains(got.body, "only the person") {
		t.Errorf("a guest approved: %v", got)
	}
	if f.post("revised?file="+plan, "").status != http.StatusOK || f.post("revised?file="+plan, "", guest...).status == http.StatusOK ||
		f.post("revised?file="+other, "").status == http.StatusOK {
		t.Error("only the plan that is asked about may be read, and only by the owner")
	}
	for _, elsewhere := range []string{"approve?file=a.md", "approve"} {
		if got := f.post(elsewhere, seen("a.md")); got.status != http.StatusOK || answered() {
			t.Errorf("%s failed, or approved the plan: %v", elsewhere, got)
		}
	}
	if got := f.post("approve?file="+plan, `{"seen":{"`+plan+`":"older"}}`); !strings.Contains(got.body, `"changed"`) || answered() {
		t.Errorf("another revision was approved: %v", got)
	}
	if got := f.post("approve?file="+plan, seen(plan)); !answered() {
		t.Errorf("the plan was not approved: %v", got)
	}
}
