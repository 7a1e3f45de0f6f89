package preview

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

func TestWhoReadsWhichFile(t *testing.T) {
	files := map[string]string{".gitignore": "*.env\nbuild/\nnotes.md\n"}
	for name := range strings.FieldsSeq(`docs/a.md docs/conf.py docs/prod.env docs/notes.md other.md main.go named.go named.env
		.env .aws/README.md .aws/credentials build/site/a.md build/site/a.js build/b.md`) {
		files[name] = "the text of " + name
	}
	f := start(t, Options{Listen: "127.0.0.1", Paths: []string{"docs", "named.go", "named.env", ".aws/README.md", "build/site"}}, files)
	for _, args := range []string{"init -q", "add docs"} {
		if out, err := exec.Command("git", append([]string{"-C", f.workspace.Root()}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			t.Fatal(err, string(out))
		}
	}
	guest := f.guest("Zoë", "phone")
	for readers, names := range map[string]string{
		"owner guest": "docs/a.md named.go named.env .aws/README.md build/site/a.md",
		"owner":       "docs/conf.py other.md main.go build/site/a.js",
		"":            "docs/prod.env docs/notes.md .env .aws/credentials build/b.md .git/config",
	} {
		for name := range strings.FieldsSeq(names) {
			for who, headers := range map[string][]string{"owner": {"Sidenote-Token", f.keys.owner}, "guest": guest} {
				got := do(http.MethodGet, f.pageOrigin()+"/api/opening?file="+name, "", headers...)
				if strings.Contains(got.body, "the text of") != strings.Contains(readers, who) {
					t.Errorf("for %s the %s got %s", name, who, got.body)
				}
			}
		}
	}
	if got := f.post("others", "").body; !strings.Contains(got, `["docs/conf.py"]`) {
		t.Errorf("the owner is offered %s", got)
	}
	must(f.workspace.Add(t.Context(), store.Agent, review.Draft{Target: view.Target{File: "other.md", Whole: true}, Comment: "Not for guests"}))
	for _, route := range []string{"others", "linkable", "unsent"} {
		if got := f.post(route, "", guest...).body; strings.Contains(got, "conf.py") || strings.Contains(got, "other.md") {
			t.Errorf("%s tells a guest %s", route, got)
		}
	}
}
