package setup

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
)

func TestEveryLineOfTheBlockIsKnownAsOurs(t *testing.T) {
	known := ourLines
	for line := range strings.Lines(handoff.Guide) {
		if strings.TrimSpace(line) != "" && !strings.Contains(known, checksum(line)) {
			known += checksum(line)
		}
	}
	if *update {
		fixture.Folder{T: t, Dir: "."}.Put("block-lines.txt", known)
	} else if known != ourLines {
		t.Error("block-lines.txt is out of date: run go test ./internal/setup -update")
	}
}

func TestInitKeepsTheUsersOwnText(t *testing.T) {
	fresh := fixture.Must(withBlock(""))
	const rule = "- Never touch LICENSE.\n\n  Ask first."
	mention := "We keep it between `" + blockStart + "` and\nmuch prose, then `" + blockEnd + "`.\n"
	example := "```\n" + blockStart + "\nan example\n" + blockEnd + "\n```\n"
	for before, want := range map[string]string{
		strings.Replace(fresh, "### Rules\n", "### Rules\n"+rule+"\n", 1) + "Below.\n": fresh + "\n" + rule + "\nBelow.\n",
		strings.ReplaceAll(fresh, "\n- ", "\n* "):                                      fresh,
		mention:                   mention + "\n" + fresh,
		mention + fresh + example: mention + fresh + example,
	} {
		if got := fixture.Must(withBlock(before)); got != want || fixture.Must(withBlock(got)) != got {
			t.Error(cmp.Diff(want, got))
		}
	}
	if _, err := withBlock(blockStart + "\nProse.\n" + fresh); err == nil {
		t.Error("two starts were accepted")
	}
}
