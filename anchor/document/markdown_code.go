package document

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

func (m *markdownReader) codeBlock(n *ast.CodeBlock) {
	r := m.codeRange(n)
	language, _ := n.Language(m.bytes)
	if m.dialect != GitHub && language != "" {
		info := m.infoOf(n, false)
		if language = m.source[info.language.Start:info.language.End]; info.title.Start < info.title.End {
			m.titledCode(m.openBlock(tagTitled, r.Start), tagCodeTitle, n, info, r)
			return
		}
	}
	pre := m.openBlock(tagPre, r.Start)
	m.code(pre, strings.Clone(language), n.Value.Segments())
	m.closeBlock(pre, r.End)
}

// codeRange returns a block of code with its fences.
func (m *markdownReader) codeRange(n *ast.CodeBlock) Range {
	lines, start := n.Value.Segments(), n.Pos()
	end := m.lineEnd(start)
	if len(lines) > 0 {
		last := lines[len(lines)-1]
		start, end = min(start, lines[0].Start), last.Stop
		if m.source[end-1] == '\n' {
			end--
		}
	}
	if n.CodeBlockKind == ast.CodeBlockKindFenced {
		end = m.closingFence(n, end)
	}
	return Range{start, end}
}

// code fills a <pre> that has just been opened.
func (m *markdownReader) code(pre int, language string, lines []text.Segment) {
	start := m.at
	if len(lines) > 0 {
		start = lines[0].Start - min(lines[0].Padding, 1)
	}
	if language != "" {
		m.attribute("language", language)
	}
	id := m.open(tagCode, start)
	if language != "" {
		m.attribute("language", language)
	}
	m.verbatim(lines, pre, id)
	m.close(id, m.at)
}

// verbatim adds lines as they are, and makes them the Content of some elements.
func (m *markdownReader) verbatim(lines []text.Segment, elements ...int) {
	for i, line := range lines {
		if line.Padding > 0 {
			m.decoded(strings.Repeat(" ", line.Padding), line.Start-1, line.Start)
		}
		stop := line.Stop
		if i == len(lines)-1 && stop > line.Start && m.source[stop-1] == '\n' {
			stop--
		}
		m.literal(line.Start, stop)
		for _, id := range elements {
			m.contentFrom(id, lines[0].Start)
			m.contentTo(id, stop)
		}
	}
	if len(lines) > 0 {
		m.supply("\n")
	}
}

// closingFence returns where a fenced block ends, given where its code does.
func (m *markdownReader) closingFence(n *ast.CodeBlock, end int) int {
	start := m.nextLine(end)
	line := Range{start, m.lineEnd(start)}
	fence := strings.TrimLeft(m.source[line.Start:line.End], "> \t")
	if len(fence) < 3 || strings.Trim(fence, m.source[n.Pos():n.Pos()+1]) != "" {
		return end
	}
	// When the quote or item around the block ends, that line opens another block.
	for up := ast.Node(n); up != nil; up = up.Parent() {
		if next := up.NextSibling(); next != nil {
			if startOf(next) < line.End {
				return end
			}
			break
		}
	}
	return line.End
}

// A fenceInfo is what follows the backticks that open a block of code.
type fenceInfo struct {
	Range
	language, title Range
}

var (
	fenceLanguage = lazy.Regexp(`^(?:\{ *)?\.?([\w#+.-]+)(?:[^\w#+.=-]|$)`)
	fenceTitle    = lazy.Regexp(`(?:^|[\s{])title=(?:"([^"]+)"|'([^']+)')`)
	tabTitle      = lazy.Regexp(`\[(.+)\]`)
)

// infoOf reads `py title="app.py"`, `{ .py title="app.py" }` and `js{1,3}`, or for a tab `js [app.js]`.
func (m *markdownReader) infoOf(n *ast.CodeBlock, isTab bool) fenceInfo {
	at := n.Info.Index()
	group := func(pattern *regexp.Regexp) Range {
		match := pattern.FindStringSubmatchIndex(m.source[at.Start:at.Stop])
		for i := 2; i < len(match); i += 2 {
			if match[i] >= 0 {
				return Range{at.Start + match[i], at.Start + match[i+1]}
			}
		}
		return Range{at.Stop, at.Stop}
	}
	title := fenceTitle
	if isTab {
		title = tabTitle
	}
	return fenceInfo{Range{at.Start, at.Stop}, group(fenceLanguage()), group(title())}
}

// titledCode fills and closes the element around a block of code and its title, which is else its language.
func (m *markdownReader) titledCode(id int, heading *tag, n *ast.CodeBlock, info fenceInfo, r Range) {
	m.markSyntax(Range{info.Start, info.title.Start}, Range{info.title.End, info.End})
	language := m.source[info.language.Start:info.language.End]
	if info.title.Start < info.title.End {
		title := m.openBlock(heading, info.title.Start)
		m.fill(m.open(tagCode, info.title.Start), info.title, info.title.End)
		m.closeBlock(title, info.title.End)
	} else if language != "" {
		m.namedTitle(heading, language, info.language)
	}
	m.at = max(m.at, info.End)
	lines := n.Value.Segments()
	if len(lines) > 0 {
		m.at = max(m.at, lines[0].Start-min(lines[0].Padding, 1))
	}
	pre := m.openBlock(tagPre, m.at)
	m.code(pre, language, lines)
	m.closeBlock(pre, m.at)
	m.closeBlock(id, r.End)
}

// codeGroup makes a tab of each fence.
func (m *markdownReader) codeGroup(first ast.Node) {
	for n := first; n != nil; n = n.NextSibling() {
		code, ok := n.(*ast.CodeBlock)
		if !ok || code.Info.IsEmpty() {
			n = m.block(n)
			continue
		}
		r, info := m.codeRange(code), m.infoOf(code, true)
		id := m.openBlock(tagTab, r.Start)
		if n == first {
			m.attribute("open", "")
		}
		m.titledCode(id, tagSummary, code, info, r)
	}
}
