package jstext

import "testing"

func TestUnitsAndBytes(t *testing.T) {
	const text = "aé😀z" // 1, 2, 4 and 1 bytes; 1, 1, 2 and 1 units.
	if got := Length(text); got != 5 {
		t.Errorf("Length = %d, want 5", got)
	}
	for units, want := range map[int]int{-1: 0, 0: 0, 1: 1, 2: 3, 3: 7, 4: 7, 5: 8, 6: 8} {
		if got := Offset(text, units); got != want {
			t.Errorf("Offset(%d) = %d, want %d", units, got, want)
		}
	}
}
