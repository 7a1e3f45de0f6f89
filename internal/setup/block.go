package setup

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

const (
	blockStart = "<!-- sidenote:start -->"
	blockEnd   = "<!-- sidenote:end -->"
	blockTitle = "## Reviews with Sidenote"
)

// ourLines has the checksum of each line that any release has written in its block. Any other line there is the user's.
//
//go:embed block-lines.txt
var ourLines string

func checksum(line string) string {
	// A formatter may change a list's marker, and spaces.
	words := strings.Fields(strings.TrimLeft(strings.TrimSpace(line), "-*+"))
	return fmt.Sprintf("%08x\n", crc32.ChecksumIEEE([]byte(strings.Join(words, " "))))
}

// A block is Sidenote's part of an instructions file, from its first marker's start to its second's end.
type block struct {
	start, end int      // end is 0 if the file has none
	own        []string // the lines that the user has added or changed
}

// findBlock takes only markers that stand alone on a line, outside code. Any other is prose about them.
func findBlock(text string) (b block, err error) {
	var starts, ends []int
	at, fence := 0, ""
	for line := range strings.Lines(text) {
		bare := strings.TrimRight(plaintext.TrimBOM(line), " \t\r\n")
		switch marks := strings.TrimSpace(bare); {
		case fence != "" && strings.HasPrefix(marks, fence) && strings.Trim(marks, fence[:1]) == "":
			fence = ""
		case fence != "":
		case strings.HasPrefix(marks, "```") || strings.HasPrefix(marks, "~~~"):
			fence = marks[:len(marks)-len(strings.TrimLeft(marks, marks[:1]))]
		case bare == blockStart:
			starts = append(starts, at+strings.Index(line, bare))
		case bare == blockEnd:
			ends = append(ends, at+strings.Index(line, bare))
		}
		at += len(line)
	}
	if len(starts)+len(ends) == 0 {
		return b, nil
	}
	if len(starts) != 1 || len(ends) != 1 || ends[0] < starts[0] {
		return b, fmt.Errorf("it needs one %s and then one %s, or neither", blockStart, blockEnd)
	}
	b.start, b.end = starts[0], ends[0]+len(blockEnd)
	follows := false // a line of the user's, whose blank lines are kept too
	for line := range strings.Lines(text[starts[0]+len(blockStart) : ends[0]]) {
		if strings.TrimSpace(line) != "" {
			follows = !strings.Contains(ourLines, checksum(line))
		}
		if follows {
			b.own = append(b.own, strings.TrimRight(line, "\r\n"))
		}
	}
	for len(b.own) > 0 && strings.TrimSpace(b.own[len(b.own)-1]) == "" {
		b.own = b.own[:len(b.own)-1]
	}
	return b, nil
}

// withBlock returns an instructions file with today's block in it. What the user wrote in the old one goes below it.
func withBlock(text string) (string, error) {
	old, err := findBlock(text)
	next := blockStart + "\n" + blockTitle + "\n\n" + handoff.Guide + blockEnd
	if len(old.own) > 0 {
		next += "\n\n" + strings.Join(old.own, "\n")
	}
	if old.end == 0 {
		return appended(text, "\n", next), err
	}
	return text[:old.start] + inLineEndsOf(text, next) + text[old.end:], nil
}
