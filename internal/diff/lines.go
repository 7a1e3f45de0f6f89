package diff

import "strings"

// Lines compares two lists of lines. It first pins the lines that are unique on both sides, so that a brace or a blank
// line does not tie two unrelated functions together.
func Lines(a, b []string) []Hunk {
	numbers := make(map[string]int32, len(b))
	number := func(lines []string) []int32 {
		numbered := make([]int32, len(lines))
		for i, line := range lines {
			n, seen := numbers[line]
			if !seen {
				n = int32(len(numbers))
				numbers[line] = n
			}
			numbered[i] = n
		}
		return numbered
	}
	m := newMatcher(number(a), number(b))
	m.cut(0, len(a), 0, len(b), maxCuts)
	hunks := Hunks(m.to, len(b))
	for i := range hunks {
		h, from := &hunks[i], Hunk{}
		if i > 0 {
			from = hunks[i-1]
		}
		by := 0
		if h.A0 == h.A1 {
			by = slide(b, h.B0, h.B1, from.B1)
		} else if h.B0 == h.B1 {
			by = slide(a, h.A0, h.A1, from.A1)
		}
		*h = Hunk{h.A0 - by, h.A1 - by, h.B0 - by, h.B1 - by}
	}
	return hunks
}

// slide says how far up to move lines that came or went, where they could as well stand earlier. It is best if they end
// on a blank line: a new function is then its comment, its body and the gap after it.
func slide(lines []string, from, to, floor int) int {
	for by := 0; ; by++ {
		if strings.TrimSpace(lines[to-1-by]) == "" {
			return by
		}
		if from-by-1 <= floor || lines[from-by-1] != lines[to-by-1] {
			return 0
		}
	}
}
