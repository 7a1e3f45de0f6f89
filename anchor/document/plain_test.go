package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestLineChunks(t *testing.T) {
	var lines []string
	for i := range 2000 {
		lines = append(lines, fmt.Sprintf("\tx%d := <%d>\r\n", i, i), "\r\n")
	}
	keys := func(lines []string) (keys []string) {
		d, err := Parse(Plain, strings.Join(lines, ""))
		if err != nil {
			t.Fatal(err)
		}
		next := 0
		for _, c := range d.Chunks() {
			if c.First != next || strings.Count(c.HTML(), `class="line"`) != c.Count || strings.Contains(c.HTML(), "<1") {
				t.Fatalf("after line %d comes %+v: %s", next, c, c.HTML())
			}
			keys, next = append(keys, c.Key), next+c.Count
		}
		if next != len(lines) {
			t.Fatalf("the chunks have %d lines of %d", next, len(lines))
		}
		return keys
	}
	before := keys(lines)
	fresh := slices.DeleteFunc(keys(slices.Insert(lines, 3, "new\n")), func(key string) bool { return slices.Contains(before, key) })
	if len(before) < 50 || len(fresh) == 0 || len(fresh) > 2 {
		t.Errorf("a new line changed %d chunks of %d", len(fresh), len(before))
	}
}
