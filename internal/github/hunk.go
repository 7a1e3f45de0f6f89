package github

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/github/api"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A hunk is the lines of one part of a unified diff.
type hunk []hunkLine

type hunkLine struct {
	old, new int // 0 on the side that lacks it
	text     string
}

func (l hunkLine) number(side string) int {
	if side == api.Left {
		return l.old
	}
	return l.new
}

func parseHunks(patch string) (hunks []hunk) {
	var next hunkLine
	inside := false
	for line := range strings.Lines(patch) {
		sign, text := line[0], withoutLineEnd(line[1:])
		if sign == '@' {
			_, after, _ := strings.Cut(line, "+")
			_, oldErr := fmt.Sscanf(line, "@@ -%d", &next.old)
			_, newErr := fmt.Sscanf(after, "%d", &next.new)
			if inside = oldErr == nil && newErr == nil; inside {
				hunks = append(hunks, nil)
			}
			continue
		}
		if inside = inside && strings.IndexByte(" +-\\\r\n", sign) >= 0; !inside || sign == '\\' {
			continue
		}
		l := hunkLine{text: plaintext.TrimBOM(text)}
		if sign != '+' {
			l.old, next.old = next.old, next.old+1
		}
		if sign != '-' {
			l.new, next.new = next.new, next.new+1
		}
		hunks[len(hunks)-1] = append(hunks[len(hunks)-1], l)
	}
	return hunks
}

func (h hunk) index(side string, line int) int {
	return slices.IndexFunc(h, func(l hunkLine) bool { return line > 0 && l.number(side) == line })
}

// on returns the lines that one side has.
func (h hunk) on(side string) hunk {
	return slices.DeleteFunc(slices.Clone(h), func(l hunkLine) bool { return l.number(side) == 0 })
}

func (h hunk) texts() []string {
	texts := make([]string, len(h))
	for i, l := range h {
		texts[i] = l.text
	}
	return texts
}

// inOneHunk reports whether GitHub takes a comment on some lines.
func inOneHunk(hunks []hunk, at api.Lines) bool {
	return slices.ContainsFunc(hunks, func(h hunk) bool { return h.index(at.Side, at.First) >= 0 && h.index(at.Side, at.Last) >= 0 })
}

// enoughAlike is how many bytes, white space aside, must be the same for a place in a text to be that of a hunk. Fewer,
// and a lone `return err` would do.
const enoughAlike = 24

// findLines returns the last line of the one place in a source that has the last n of some lines, and more of those
// before them than any other has. It returns 0 if there is none, or too little to go by.
func findLines(source string, lines []string, n int) (last int) {
	have := strings.Split(plaintext.CRLFToLF(plaintext.TrimBOM(source)), "\n")
	best, ties := n-1, 0
	for end := range have {
		same := 0
		for same < len(lines) && same <= end && have[end-same] == lines[len(lines)-1-same] {
			same++
		}
		if same > best {
			best, ties, last = same, 0, end+1
		} else if same == best {
			ties++
		}
	}
	if last == 0 || ties > 0 || best < len(lines) && len(plaintext.WithoutSpace(strings.Join(lines[len(lines)-best:], ""))) < enoughAlike {
		return 0
	}
	return last
}
