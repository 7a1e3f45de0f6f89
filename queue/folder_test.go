package queue

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/internal/disk"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t testing.TB, dir string) *Folder {
	root := must(os.OpenRoot(dir))
	t.Cleanup(func() { root.Close() })
	return NewFolder(root, ".")
}

func write(t testing.TB, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func live(c *Contents) map[string]int {
	counts := map[string]int{}
	for document, threads := range c.Threads {
		for _, thread := range threads {
			if !thread.Deleted && !thread.Resolved {
				counts[document]++
			}
		}
	}
	return counts
}

func TestCommentReviewsQueuesOpen(t *testing.T) {
	for dir, want := range map[string]map[string]int{
		"markdown": {"garden.md": 23}, "html": {"page.html": 7}, "lifecycle": {"notes.md": 3}, "torn": {"torn.md": 2},
		"slugs": {"plan.md": 2, "plan.html": 1, "solo file.v2.md": 1}, "slugs/b": {"read-me.md": 1}, "slugs/my-docs": {"read-me.md": 1},
	} {
		c := must(open(t, "testdata/comment-review/"+dir).Read())
		if diff := cmp.Diff(want, live(c)); diff != "" {
			t.Errorf("%s: %s", dir, diff)
		}
		if torn := len(c.Problems) == 1 && strings.HasPrefix(c.Problems[0], "feedback-torn.jsonl:2: "); torn != (dir == "torn") || len(c.Problems) > 1 {
			t.Errorf("%s: problems %q", dir, c.Problems)
		}
	}
}

func line(id, extra string) string {
	return `{"id":"` + id + `","artifact":"é.md","comment":"hi","timestamp":"2026-01-01T00:00:00.000Z"` + extra + "}\n"
}

func TestReadsLogsAsPeopleSaveThem(t *testing.T) {
	two := line("a", "") + line("b", "")
	for name, test := range map[string]struct {
		log      string
		problems []string
	}{
		"CRLF and a BOM":     {log: "\ufeff" + strings.ReplaceAll(two, "\n", "\r\n")},
		"no last line end":   {log: "\n" + strings.TrimSpace(two)},
		"a Windows artifact": {log: strings.ReplaceAll(two, "é.md", `C:\\p\\é.md`)},
		"decomposed accents": {log: strings.ReplaceAll(two, "é", "e\u0301")},
		"unknown fields":     {log: line("a", `,"author":"bob","mood":3`) + line("b", `,"v":9,"page":4`)},
		"an unknown kind":    {log: two + `{"v":2,"kind":"reaction","thread":"a"}` + "\n" + line("c", `,"v":2,"kind":"draft"`)},
		"conflict markers":   {"<<<<<<< HEAD\n" + line("a", "") + "=======\n" + line("b", "") + ">>>>>>> x\n", []string{":1: skipped: a merge", ":3:", ":5:"}},
		"Latin-1":            {two + line("c", ",\"x\":\"\xe9\""), []string{":3: skipped: the line is not UTF-8"}},
		"no document":        {two + strings.Replace(line("c", ""), "é.md", "../..", 1), []string{":3: skipped: the record names no document"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			write(t, dir, "é.md", "text")
			write(t, dir, "feedback-any.jsonl", test.log)
			write(t, dir, "feedback-any.consumed.jsonl", line("audit", ""))
			c := must(open(t, dir).Read())
			if diff := cmp.Diff(map[string]int{"é.md": 2}, live(c)); diff != "" {
				t.Error(diff)
			}
			if len(c.Problems) != len(test.problems) {
				t.Fatalf("problems: %q", c.Problems)
			}
			for i, want := range test.problems {
				if !strings.Contains(c.Problems[i], want) {
					t.Errorf("problem %q lacks %q", c.Problems[i], want)
				}
			}
		})
	}
}

func TestSlug(t *testing.T) {
	siblings := []string{"plan.md", "plan.html", "solo file.v2.md", "a.markers", "a.md"}
	for name, want := range map[string]string{
		"plan.md": "plan.md", "solo file.v2.md": "solo file.v2", "x.markers.md": "x.markers.md", "x.consumed.md": "x.consumed.md",
		"README": "README", ".env": ".env", "a.markers": "a.markers-",
	} {
		if got := slug(name, siblings); got != want {
			t.Errorf("slug(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestAppendEndsATornLineAndKeepsTheContract(t *testing.T) {
	dir := t.TempDir()
	const torn = `{"id":"half","sl`
	write(t, dir, "feedback-a.jsonl", torn)
	f := open(t, dir)
	must(f.Read())
	if err := f.Append("a.md", entryAt(KindComment, 1, "<b>"), eventAt(KindResolve, 2, 1)); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(must(os.ReadFile(filepath.Join(dir, "feedback-a.jsonl")))), "\n")
	if len(lines) != 4 || lines[0] != torn {
		t.Fatalf("the log is %q", lines)
	}
	for i, keys := range []string{"id slug selector anchorText anchorSig comment", "thread through"} {
		var record map[string]any
		if err := json.Unmarshal([]byte(lines[i+1]), &record); err != nil {
			t.Fatal(err)
		}
		for key := range strings.FieldsSeq("v rid artifact timestamp " + keys) {
			if _, ok := record[key]; !ok {
				t.Errorf("%s lacks %s", lines[i+1], key)
			}
		}
		if _, hasID := record["id"]; hasID != (i == 0) {
			t.Errorf("only an entry has an id: %s", lines[i+1])
		}
	}
	if c := must(f.Read()); !c.Threads["a.md"][0].Resolved || len(c.Problems) != 1 {
		t.Errorf("read back %+v", c)
	}
}

func TestReadFollowsAppendsAndReplacements(t *testing.T) {
	dir := t.TempDir()
	f := open(t, dir)
	for _, ids := range []string{"a", "a b", "c b", "c b d", "c", ""} {
		var text strings.Builder
		for id := range strings.FieldsSeq(ids) {
			text.WriteString(line(id, ""))
		}
		write(t, dir, "feedback-x.jsonl", text.String())
		c := must(f.Read())
		if diff := cmp.Diff(must(open(t, dir).Read()), c); diff != "" || len(c.Threads["é.md"]) != len(strings.Fields(ids)) {
			t.Errorf("with %q: %v %s", ids, live(c), diff)
		}
		if must(f.Read()) != c {
			t.Errorf("with %q: an unchanged folder was folded again", ids)
		}
	}
}

func TestALinkedQueueIsRefused(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "victim", line("a", ""))
	if err := os.Symlink("victim", filepath.Join(dir, "feedback-é.jsonl")); err != nil {
		t.Fatal(err)
	}
	f := open(t, dir)
	if err := f.Append("é.md", entryAt(KindComment, 1, "x")); !errors.Is(err, disk.ErrSymlink) {
		t.Errorf("append: %v", err)
	}
	if c := must(f.Read()); len(c.Threads) != 0 || len(c.Problems) != 1 {
		t.Errorf("read %+v", c)
	}
	if got := string(must(os.ReadFile(filepath.Join(dir, "victim")))); got != line("a", "") {
		t.Errorf("wrote through the link: %s", got)
	}
}

// Whatever a log holds, reading it does not panic, and a comment appended to it is found.
func FuzzLog(f *testing.F) {
	for _, name := range must(filepath.Glob("testdata/comment-review/[lt]*/*.jsonl")) {
		f.Add(must(os.ReadFile(name)))
	}
	f.Add([]byte(`{"v":1,"kind":"proposal","thread":"a","artifact":"a","proposal":{},"anchor":[],"page":{"evidence":1},"timestamp":null}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var l log
		l.parse(append(append(data, '\n'), line("the-new-comment", "")...))
		for _, thread := range FoldLines(linesOf(l.read)) {
			if thread.Mentions(); thread.ID == "the-new-comment" {
				return
			}
		}
		t.Error("the appended comment was lost")
	})
}

func BenchmarkRead(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			dir := b.TempDir()
			var text strings.Builder
			for i := range n {
				text.WriteString(line(fmt.Sprint(i), `,"anchor":{"quote":"`+strings.Repeat("word ", 100)+`"}`))
			}
			write(b, dir, "feedback-x.jsonl", text.String())
			for b.Loop() {
				must(open(b, dir).Read())
			}
		})
	}
}

func linesOf(read []Line) (lines []*Line) {
	for i := range read {
		lines = append(lines, &read[i])
	}
	return lines
}
