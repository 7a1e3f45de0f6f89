package queue_test

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/internal/quickjson"
	"github.com/sidenote-lsp/sidenote/queue"
)

const (
	laterComment = `{"v":1,"rid":"a","kind":"comment","id":"1","slug":"a","artifact":"a.md","timestamp":"2026-01-01T00:00:00.000Z",` +
		`"comment":"<é\u00e9>","author":{"name":"Bo","team":{"slug":"x"}},"priority":1.50}`
	laterKind = `{"v":1,"rid":"b","kind":"vote","thread":"1","artifact":"a.md","timestamp":"2026-01-01T00:00:01.000Z","up":true}`
	reply     = `{"v":1,"rid":"c","kind":"reply","thread":"1","artifact":"a.md","timestamp":"2026-01-01T00:00:02.000Z","comment":"Yes"}`
)

func logOf(t *testing.T, lines ...string) (*os.Root, *queue.Folder, *queue.Contents) {
	t.Helper()
	root, err := os.OpenRoot(t.TempDir())
	if err == nil {
		t.Cleanup(func() { root.Close() })
		err = root.WriteFile("feedback-a.jsonl", []byte(strings.Join(lines, "\r\n")+"\r\n"), 0o644)
	}
	folder := queue.NewFolder(root, ".")
	contents, unread := folder.Read()
	if err != nil || unread != nil {
		t.Fatal(err, unread)
	}
	return root, folder, contents
}

func copyOf(folder *queue.Folder) (lines []queue.Line) {
	logs, _ := folder.Logs()
	for _, line := range logs.Lines["a.md"] {
		lines = append(lines, *line)
	}
	return lines
}

func TestACopiedLineKeepsWhatThisVersionDoesNotKnow(t *testing.T) {
	root, folder, _ := logOf(t, laterComment, laterKind)
	if _, err := folder.AppendLines("b.md", copyOf(folder)...); err != nil {
		t.Fatal(err)
	}
	want := strings.NewReplacer(`"slug":"a"`, `"slug":"b"`, "a.md", "b.md").Replace(laterComment + "\n" + laterKind + "\n")
	if got, _ := root.ReadFile("feedback-b.jsonl"); string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestARIDCountsOnceWhateverElseDiffers(t *testing.T) {
	_, _, contents := logOf(t, laterComment, reply,
		strings.Replace(reply, `"Yes"`, `"Yes","author":{"name":"Bo"}`, 1), strings.Replace(reply, ":02.", ":03.", 1))
	if replies := contents.Threads["a.md"][0].Replies; len(replies) != 1 {
		t.Errorf("the replies are %+v", replies)
	}
}

func TestUndoLeavesTheLogsAsTheyWere(t *testing.T) {
	root, folder, _ := logOf(t, laterComment)
	for _, document := range []string{"a.md", "new.md"} {
		done, err := folder.AppendLines(document, copyOf(folder)...)
		if err != nil || done.Undo() != nil {
			t.Fatal(err)
		}
	}
	got, _ := root.ReadFile("feedback-a.jsonl")
	if _, missing := root.Stat("feedback-new.jsonl"); string(got) != laterComment+"\r\n" || missing == nil {
		t.Errorf("the log is %s, and the new one: %v", got, missing)
	}
}

// The quick decoder gives what the standard one does, or leaves the line to it.
func FuzzQuickDecoding(f *testing.F) {
	f.Add(`{"v":1,"kind":"comment","id":"a","comment":"é\n\ud83d\ude00\ud800 \"","anchor":{"quote":"a", "n":[1,2]},"author":{"name":"A"},"timestamp":"2026-01-02T03:04:05.678Z"}`)
	f.Add(`{"v":1,"thread":"a","comment":null,"anchor":null,"places":[{"anchor":{}}],"page":{"viewport":3,"components":[]},"names":["a"],"x":{"y":-1e3}} `)
	f.Add(`{"v":1.0,"comment":"a","comment":"b","visual":{"x":0.5}}`)
	f.Fuzz(func(t *testing.T, line string) {
		var quick, standard queue.Record
		if !utf8.ValidString(line) || !quickjson.Decode([]byte(line), &quick) {
			return
		}
		err := jsonv2.Unmarshal([]byte(line), &standard, jsonv1.DefaultOptionsV1(), jsonv2.MatchCaseInsensitiveNames(false))
		if difference := cmp.Diff(standard, quick); err != nil || difference != "" {
			t.Errorf("%v\n%s", err, difference)
		}
	})
}

func TestALineSharesNoBytesThatItsReaderMayChange(t *testing.T) {
	const stored = `{"v":1,"kind":"comment","id":"1","artifact":"a.md","anchor":{},"page":{"evidence":[]},"places":[{"anchor":{}}],"comment":"Hi"}`
	buffer := []byte(stored)
	line, err := queue.ParseLine(buffer)
	if err != nil {
		t.Fatal(err)
	}
	clear(buffer)
	for _, raw := range [][]byte{line.Anchor, line.Page.Evidence, (*line.Places)[0].Anchor} {
		_ = append(raw, '!')
	}
	if string(line.Raw) != stored || *line.Comment != "Hi" {
		t.Errorf("the line is now %q", line.Raw)
	}
}
