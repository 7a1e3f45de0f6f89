package anchor_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
)

func TestChanges(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		want                []string // "LINE: OLD > NEW"
	}{
		{"nothing but form", "# T\n\nOne two\nthree.\n\n* a\n* b\n\n|c|d|\n|-|-|\n", "# T\r\n\r\n- b\r\n- a\r\n\r\nOne\r\ntwo three.\r\n\r\n| c | d |\r\n|---|---|\r\n", nil},
		{"edited, removed, added", "Keep.\n\nSow the beans in May.\n\nStay.\n\nGone.\n\nEnd.\n", "New.\n\nKeep.\n\nSow the beans in June.\n\nStay.\n\nEnd.\n",
			[]string{"1:  > New.", "5: Sow the beans in May. > Sow the beans in June.", "9: Gone. > "}},
		{"rewritten in place", "A.\n\nOld words.\n\nB.\n", "A.\n\nSomething else.\n\nB.\n", []string{"3: Old words. > Something else."}},
		{"cells", "|a|b|\n|-|-|\n|Bean|8|\n|Leek|20|\n", "|a|b|\n|-|-|\n|Bean|9|\n|Leek|20|\n|Kale|12|\n", []string{"3: 8 > 9", "5:  > Kale", "5:  > 12"}},
		{"code", "```\na\nb\n```\n", "```\na\n  b\n```\n", []string{"2: a\nb\n > a\n  b\n"}},
		{"markup", "- [ ] a task\n- a [link](x)\n", "- [x] a task\n- a [link](y)\n", []string{"1:  a task >  a task", "2: a link > a link"}},
		{"one of two twins", "Same.\n\nSame.\n", "Same.\n", []string{"1: Same. > "}},
		{"from nothing", "", "One.\n", []string{"1:  > One."}},
		{"to nothing", "One.\n", "", []string{"1: One. > "}},
	} {
		before, after := parse(t, document.Markdown, c.before), parse(t, document.Markdown, c.after)
		var got []string
		edited, _ := anchor.Changes(before, after)
		for _, change := range edited {
			got = append(got, fmt.Sprintf("%d: %s > %s", after.Position(change.At).Line, before.ElementText(change.Old), after.ElementText(change.New)))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMoves(t *testing.T) {
	const a, b = "## A\n\nOne.\n\nTwo.\n\nThree.\n\n", "## B\n\nSow the beans in May.\n\n"
	for _, c := range []struct {
		name, before, after string
		want                string // the runs, as "[TEXT TEXT]"
	}{
		{"a section", a + b, b + a, "[[B Sow the beans in May.]]"},
		{"moved and edited", a + b, strings.Replace(b, "May", "June", 1) + a, "[[B Sow the beans in June.]]"},
		{"an item", "1. a\n2. b\n3. c\n", "1. c\n2. a\n3. b\n", "[[c]]"},
		{"a row", "|h|i|\n|-|-|\n|a|1|\n|b|2|\n|c|3|\n", "|h|i|\n|-|-|\n|b|2|\n|c|3|\n|a|1|\n", "[[a 1]]"},
		{"two apart", "X.\n\n" + a + "Y.\n", "Y.\n\n" + a + "X.\n", "[[Y.] [X.]]"},
		{"only shifted", a + b, "New.\n\n" + strings.Replace(a, "Two.\n\n", "", 1) + b, "[]"},
		{"one of two twins removed", "Same.\n\nMid.\n\nSame.\n", "New.\n\nMid.\n\nMore.\n\nSame.\n", "[]"},
	} {
		before, after := parse(t, document.Markdown, c.before), parse(t, document.Markdown, c.after)
		var got [][]string
		_, moved := anchor.Changes(before, after)
		for _, move := range moved {
			var texts []string
			for _, block := range move {
				texts = append(texts, after.ElementText(block.New))
			}
			got = append(got, texts)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}
