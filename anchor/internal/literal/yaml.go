package literal

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// YAML is front matter between "---".
var YAML = &Language{name: "YAML", fields: yamlFields, parse: func(source string) error {
	var value any
	return yaml.Unmarshal([]byte(source), &value)
}}

var yamlString = lazy.Regexp(`^(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*')`)

func yamlFields(source string) (fields []field) {
	var root yaml.Node
	if yaml.Unmarshal([]byte(source), &root) != nil {
		return nil
	}
	place := cursor{source: source, line: 1, column: 1}
	var visit func(n *yaml.Node, inFlow bool)
	visit = func(n *yaml.Node, inFlow bool) {
		for i, child := range n.Content {
			if n.Kind != yaml.MappingNode || i%2 == 1 {
				visit(child, inFlow || n.Style == yaml.FlowStyle)
			}
		}
		if n.Kind != yaml.ScalarNode {
			return
		}
		start := place.seek(n.Line, n.Column)
		switch written := yamlString().FindString(source[start:]); {
		case written != "" && n.Style == yaml.DoubleQuotedStyle:
			fields = append(fields, doubleQuoted(source, start+1, start+len(written)-1))
		case written != "" && n.Style == yaml.SingleQuotedStyle:
			fields = append(fields, field{start: start + 1, end: start + len(written) - 1, quote: 1, spell: func(text string, _ bool) string {
				if text = strings.ReplaceAll(text, "''", "'"); strings.Contains(text, "\n") {
					return quoted(text)
				}
				return "'" + strings.ReplaceAll(text, "'", "''") + "'"
			}})
		case n.Style == 0 && n.Value != "" && strings.HasPrefix(source[start:], n.Value):
			fields = append(fields, field{start: start, end: start + len(n.Value), silent: true, spell: func(text string, wide bool) string {
				return plainScalar(text, n.Tag == "!!str", inFlow, wide)
			}})
		case n.Style == 0 && n.Value != "":
			fields = append(fields, wrapped(source, start, n.Value)...)
		}
	}
	visit(&root, false)
	return fields
}

// A cursor turns the parser's lines and columns into offsets. They must come in order.
type cursor struct {
	source           string
	at, line, column int
}

func (c *cursor) seek(line, column int) int {
	for c.at < len(c.source) && (c.line < line || c.line == line && c.column < column) {
		r, size := utf8.DecodeRuneInString(c.source[c.at:])
		if c.at, c.column = c.at+size, c.column+1; r == '\n' {
			c.line, c.column = c.line+1, 1
		}
	}
	return c.at
}

// wrapped returns a plain value that runs over several lines. Quotes around it fold its lines the same way.
func wrapped(source string, start int, value string) []field {
	rest := source[start:]
	for word := range strings.FieldsSeq(value) {
		var found bool
		if rest, found = strings.CutPrefix(strings.TrimLeftFunc(rest, unicode.IsSpace), word); !found {
			return nil
		}
	}
	return []field{{start: start, end: len(source) - len(rest), spell: func(text string, _ bool) string {
		if line := plaintext.OneLine(text); plainScalar(line, true, false, false) == line {
			return text
		}
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
	}}}
}

// oldBoolean is what YAML 1.1, which Jekyll reads, takes for true or false.
var oldBoolean = lazy.Regexp(`^(?i:yes|no|on|off)$`)

// plainScalar quotes text that would not be read back as itself.
func plainScalar(text string, wasString, inFlow, wide bool) string {
	probe := "key: " + text
	if inFlow {
		probe = "key: [" + text + "]"
	}
	var root yaml.Node
	if yaml.Unmarshal([]byte(probe), &root) != nil || len(root.Content[0].Content) != 2 {
		return quoted(text)
	}
	value := root.Content[0].Content[1]
	if inFlow {
		if wide {
			return text // A comma may start another item.
		}
		if len(value.Content) != 1 {
			return quoted(text)
		}
		value = value.Content[0]
	}
	switch trimmed := strings.TrimSpace(text); {
	case trimmed == "" || yamlString().FindString(trimmed) == trimmed,
		value.Style == yaml.FlowStyle && (wide || !wasString),
		value.Value == trimmed && (!wasString || value.Tag == "!!str" && !oldBoolean().MatchString(trimmed)):
		return text
	}
	return quoted(text)
}
