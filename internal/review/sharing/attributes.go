package sharing

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// Attributes is the line of .gitattributes that queues need. Two branches' records merge, Windows changes no line ends,
// and a pull request shows a queue folded.
const Attributes = "feedback-*.jsonl merge=union text eol=lf linguist-generated"

// WithAttributes returns the text of a .gitattributes file with [Attributes] in it. A line for queues that the user has
// written is left as it is, and so is whatever they have set there: only what is missing is added below.
func WithAttributes(text string) string {
	nameOf := func(attribute string) string {
		name, _, _ := strings.Cut(strings.TrimLeft(attribute, "-!"), "=")
		return name
	}
	missing := strings.Fields(Attributes)
	for line := range strings.Lines(plaintext.TrimBOM(text)) {
		if words := strings.Fields(line); len(words) > 0 && words[0] == missing[0] {
			for _, set := range words[1:] {
				missing = slices.DeleteFunc(missing, func(wanted string) bool { return nameOf(wanted) == nameOf(set) })
			}
		}
	}
	if len(missing) == 1 {
		return text
	}
	end := "\n"
	if strings.Contains(text, "\r\n") {
		end = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += end
	}
	return text + strings.Join(missing, " ") + end
}

func (s Sharing) writeAttributes() error {
	const file = ".gitattributes"
	if s.deps.Git.Now().Dir == "" {
		return nil
	}
	before, err := disk.Read(s.deps.FS, file, 1<<20)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	after := WithAttributes(string(before))
	if after == string(before) {
		return nil
	}
	return disk.Named(file, s.deps.FS.WriteFile(file, []byte(after), 0o666))
}
