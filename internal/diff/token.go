package diff

import (
	"unicode"
	"unicode/utf8"
)

// Class is the sort of a token.
type Class uint8

// A token is a run of white space, a word, or one other character. In scripts
// that are written without spaces each letter is a word.
const (
	Space Class = iota
	Word
	Mark
	letter // a word by itself
)

var asciiClasses = func() (classes [utf8.RuneSelf]Class) {
	for c := range classes {
		classes[c] = classOf(rune(c))
	}
	return classes
}()

func classOf(r rune) Class {
	switch {
	case unicode.IsSpace(r) || r == '\uFEFF':
		return Space
	case IsUnspaced(r):
		return letter
	case IsWordRune(r):
		return Word
	}
	return Mark
}

// IsWordRune reports whether a character is a letter, a digit or an accent.
func IsWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// IsUnspaced reports whether a character is of a script that is written without spaces, such as Chinese or Thai.
func IsUnspaced(r rune) bool {
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func classAt(text string, at int) (Class, int) {
	if c := text[at]; c < utf8.RuneSelf {
		return asciiClasses[c], 1
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	return classOf(r), size
}

// Next returns the class and length of the token that starts text, which is not empty.
func Next(text string) (Class, int) {
	class, length := classAt(text, 0)
	switch class {
	case letter:
		return Word, length
	case Mark:
		return Mark, length
	}
	for length < len(text) {
		next, size := classAt(text, length)
		if next != class {
			break
		}
		length += size
	}
	return class, length
}

// Split returns all the tokens of text.
func Split(text string) []string {
	var tokens []string
	for text != "" {
		_, length := Next(text)
		tokens, text = append(tokens, text[:length]), text[length:]
	}
	return tokens
}
