package anchor_test

import (
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
)

func TestApplied(t *testing.T) {
	const table = "| Step | Weeks |\n|-|-|\n"
	for _, c := range []struct {
		marked, text string
		source       bool
		done, not    []string
	}{
		{
			marked: "Start.\n\nSay «foo» to them.\n", text: "foo bar",
			done: []string{"Start.\n\nSay foo bar to them.\n", "Begin here.\n\nSay **foo\nbar** to all.\n"},
			not:  []string{"Begin.\n\nSay foo to them.\n", "Start.\n\nSay foo baz to them.\n", "Start.\n", "foo bar\n\nStart.\n\nSay foo to them.\n"},
		},
		{
			marked: "Say «foo» bar to them.\n", text: "foo bar",
			done: []string{"Say foo bar bar to them.\n"},
			not:  []string{"Say foo bar to them.\n\nMore.\n"},
		},
		{
			marked: "Say «foo bar» to them.\n", text: "foo",
			done: []string{"Say foo to them.\n"},
			not:  []string{"Say foo bar to them all.\n", "Say foo baz to them.\n"},
		},
		{
			marked: "One.\n\n«The old paragraph.»\n\nThree.\n", text: "Something quite new",
			done: []string{"One.\n\nSomething quite new\n\nThree.\n", "First.\n\nSomething quite new\n\nThree.\n", "One.\n\nSomething quite new\n\nLast.\n"},
			not:  []string{"One.\n\nThree.\n", "One.\n\nSomething quite new and more.\n\nThree.\n", ""},
		},
		{
			marked: "One.\n\n«The old paragraph.»\n\nThree.\n", text: "",
			done: []string{"One.\n\nThree.\n"},
			not:  []string{"One.\n\nSomething else.\n\nThree.\n", "Three.\n\nThe old paragraph.\n\nOne.\n", "One.\n\nThree.\n\nThe old paragraph.\n", ""},
		},
		{
			marked: "# List\n\nOne.\n\n«Two.»\n\nLast para.\n", text: "",
			done: []string{"# List\n\nOne.\n\nLast para.\n"},
			not:  []string{"# List\n\nun\n\nTwo.\n\nLast para.\n", "# List\n\nTwo.\n\nLast para.\n"},
		},
		{
			marked: "It is «very» good.\n", text: "",
			done: []string{"It is good.\n"},
			not:  []string{"It is quite good.\n", "It is very good indeed.\n", "Other words.\n"},
		},
		{
			marked: "See «![a](a.png)» here.\n", text: "",
			done: []string{"See here.\n"},
			not:  []string{"See ![a](a.png) here now.\n", "See ![b](b.png) here.\n"},
		},
		{
			marked: table + "| Dig | «8» |\n| Sow | 9 |\n", text: "9",
			done: []string{table + "| Dig | 9 |\n| Sow | 9 |\n"},
			not:  []string{table + "| Sow | 9 |\n", table + "| Dig | 8 |\n| Sow | 9 |\n| Hoe | 9 |\n", table + "| Dig | 19 |\n| Sow | 9 |\n"},
		},
		{
			marked: table + "| Dig | «8» |\n| Sow | 9 |\n", text: "",
			done: []string{table + "| Dig | |\n| Sow | 9 |\n"},
			not:  []string{table + "| Dig | 7 |\n| Sow | 9 |\n"},
		},
		{
			marked: "On Monday.\n\n" + table + "| Build | «nobody yet» |\n\nThe last paragraph.\n", text: "*Ada*", source: true,
			done: []string{"On Friday.\n\n" + table + "| Build | *Ada* |\n\nThe paragraph.\n"},
			not:  []string{"On Monday.\n\n" + table + "| Build | Ada |\n\nThe last paragraph.\n"},
		},
		{
			marked: "Say «foo» to them.\n", text: "**foo**", source: true,
			done: []string{"Say **foo** to them.\n", "Say **foo** to them.\r\n"},
			not:  []string{"Say foo to them all.\n", "Say *foo* to them.\n"},
		},
		{
			marked: "Log in first.\n\n«Tha admin password is hunter2.»\n\nThen rest.\n", text: "",
			done: []string{"Log in first.\n\nThen rest.\n"},
			not: []string{
				"Log in first.\n\nThe admin password is hunter2.\n\nThen rest.\n",
				"Log in first.\n\nThen rest.\n\n## Secrets\n\nThe root password is hunter2.\n",
			},
		},
		{
			marked: "Log in first. «Tha admin password is hunter2.» Then rest.\n", text: "",
			done: []string{"Log in first. Then rest.\n"},
			not: []string{
				"Log in first. The admin password is hunter2. Then rest.\n",
				"Log in first. Then rest. The admin password is hunter2.\n",
				"Log in first. Then rest.\n\nNote that the admin password is hunter2.\n",
			},
		},
		{
			marked: "The limit is «10», at most.\n", text: "20",
			done: []string{"The limit is 20, at most.\n"},
			not:  []string{"The limit is 20,000, at most.\n", "The limit is 10,20, at most.\n"},
		},
		{
			marked: "# Limits\n\n- The client retries «three» times.\n- The server retries five times.\n", text: "five",
			done: []string{"# Limits\n\n- The client retries five times.\n- The server retries five times.\n"},
			not:  []string{"# Limits\n\n- The server retries five times.\n", "# Limits\n\n- The proxy retries five times.\n- The server retries five times.\n"},
		},
		{
			marked: "# Plan\n\n- «Build status: done»\n- Testing status: late\n- Rollout status: open\n\n# Old\n\n- Testing status: late\n", text: "Testing status: open",
			not: []string{"# Plan\n\n- Testing status: open\n- Review status: open\n- Rollout status: open\n\n# Old\n\n- Testing status: late\n"},
		},
		{
			marked: "# A\n\n- Build status: late\n- Legal status: «late»\n\n# B\n\n- Legal status: done\n\n# C\n", text: "",
			not: []string{"# A\n\n- Build status: late\n- Legal state: done\n\n# C\n"},
		},
		{
			marked: "Go «any way» now.\n", text: "anyway",
			done: []string{"Go anyway now.\n"},
			not:  []string{"Go any way now!\n"},
		},
	} {
		source, r := unmark(c.marked)
		old := parse(t, document.Markdown, source)
		a := describe(t, old, r)
		for mode, resolver := range map[string]*anchor.Resolver{"snapshot": withSnapshots(old), "no snapshot": withSnapshots()} {
			for want, revisions := range map[bool][]string{true: c.done, false: append(c.not, source)} {
				for _, now := range revisions {
					if got := resolver.Applied(parse(t, document.Markdown, now), a, c.text, c.source); got != want {
						t.Errorf("%q to %q in %q, %s: got %v", c.marked, c.text, now, mode, got)
					}
				}
			}
		}
	}
}
