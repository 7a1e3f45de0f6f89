// Package quickjson decodes the JSON that there is most of: a queue's lines, and the anchors in them.
package quickjson

import "github.com/segmentio/encoding/json"

// maxSize bounds how deeply a value can nest, which the decoder does not. A line is mostly a tenth of it.
const maxSize = 16 << 10

// Decode is [encoding/json.Unmarshal] at several times the speed, since strings and raw values point into data. So data must
// never change. It reports false for a value that is long, malformed or of an unexpected type, and may then have set some
// fields. The standard decoder reads those, or says what is wrong.
func Decode(data []byte, into any) bool {
	if len(data) > maxSize {
		return false
	}
	rest, err := json.Parse(data, into, json.ZeroCopy|json.DontMatchCaseInsensitiveStructFields)
	return err == nil && len(rest) == 0
}
