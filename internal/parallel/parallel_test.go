package parallel

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestEachDoesEveryPartOnceAndPassesOnAPanic(t *testing.T) {
	calls := make([]int, 100)
	Each(len(calls), func(i int) { calls[i]++ })
	if slices.Min(calls) != 1 || slices.Max(calls) != 1 {
		t.Errorf("calls: %v", calls)
	}
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.HasPrefix(cause, "broken") {
			t.Errorf("recovered %s", cause)
		}
	}()
	Each(3, func(int) { panic("broken") })
}
