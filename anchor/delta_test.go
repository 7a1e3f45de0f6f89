package anchor_test

import (
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
)

func TestDeltaCarry(t *testing.T) {
	for _, c := range []struct{ before, after string }{ // after has no marks where the range is lost
		{"a «b» c\n", "a «b» c\n"},
		{"One.\n\na «b» c\n", "Zero é.\n\nFirst.\n\nsome «b» more\nEnd.\n"},
		{"a «b» c\n", "a bb c\n"},
		{"a «b» c\n", "a b! c\n"},
		{"a «b» c\n", ""},
		{"«no go» go go go\n", "no go go go\n"},
		{"a\n«»c\n", "x\ny\n\na\n«»d\n"},
		{"a\n«»c\n", "a\nb\nc\n"},
		{"«»a\na\n", "a\na\na\n"},
	} {
		before, r := unmark(c.before)
		after := strings.NewReplacer("«", "", "»", "").Replace(c.after)
		got := after
		if at, ok := anchor.NewDelta(before, after).Carry(r); ok {
			got = after[:at.Start] + "«" + after[at.Start:at.End] + "»" + after[at.End:]
		}
		if got != c.after {
			t.Errorf("%q: got %q, want %q", c.before, got, c.after)
		}
	}
}
