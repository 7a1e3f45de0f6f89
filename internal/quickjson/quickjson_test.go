package quickjson

import (
	"strings"
	"testing"
)

func TestWhatIsLeftToTheStandardDecoder(t *testing.T) {
	for data, want := range map[string]bool{
		`{"n":1, "other":[[]]}`: true,
		`{"n":"1"}`:             false,
		`{"n":1}{"n":2}`:        false,
		`{"n":1`:                false,
		``:                      false,
		`{"other":` + strings.Repeat("[", 16_000): false,
		`{"other":` + strings.Repeat("[", 1<<24):  false,
	} {
		var into struct {
			N int `json:"n"`
		}
		if got := Decode([]byte(data), &into); got != want || got && into.N != 1 {
			t.Errorf("%.30s: got %v, and %d", data, got, into.N)
		}
	}
}
