package preview

import (
	"net/http"
	"net/url"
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
	f.git("init -q", "add docs")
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

func (f fixture) git(commands ...string) {
	for _, args := range commands {
		if out, err := exec.Command("git", append([]string{"-C", f.workspace.Root()}, strings.Fields(args)...)...).CombinedOutput(); err != nil {
			f.t.Fatal(err, string(out))
		}
	}
}

func TestAnIgnoredAssetIsServedOnlyIfNamed(t *testing.T) {
	f := start(t, Options{Paths: []string{"a.md", "a.html", "out/b.html"}}, map[string]string{
		".gitignore": "dist/\nout/\n*.local.*\n", "a.md": "![](plot.local.png)", "a.html": `<script src="dist/app.js"></script>`, "out/b.html": "",
		"plot.local.png": "", "scan.local.png": "", "keys.local.js": "", "dist/app.js": "", "dist/part.js": "", "out/b.css": "",
	})
	f.git("init -q")
	get(f.page+"api/opening?file=a.md", "Sidenote-Token", f.keys.owner)
	await(t, f.connect(f.keys.owner, "a.html"), "threads")
	framed := f.frame + f.keyOf("a.html", false) + "/"
	for url, want := range map[string]int{
		f.pictureAt("plot.local.png"): 200, f.pictureAt("scan.local.png"): 404,
		framed + "dist/app.js": 200, framed + "dist/part.js": 200, framed + "out/b.css": 200, framed + "keys.local.js": 404,
	} {
		if got := get(url); got.status != want {
			t.Errorf("%s: %d, want %d", url, got.status, want)
		}
	}
}

// pictureAt returns the address of an escaped path with its own key, whether or not a document names it.
func (f fixture) pictureAt(name string) string {
	return f.page + "files/" + f.keys.picture(must(url.PathUnescape(name))) + "/" + name
}

func TestAGuestGetsOnlyThePicturesThatTheirDocumentNames(t *testing.T) {
	f := start(t, Options{Paths: []string{"docs/a.md"}}, map[string]string{
		"docs/a.md": "![](shown.png) [more](<../my chart.png>)", "docs/shown.png": "", "my chart.png": "", "docs/secret.png": "",
	})
	shown := f.page + f.fileURL("docs/shown.png")
	if own, other := get(shown), get(strings.Replace(shown, "shown", "secret", 1)); own.status != 200 || other.status != 404 {
		t.Errorf("its own picture: %d; another under the same key: %d", own.status, other.status)
	}
	for name, allowed := range map[string]bool{"my chart.png": true, "docs/secret.png": false} {
		if _, err := f.link(call{by: visitor{guest: true}, file: "docs/a.md"}, struct{ Path string }{name}); (err == nil) != allowed {
			t.Errorf("a link to %s: %v", name, err)
		}
	}
}
