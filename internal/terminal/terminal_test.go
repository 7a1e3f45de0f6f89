package terminal

import (
	"strings"
	"testing"
)

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"é\t日本 👩\u200d💻 \ufffd\r\n": "é\t日本 👩\u200d💻 \ufffd\r\n",
		"a\x1b[2Jb\u009bc\x7f":      `a\u001b[2Jb\u009bc\u007f`,
		"shown\rhidden\u202e":       `shown\u000dhidden\u202e`,
		"\x9b2J":                    `\ufffd2J`,
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestVerbatimKeepsADiffExactOnlyWhereItIsHarmless(t *testing.T) {
	var out strings.Builder
	Verbatim(&Writer{out: &out}, "\f")
	Verbatim(&Writer{out: &out}, "\x1b")
	Verbatim(&Writer{out: &out, isTerminal: true}, "\f")
	if want := "\f" + `\u001b\u000c`; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
