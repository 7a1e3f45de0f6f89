package literal

import (
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// TOML is front matter between "+++".
var TOML = &Language{name: "TOML", fields: tomlFields, parse: func(source string) error {
	var value map[string]any
	return toml.Unmarshal([]byte(source), &value)
}}

// tomlText matches comments and long strings too, so that the quotes in those are passed over.
var tomlText = lazy.Regexp(`#.*|(?s:""".*?"""|'''.*?''')|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`)

func tomlFields(source string) (fields []field) {
	for _, at := range tomlText().FindAllStringIndex(source, -1) {
		switch written := source[at[0]:at[1]]; {
		case written[0] == '#' || strings.HasPrefix(written, `"""`) || strings.HasPrefix(written, "'''"):
		case written[0] == '"':
			fields = append(fields, doubleQuoted(source, at[0]+1, at[1]-1))
		default:
			fields = append(fields, field{start: at[0] + 1, end: at[1] - 1, quote: 1, spell: func(text string, _ bool) string {
				if strings.ContainsAny(text, "'\n") {
					return quoted(text)
				}
				return "'" + text + "'"
			}})
		}
	}
	return fields
}
