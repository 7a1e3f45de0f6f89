package view

import (
	"math/rand/v2"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

func TestComposedEditsDoWhatTheirStepsDid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	someEdits := func(text string) (edits []document.Edit) {
		for at := random.IntN(4); at <= len(text); at += 1 + random.IntN(6) {
			end := min(at+random.IntN(4), len(text))
			edits, at = append(edits, document.Edit{Range: document.Range{Start: at, End: end}, Text: "XYZ"[:random.IntN(4)]}), end
		}
		return edits
	}
	const original = "abcdefghijklmnop"
	for range 2000 {
		text, all := original, []document.Edit(nil)
		for range 3 {
			step := someEdits(text)
			text, all = document.Apply(text, step), compose(all, step, text)
		}
		if got := document.Apply(original, all); got != text {
			t.Fatalf("%v gives %q, want %q", all, got, text)
		}
	}
}
