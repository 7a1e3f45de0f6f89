package lsp

import (
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A markup builds Markdown, or plain text for an editor that shows no Markdown. Whatever it is given stays text: a
// comment cannot make a link, an image or HTML.
type markup struct {
	markdown bool
	blocks   []string
}

// special matches what could start Markdown syntax. Other punctuation is left alone, since some editors show the
// backslashes.
var special = lazy.Regexp("(?m)[\\\\`*_~\\[\\]<&|$]|^[ \t]*[-+=#>]")

func (m *markup) escape(text string) string {
	text = strings.TrimSpace(printable(text))
	if !m.markdown {
		return text
	}
	text = special().ReplaceAllStringFunc(text, func(match string) string { return `\` + strings.TrimLeft(match, " \t") })
	return strings.ReplaceAll(text, "\n", "  \n")
}

func (m *markup) add(block string) {
	if block != "" {
		m.blocks = append(m.blocks, block)
	}
}

func (m *markup) text(text string) { m.add(m.escape(text)) }

// speech adds what someone said, under their name.
func (m *markup) speech(who, when, text string) {
	who = m.escape(who)
	if m.markdown {
		who = "**" + who + "**"
	}
	m.add(who + " · " + when)
	m.text(queue.PlainMentions(text))
}

func (m *markup) diff(before, after string) {
	var b strings.Builder
	for _, side := range [][2]string{{"- ", before}, {"+ ", after}} {
		for line := range strings.Lines(printable(side[1])) {
			b.WriteString(side[0] + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	// Every line starts with a sign, so none can close the fence.
	if m.markdown {
		m.add("```diff\n" + b.String() + "```")
	} else {
		m.add(strings.TrimSuffix(b.String(), "\n"))
	}
}

func (m *markup) rule() { m.add("---") }

func (m *markup) String() string { return strings.Join(m.blocks, "\n\n") }
