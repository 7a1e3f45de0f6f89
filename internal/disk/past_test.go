package disk

import (
	"os"
	"strings"
	"testing"
)

func TestReadPastNoticesAnyChangeToWhatIsKnown(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	known := []string{strings.Repeat("a long part\n", pieceSize/4), "", "a short one\n"}
	whole := strings.Join(known, "")
	changedAt := func(i int) string { return whole[:i] + "#" + whole[i+1:] + "new\n" }
	for name, c := range map[string]struct {
		content, rest string
		ok            bool
	}{
		"the same":             {whole, "", true},
		"grown":                {whole + "new\n", "new\n", true},
		"past the limit":       {whole + "a longer line\n", "", false},
		"cut short":            {whole[:len(whole)-1], "", false},
		"changed at its start": {changedAt(0), "", false},
		"changed in a piece":   {changedAt(2*pieceSize - 1), "", false},
		"changed at its end":   {changedAt(len(whole) - 1), "", false},
	} {
		if err := root.WriteFile("log", []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if rest, ok := ReadPast(root, "log", int64(len(whole)+10), known...); string(rest) != c.rest || ok != c.ok {
			t.Errorf("%s: got %q, %v", name, rest, ok)
		}
	}
}
