package document

import "strings"

// blanks are the characters that markup treats as white space.
const blanks = " \t\r\n\f"

func (d *Document) trim(r Range) Range { return trimBlanks(d.source, r) }

func trimBlanks(source string, r Range) Range {
	r.End = r.Start + len(strings.TrimRight(source[r.Start:r.End], blanks))
	r.Start = r.End - len(strings.TrimLeft(source[r.Start:r.End], blanks))
	return r
}

// isBlank is about white space that collapses: a no-break space is a character to keep.
func isBlank(text string) bool { return strings.Trim(text, blanks) == "" }

func breaksParagraph(space string) bool { return strings.Count(space, "\n") > 1 }

func isBlankRune(r rune) bool { return strings.ContainsRune(blanks, r) }

// fields is strings.Fields, to which a no-break space is no space.
func fields(text string) []string { return strings.FieldsFunc(text, isBlankRune) }
