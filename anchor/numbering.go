package anchor

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A number that counts position says little about which unit is which: insert a
// clause, and "3.1" is another one. So keys and features leave it out.

// unnumbered returns text after its position number, or all of it if it has none.
// For "3.1 The Supplier", "## Step 2: Build" and "| 7 | Build |" it drops all up
// to the first name. "1.5 cups" and "## 1.2.0" are kept: there the number is the content.
func unnumbered(text string) string {
	start := skipMarkup(text)
	rest, counted := cutCounter(start)
	rest, dotted, ok := cutNumber(rest)
	if !ok {
		return text
	}
	after := strings.TrimLeft(strings.TrimLeft(rest, "*_"), `\`)
	closed := after != "" && strings.IndexByte(".)", after[0]) >= 0
	if closed || after != "" && after[0] == ':' && counted {
		after = strings.TrimLeft(after[1:], "*_")
	}
	if next, _ := utf8.DecodeRuneInString(after); !unicode.IsSpace(next) && next != '|' && next != '<' {
		return text
	}
	after = strings.TrimSpace(after)
	inCell := endsCell(after) && len(start)-len(rest) < maxCounterDigits // "404" names its row.
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, "*_[`\"“"))
	titled := (dotted || text[0] == '#') && unicode.IsLetter(first) && !unicode.IsLower(first)
	if (closed || counted || inCell || titled) && strings.ContainsFunc(after, unicode.IsLetter) {
		return after
	}
	return text
}

// withoutPosition returns the content that a unit's key is made of. rows is the number of a row
// in its table, header included: a first cell that differs from it, like a port's, names the row.
func withoutPosition(content string, kind unitKind, rows int) string {
	switch kind {
	case heading:
		return title(content)
	case row:
		rest, ok := strings.CutPrefix(skipMarkup(content), strconv.Itoa(rows-1))
		if rest = strings.TrimLeft(rest, ". "); ok && endsCell(rest) && strings.ContainsFunc(rest, unicode.IsLetter) {
			return rest
		}
		return content
	}
	return unnumbered(content)
}

// title returns a heading's text without its position number.
func title(heading string) string {
	if rest, _ := cutCounter(skipMarkup(heading)); rest == "" || !isDigit(rest[0]) && !strings.Contains(rest, ")") {
		return heading
	}
	return strings.TrimPrefix(unnumbered("# "+heading), "# ")
}

func endsCell(text string) bool {
	return strings.HasPrefix(text, "|") || strings.HasPrefix(text, "</td")
}

// skipMarkup drops the markers and opening tags that stand before a unit's first word.
func skipMarkup(text string) string {
	for text != "" {
		switch text[0] {
		case '#', '>', '-', '+', '*', '_', '|', ' ', '\t', '\r', '\n':
			text = text[1:]
		case '<':
			_, text, _ = strings.Cut(text, ">")
		default:
			return text
		}
	}
	return text
}

// counters are words after which a number counts position. After others, as in "Error 404", it names something.
var counters = []string{"Step", "Section", "Clause", "Article", "Chapter", "Part", "Phase", "Stage", "Item", "Rule", "Task", "Test", "Case", "Question", "Figure", "Table", "§"}

func cutCounter(text string) (rest string, ok bool) {
	const longest = len("Question")
	space := strings.IndexByte(text[:min(len(text), longest+1)], ' ')
	if space > 0 && space+1 < len(text) && isDigit(text[space+1]) &&
		slices.ContainsFunc(counters, func(counter string) bool { return strings.EqualFold(counter, text[:space]) }) {
		return text[space+1:], true
	}
	return text, false
}

// maxCounterDigits keeps years and most ids from being read as positions.
const maxCounterDigits = 3

// cutNumber drops "3", "3.1.2", or the "(a" or "iv" before a closing bracket.
func cutNumber(text string) (rest string, dotted, ok bool) {
	text = strings.TrimPrefix(text, "(")
	if text != "" && !isDigit(text[0]) {
		n := 1
		for n < len(text) && strings.IndexByte("ivx", text[n]) >= 0 {
			n++
		}
		return text[n:], false, n < len(text) && text[n] == ')' && unicode.IsLetter(rune(text[0]))
	}
	for {
		n := 0
		for n < len(text) && isDigit(text[n]) {
			n++
		}
		if n == 0 || n > maxCounterDigits {
			return text, false, false
		}
		if n+1 >= len(text) || text[n] != '.' || !isDigit(text[n+1]) {
			return text[n:], dotted, true
		}
		text, dotted = text[n+1:], true
	}
}
