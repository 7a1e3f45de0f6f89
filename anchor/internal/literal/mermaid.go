package literal

import (
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// Mermaid is a diagram's source. It has no parser here, so only its labels are looked after.
var Mermaid = &Language{name: "Mermaid", fields: mermaidFields}

const commentOrQuoted = `%%.*|"([^"\n]*)"`

var (
	flowchart = lazy.Regexp(`(?m)^[\s>]*(?:graph|flowchart|mindmap)\b`)
	sequence  = lazy.Regexp(`(?m)^[\s>]*sequenceDiagram\b`)

	// In each match one group at most takes part, which is the label. A comment has none.
	anyLabel  = lazy.Regexp(commentOrQuoted)
	nodeLabel = lazy.Regexp(commentOrQuoted +
		`|(?:\(\[|\[\[|\[\(|\(\(\(?|\{\{|\[[/\\]|[\[({]|\b>)([^"\n\[\](){}]*[^"\n\[\](){}/\\])[/\\]?[\])}]|\|([^"|\n]+)\|`)
	message = lazy.Regexp(`%%.*|(?m:^[^:\n]*(?:->|-x|-\)|(?i:note ))[^:\n]*: *([^\r\n]+))`)

	entityOrEnd = lazy.Regexp(`#\w+;|[#;]`)
	arrow       = lazy.Regexp(`--|==|-\.`)
)

func mermaidFields(source string) (fields []field) {
	pattern, spell := anyLabel(), spellLabel
	if flowchart().MatchString(source) {
		pattern = nodeLabel()
	} else if sequence().MatchString(source) {
		pattern, spell = message(), spellMessage
	}
	for _, at := range pattern.FindAllStringSubmatchIndex(source, -1) {
		for group := 2; group < len(at); group += 2 {
			switch f := (field{start: at[group], end: at[group+1], spell: spell}); {
			case f.start < 0:
			case group == 2 && pattern != message():
				f.quote, f.spell = 1, spellQuoted
				fallthrough
			default:
				fields = append(fields, f)
			}
		}
	}
	return fields
}

var escapeLabel = strings.NewReplacer(`"`, "#quot;", "\r", "", "\n", "<br>").Replace

func spellQuoted(text string, wide bool) string {
	if wide && arrow().MatchString(text) {
		return `"` + text + `"` // It holds further nodes.
	}
	return `"` + escapeLabel(text) + `"`
}

func spellLabel(text string, wide bool) string {
	isQuoted := len(text) > 1 && strings.Count(text, `"`) == 2 && text[0] == '"' && text[len(text)-1] == '"'
	isShape := wide && strings.ContainsAny(text[:min(len(text), 1)], `[({/\`)
	if isQuoted || isShape || wide && arrow().MatchString(text) || !strings.ContainsAny(text, "[](){}|\"@\n") && !strings.HasPrefix(text, "/") {
		return text
	}
	return `"` + escapeLabel(text) + `"`
}

func spellMessage(text string, _ bool) string {
	return entityOrEnd().ReplaceAllStringFunc(text, func(match string) string {
		switch match {
		case "#":
			return "#35;"
		case ";":
			return "#59;"
		}
		return match
	})
}
