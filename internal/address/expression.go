package address

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

const propsPrefix = `(?:(?:this\.)?\$?props\.)?`

var (
	propertyName = lazy.Regexp(`^` + propsPrefix + `([A-Za-z_]\w*)$`)
	plainString  = lazy.Regexp("^('[^'\\\\]*'|\"[^\"\\\\]*\"|`[^`\\\\$]*`)$")
	// choice matches an operator that chooses among its operands.
	choice = lazy.Regexp(`^(\?\?|\|\||&&|\?|:)`)
)

// braced returns what code in braces displays, and how many of a template's blocks it opens, or closes if negative.
func braced(source string, r document.Range) (outputs []output, blocks int) {
	for r.End-r.Start >= len("{}") && source[r.Start] == '{' && source[r.End-1] == '}' {
		r = document.Range{Start: r.Start + 1, End: r.End - 1}
	}
	code := strings.TrimSpace(source[r.Start:r.End])
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(code, prefix) })
	}
	switch {
	case code == "" || starts(":", "@const", "@debug") || starts("/*") && strings.HasSuffix(code, "*/"):
		return nil, 0
	case starts("#", "%"): // The end of a {% block %} is not looked for.
		return nil, 1
	case starts("/") && !starts("/*", "//"):
		return nil, -1
	case starts("@render "):
		return []output{{property: children, optional: !starts("@render children")}}, 0
	case starts("@"):
		return []output{{}}, 0
	}
	return results(source, r), 0
}

// results returns the values that an expression can have. It reads strings, names, tags, and choices among those.
// Anything else is an unknown value.
func results(source string, r document.Range) []output {
	operands, operators := splitChoices(source[:r.End], r.Start)
	var outputs []output
	inCondition := false
	for i, operand := range slices.Backward(operands) {
		if operators[i] == "?" || operators[i] == ":" {
			inCondition = operators[i] == "?"
		}
		if !inCondition && operators[i] != "&&" {
			outputs = append(outputs, valueOf(source, operand)...)
		}
	}
	if len(operands) > 1 {
		optional(outputs)
	}
	return outputs
}

func valueOf(source string, r document.Range) []output {
	r.Start = r.End - len(strings.TrimLeftFunc(source[r.Start:r.End], unicode.IsSpace))
	code := strings.TrimRightFunc(source[r.Start:r.End], unicode.IsSpace)
	r.End = r.Start + len(code)
	inside := document.Range{Start: r.Start + 1, End: r.End - 1}
	switch {
	case code == "null" || code == "undefined":
		return nil
	case plainString().MatchString(code):
		return []output{{text: inside}}
	case propertyName().MatchString(code):
		return []output{{property: propertyName().FindStringSubmatch(code)[1]}}
	case strings.HasPrefix(code, "(") && strings.HasSuffix(code, ")") && afterGroup(source[:r.End], r.Start) == r.End:
		return results(source, inside)
	}
	if t := tagAt(source[:r.End], r.Start); t != nil && t.end == r.End {
		return optional(t.content(source))
	}
	return []output{{}}
}

// splitChoices cuts the code from an offset on at its outermost choices. Each operand has the operator that follows it.
func splitChoices(source string, start int) (operands []document.Range, operators []string) {
	for at := start; at < len(source); {
		operator := choice().FindString(source[at:])
		if operator == "" || strings.HasPrefix(source[at:], "?.") {
			at = afterGroup(source, at)
			continue
		}
		operands, operators = append(operands, document.Range{Start: start, End: at}), append(operators, operator)
		at += len(operator)
		start = at
	}
	return append(operands, document.Range{Start: start, End: len(source)}), append(operators, "")
}

// afterGroup skips a string, a tag, brackets with all that is in them, or else one byte.
func afterGroup(source string, at int) int {
	for depth := 0; at < len(source); {
		next := at + 1
		switch c := source[at]; c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '"', '\'', '`':
			for ; next < len(source) && source[next] != c; next++ {
				if source[next] == '\\' {
					next++
				}
			}
			next++
		case '<':
			if t := tagAt(source, at); t != nil {
				next = t.end
			}
		}
		if at = min(next, len(source)); depth <= 0 {
			break
		}
	}
	return at
}
