package preview

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	folders "github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// startChange serves the change from some files on main to others, committed on a branch. An empty text is no file.
func startChange(t *testing.T, before, after map[string]string) (fixture, folders.Folder) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	repo := folders.NewFolder(t)
	for file, text := range before {
		repo.Put(file, text)
	}
	repo.CommitAll()
	repo.Git("switch", "-qc", "work")
	for file, text := range after {
		if repo.Put(file, text); text == "" {
			repo.OK(os.Remove(repo.Path(file)))
		}
	}
	repo.CommitAll()
	w := must(review.Open(repo.Dir))
	s := must(Start(w, Options{Listen: "127.0.0.1", Change: &Change{Read: must(w.Changes.Read(change.Spec{}, nil))}}))
	t.Cleanup(func() {
		repo.OK(s.Close())
		_ = w.Close()
	})
	return fixture{s, t, originOf(loopback, s.page.Port), s.FrameURL()}, repo
}

func (f fixture) opening(query string, headers ...string) reply {
	return get(f.page+"api/opening?"+query, append([]string{"Sidenote-Token", f.keys.owner}, headers...)...)
}

func TestPuttingEveryDifferenceBackGivesTheBase(t *testing.T) {
	const doc = "# Plan\n\nWe ship in *early\nspring*, with luck.\n\n- one\n- two\n  - deep\n- three\n\n> Quoted.\n>\n> Twice.\n\n" +
		"| A | B |\n|-|-|\n| tea | 3 |\n| jam | 4 |\n\n```go\nx := 1\n```\n\nThe [end](a.md).\n"
	const code = "package a\n\nfunc A() {\n\tcheck()\n\trun()\n}\n\nfunc B() {}\n"
	notebook := func(lines string) string {
		return `{"cells": [{"cell_type": "markdown", "source": [` + lines + `]}], "nbformat": 4}` + "\n"
	}
	edits := map[string][]string{
		"words.md":   {doc, "spring", "March", "# Plan", "## Plan", "| 3 |", "| 5 |", "x := 1", "x := 2", "a.md", "b.md", "- two", "- two more"},
		"removed.md": {doc, "# Plan\n\n", "", "- one\n", "", "- three\n", "", ">\n> Twice.\n", "", "| jam | 4 |\n", "", "\nThe [end](a.md).\n", ""},
		"added.md":   {doc, "# Plan", "First.\n\n# Plan", "- three", "- extra\n- three\n- last", "| jam", "| oil | 9 |\n| jam", "(a.md).\n", "(a.md).\n\n- new\n- list\n"},
		"crlf.md":    {strings.ReplaceAll(doc, "\n", "\r\n"), "spring", "March", "- one\r\n", ""},
		"code.go":    {code, "\tcheck()\n", "", "func B() {}\n", "func B() { b() }\n\nfunc C() {}\n", "package a\n\n", "// A.\npackage a\n\n\n"},
		"end.go":     {code, "\nfunc B() {}\n", "", "package a\n\n", ""},
		"a.ipynb":    {notebook(`"Say \"one\"\n", "to them.\n", "\n", "Then stop."`), "one", "two", "stop", "go"},
	}
	before, after := map[string]string{}, map[string]string{}
	for file, edit := range edits {
		for _, copied := range []string{file, "source-" + file} {
			before[copied], after[copied] = edit[0], strings.NewReplacer(edit[1:]...).Replace(edit[0])
		}
	}
	delete(before, "source-a.ipynb")
	delete(after, "source-a.ipynb")
	f, repo := startChange(t, before, after)
	for file := range before {
		query := url.Values{"file": {file}, "diff": {"base:"}}
		if strings.HasPrefix(file, "source-") {
			query.Set("source", "1")
		}
		shown := f.surfaceFor(visitor{}, file, changeAddressOf(query)).(*changeSurface)
		_, _, _, page, err := shown.read(recent)
		repo.OK(err)
		var keys []store.Key
		for i, b := range page.page.Blocks {
			if i == 0 || b.Element != page.page.Blocks[i-1].Element {
				var added struct{ ID string }
				repo.OK(json.Unmarshal([]byte(f.post("putback?"+query.Encode(), fmt.Sprintf(`{"revision":%q,"element":%d}`, page.id, b.Element)).body), &added))
				keys = append(keys, store.Key{File: file, ID: added.ID})
			}
		}
		if outcome, err := f.workspace.Edits.Apply(t.Context(), folders.Ada, keys...); err != nil || len(outcome.Applied) != len(keys) {
			t.Errorf("%s: %v, %+v", file, err, outcome)
		}
		if got := repo.Read(file); got != before[file] {
			t.Errorf("%s is\n%q\nwant\n%q", file, got, before[file])
		}
	}
}

func TestAGuestSeesOnlyTheChangeThatWasOpened(t *testing.T) {
	f, _ := startChange(t,
		map[string]string{"a.go": "old\n", "same.go": "secret\n", "same.md": "secret\n", ".env": "KEY=secret\nB=2\n"},
		map[string]string{"a.go": "new\n", ".ci/run": "secret\n", ".env": "", "env.txt": "KEY=secret\nB=2\n"})
	guest := f.guest("Zoë", "phone")
	if got := f.opening("file=a.go&diff=base:", guest...); got.status != http.StatusOK || strings.Contains(got.body, "env") || strings.Contains(got.body, ".ci") {
		t.Errorf("a changed file: %v", got)
	}
	for _, query := range []string{
		"file=same.go&diff=base:", "file=same.md&diff=base:", "file=.ci/run&diff=base:", "file=env.txt&diff=base:", "file=.env&diff=base:",
		"file=a.go&diff=base:HEAD~1", "diff=base:HEAD~1", "file=same.go&diff=seen:0", "file=.ci/run&diff=seen:0",
	} {
		if got := f.opening(query, guest...); got.status == http.StatusOK {
			t.Errorf("%s: %v", query, got)
		}
	}
	if got := f.opening("file=.ci/run&diff=base:"); !strings.Contains(got.body, "secret") {
		t.Errorf("the owner cannot read a hidden file of the change: %v", got)
	}
	if got := f.opening("file=.ci/run&diff=seen:0"); !strings.Contains(got.body, "no longer kept") {
		t.Errorf("a refused approval does not lead to a hidden file of the change: %v", got)
	}
	for _, query := range []string{"file=.git/config&diff=base:", "file=../x&diff=base:", "file=../x&diff=seen:0", "file=a.go&diff=base:&path=../..", "file=a.go&diff=base:--output=x"} {
		if got := f.opening(query); got.status == http.StatusOK {
			t.Errorf("%s: %v", query, got)
		}
	}
}

func TestInAChangeOnlyTheBaseIsTrusted(t *testing.T) {
	const old = "![a](https://old.example/a.png)\n\n![b](b.png)\n"
	f, _ := startChange(t,
		map[string]string{"a.md": old, "b.png": "\x00old", "a.html": "<p>Same</p>", "old.json": "{}"},
		map[string]string{"a.md": old + "\n![c](https://new.example/c.png)\n", "b.png": "\x00new", "new.json": "[]"})
	body := f.opening("file=a.md&diff=base:").body
	if !strings.Contains(body, `src=\"https://old.example`) || !strings.Contains(body, `data-held=\"new.example`) || strings.Contains(body, "new.example/") {
		t.Errorf("a picture that the branch committed was loaded: %s", body)
	}
	if page := (program{file: "a.html"}); !f.mayRead(page, "old.json") || f.mayRead(page, "new.json") {
		t.Error("an HTML file may read data that the branch committed")
	}
	// A picture that was replaced under its own name is shown before and after.
	_, address, _ := strings.Cut(body, `src=\"old/`)
	address, _, _ = strings.Cut(address, `\"`)
	if got := get(f.page + "old/" + address); got.body != "\x00old" {
		t.Errorf("the old picture: %v", got)
	}
}

func TestACommentInAChangeIsPrivateOnASharedFile(t *testing.T) {
	f, repo := startChange(t, map[string]string{"a.md": "Old.\n", "feedback-a.jsonl": "", "p.png": "\x00"}, map[string]string{"a.md": "New.\n", "p.png": "\x00\x01"})
	for _, file := range []string{"a.md", "p.png"} {
		f.post("whole?diff=base:&file="+file, `{"comment":"Why?"}`)
		if threads := must(f.workspace.View(file)).Threads; len(threads) != 1 || !threads[0].Placed() {
			t.Errorf("%s: %+v", file, threads)
		}
	}
	if status := repo.Git("status", "--porcelain"); status != "" {
		t.Error(status)
	}
}

func TestABasesNameStaysText(t *testing.T) {
	f, _ := startChange(t, map[string]string{"same.md": "Same.\n"}, map[string]string{"new.md": "New.\n"})
	got := f.opening(url.Values{"file": {"same.md"}, "diff": {"base:main@{0}"}}.Encode()).body
	if want := "<p>This file is the same as in main@{0}.</p>"; !strings.Contains(got, want) {
		t.Errorf("no %s in %s", want, got)
	}
}
