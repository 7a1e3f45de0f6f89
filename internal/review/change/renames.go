package change

import (
	"path"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

type named struct {
	name string
	side
}

// renameLikeness is the share of its lines that a file must keep to count as renamed. It is git's own.
const renameLikeness = 0.5

// findRenames pairs files that went with files that came. Git would not see those that are untracked.
func findRenames(gone, come []named) (pairs []diff.Pair) {
	if len(gone) == 0 || len(come) == 0 {
		return nil
	}
	paired, taken := make([]bool, len(gone)), make([]bool, len(come))
	// Of several files with one text, those that keep their base name are paired first.
	nameParts := []func(string) string{path.Base, func(string) string { return "" }}
	for _, nameOf := range nameParts {
		byText := map[[2]string][]int{}
		for j, f := range slices.Backward(come) {
			key := [2]string{plaintext.CRLFToLF(f.text), nameOf(f.name)}
			if !taken[j] && f.text != "" {
				byText[key] = append(byText[key], j)
			}
		}
		for i, f := range gone {
			key := [2]string{plaintext.CRLFToLF(f.text), nameOf(f.name)}
			if same := byText[key]; !paired[i] && len(same) > 0 {
				j := same[len(same)-1]
				byText[key], paired[i], taken[j], pairs = same[:len(same)-1], true, true, append(pairs, diff.Pair{A: i, B: j})
			}
		}
	}
	bags := func(files []named, settled []bool) []*diff.Bag {
		all := make([]*diff.Bag, len(files))
		for i, f := range files {
			all[i] = &diff.Bag{}
			if !settled[i] && f.opaque == "" {
				for line := range strings.Lines(f.text) {
					all[i].Add(strings.TrimSpace(line))
				}
			}
		}
		return all
	}
	return append(pairs, diff.Alike(bags(gone, paired), bags(come, taken), renameLikeness)...)
}
