package diff

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	want := []string{"Café", ",", " \n", "x", "_", "y2", "日", "本", "한국어", "😀"}
	if got := Split("Café, \nx_y2日本한국어😀"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMatchPrefersOnePiece(t *testing.T) {
	got := Match(strings.Fields("x the bed y"), strings.Fields("the old and the bed"))
	if want := []int32{-1, 3, 4, -1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMatchCutsLargeInputsAtUniqueItems(t *testing.T) {
	var a, b []int
	for i := range 5000 {
		a = append(a, -1, i, -2)
		b = append(b, -3, i, -2, -4)
	}
	for i, j := range Match(a, b) {
		if want := []int{-1, 4*(i/3) + 1, 4*(i/3) + 2}[i%3]; int(j) != want {
			t.Fatalf("item %d matches %d, want %d", i, j, want)
		}
	}
}
