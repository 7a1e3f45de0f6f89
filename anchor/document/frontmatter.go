package document

import (
	"strings"

	"github.com/yuin/goldmark/v2/text"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// firstKey is how front matter starts, after any comments. Without it, "---" is a rule.
var firstKey = lazy.Regexp(`^(?:[ \t]*(?:#.*)?\n)*(?:\[[\w.\[\]-]+\]\n|[^\s:=#*>|-][^:=\n]*(?::\s|=))`)

// frontMatter adds the YAML or TOML at the top of the file and returns its length.
func (m *markdownReader) frontMatter() int {
	fence := m.source[:m.lineEnd(0)]
	language := map[string]string{"---": "yaml", "+++": "toml"}[fence]
	start := m.nextLine(0)
	if language == "" || m.excerpt != nil && !m.excerpt.isFirst {
		return 0
	}
	for at := start; at < len(m.source); at = m.nextLine(at) {
		end := m.lineEnd(at)
		if line := m.source[at:end]; line != fence && (line != "..." || language != "yaml") {
			continue
		}
		if m.budget.Looked(0, end); !firstKey().MatchString(m.source[start:at]) {
			return 0
		}
		details := m.open(tagFrontMatter, 0)
		m.contentFrom(details, start)
		m.contentTo(details, start+len(strings.TrimSuffix(m.source[start:at], "\n")))
		m.imply(tags["summary"], 0)
		m.supply("Front matter")
		m.pop()
		pre := m.openBlock(tagFrontSource, start)
		m.code(pre, language, []text.Segment{text.NewSegment(start, at)})
		m.close(pre, m.at)
		m.close(details, end)
		return end
	}
	m.budget.Looked(0, len(m.source))
	return 0
}
