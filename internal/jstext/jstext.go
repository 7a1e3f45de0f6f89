// Package jstext measures text as JavaScript does, in UTF-16 code units, and reads it as JSX does.
package jstext

import (
	"encoding/binary"
	"unicode/utf16"
)

// Length counts the units of text.
func Length(text string) (units int) {
	// Most text is ASCII, which is counted eight bytes at a time.
	for len(text) >= 8 && binary.LittleEndian.Uint64([]byte(text[:8]))&0x8080808080808080 == 0 {
		text, units = text[8:], units+8
	}
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// Offset turns units into bytes, at most all of text. Half a character counts as all of it.
func Offset(text string, units int) int {
	for i, r := range text {
		if units <= 0 {
			return i
		}
		units -= utf16.RuneLen(r)
	}
	return len(text)
}
