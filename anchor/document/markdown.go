package document

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"golang.org/x/net/html"
)

// A markdownReader walks goldmark's tree and feeds a builder. goldmark records
// where a node starts, roughly, and never where it ends, so the reader works
// both out from where the last thing ended.
type markdownReader struct {
	htmlReader
	bytes  []byte
	alt    *strings.Builder // inside an image, where text goes instead
	tokens map[string]html.Token
	// lastEndTags has where the last end tag of each name stands, or -1.
	lastEndTags map[string]int
	budget      *budget
	footnotes
}

func readMarkdown(b *builder) {
	m := markdownReader{
		htmlReader: htmlReader{builder: b}, bytes: []byte(b.source), budget: newBudget(len(b.source)),
		tokens: map[string]html.Token{}, lastEndTags: map[string]int{},
	}
	m.budget.countLines(b.source)
	context := parser.NewContext()
	if m.excerpt != nil {
		for _, definition := range m.excerpt.definitions {
			context.AddLinkDefinition(definition)
		}
	}
	for i := range m.frontMatter() {
		m.bytes[i] = '\n'
	}
	m.topBlocks(parseMarkdown(m.dialect, m.bytes, m.budget, context).FirstChild())
	m.writeFootnotes()
	m.keepTies(context.LinkDefinitions())
}

func (m *markdownReader) blocks(first ast.Node) {
	for n := first; n != nil; n = n.NextSibling() {
		n = m.block(n)
	}
}

// block adds a block, with any siblings that make one element with it. It returns the last that it added.
func (m *markdownReader) block(n ast.Node) ast.Node {
	switch n := n.(type) {
	case *ast.Paragraph:
		m.paragraph(n, n.FirstChild(), n.Source())
	case *ast.Heading:
		m.heading(n)
	case *ast.ThematicBreak:
		m.closeBlock(m.openBlock(tags["hr"], n.Pos()), m.lineEnd(n.Pos()))
	case *ast.CodeBlock:
		m.codeBlock(n)
	case *mathBlock:
		id := m.openBlock(tagMathBlock, n.Pos())
		m.verbatim(n.lines, id)
		m.closeBlock(id, n.end)
	case *ast.Blockquote:
		m.quote(n)
	case *ast.List:
		m.list(n)
	case *ast.HTMLBlock:
		m.htmlBlock(n)
	case *gfm.Table:
		m.table(n)
	case *gfm.FootnoteDefinition:
		m.define(n)
	default:
		return m.dialectBlock(n)
	}
	return n
}

// openBlock and closeBlock put a line end around a block, as other renderers do.
func (m *markdownReader) openBlock(t *tag, start int) int {
	if len(m.stack) > 0 && (len(m.out) == int(m.nodes[m.top()].text.start) || m.out[len(m.out)-1] != '\n') {
		m.supply("\n")
	}
	return m.open(t, start)
}

func (m *markdownReader) closeBlock(id, end int) {
	m.close(id, end)
	m.endLeaf()
	m.supply("\n")
}

// endLeaf ends what raw HTML must not carry from one block into the next.
func (m *markdownReader) endLeaf() {
	m.rawText, m.afterPre = "", false
	m.endOverdue()
	if len(m.stack) == 1 && m.nodes[m.top()].tag == tagWrapper {
		m.pop()
	}
}

// lineEnd returns where the line that holds offset ends, without trailing spaces.
func (m *markdownReader) lineEnd(offset int) int {
	return offset + len(strings.TrimRight(m.source[offset:m.seek('\n', offset)], " \t"))
}

// seek returns the offset of the next c, or the end of the source.
func (m *markdownReader) seek(c byte, from int) int {
	from = min(from, len(m.source))
	if i := strings.IndexByte(m.source[from:], c); i >= 0 {
		return from + i
	}
	return len(m.source)
}

func (m *markdownReader) nextLine(offset int) int { return min(m.seek('\n', offset)+1, len(m.source)) }

// paragraph adds the inline nodes from first on, which stand on lines.
func (m *markdownReader) paragraph(n *ast.Paragraph, first ast.Node, lines []text.Segment) {
	if len(lines) == 0 {
		return
	}
	r := Range{lines[0].Start, lines[len(lines)-1].Stop}
	r.End = r.Start + len(strings.TrimRight(m.source[r.Start:r.End], " \t\n"))
	if list, inItem := n.Parent().Parent().(*ast.List); inItem && list.IsTight {
		m.at, m.breaks = max(m.at, r.Start), true
		m.inlines(first)
		m.at = max(m.at, r.End)
		m.endLeaf()
		if n.NextSibling() != nil {
			m.supply("\n")
		}
		return
	}
	id := m.openBlock(tagP, r.Start)
	if box, ok := first.(*checkbox); ok {
		r.Start = box.end
	}
	m.contentFrom(id, r.Start)
	m.inlines(first)
	if n.NextSibling() == nil && n.Parent() == ast.Node(m.current) {
		m.at = max(m.at, r.End)
		m.linkBack()
	}
	m.closeBlock(id, r.End)
}

func (m *markdownReader) heading(n *ast.Heading) {
	id := m.openBlock(tagHeadings[n.Level-1], n.Pos())
	end := m.lineEnd(n.Pos())
	if lines := n.Source(); len(lines) > 0 {
		last := lines[len(lines)-1].Stop
		m.contentFrom(id, lines[0].Start)
		m.contentTo(id, last)
		if n.HeadingKind == ast.HeadingKindSetext {
			end = m.lineEnd(m.nextLine(last))
		}
	}
	m.inlines(n.FirstChild())
	m.closeBlock(id, end)
}

func startOf(n ast.Node) int {
	switch n := n.(type) {
	case *ast.Paragraph:
		return n.Source()[0].Start
	case *gfm.Table:
		return n.FirstChild().Pos()
	}
	return n.Pos()
}

var alerts = func() map[string]*tag {
	all := map[string]*tag{}
	for _, kind := range []string{"note", "tip", "important", "warning", "caution"} {
		t := variant("div", "alert", "markdown-alert markdown-alert-"+kind)
		t.traits |= whole
		all["[!"+kind+"]"] = t
	}
	return all
}()

func (m *markdownReader) quote(n *ast.Blockquote) {
	if !m.alert(n) {
		id := m.openBlock(tags["blockquote"], n.Pos())
		m.blocks(n.FirstChild())
		m.closeBlock(id, n.Pos()+1)
	}
}

// alert adds a quote that starts with a line like "[!NOTE]", if n is one. As on GitHub, it is none inside a
// list, a quote or a footnote.
func (m *markdownReader) alert(n *ast.Blockquote) bool {
	first, ok := n.FirstChild().(*ast.Paragraph)
	if !ok || n.Parent().Kind() != ast.KindDocument || !strings.HasPrefix(m.source[startOf(first):], "[!") {
		return false
	}
	marker := Range{startOf(first), m.lineEnd(startOf(first))}
	name := strings.ToLower(m.source[marker.Start:marker.End])
	t := alerts[name]
	if t == nil || len(first.Source()) == 1 && first.NextSibling() == nil {
		return false
	}
	id := m.openBlock(t, n.Pos())
	title := m.openBlock(tagAlertTitle, marker.Start)
	m.decoded(strings.ToUpper(name[2:3])+name[3:len(name)-1], marker.Start, marker.End)
	m.closeBlock(title, marker.End)
	rest := first.FirstChild()
	for rest != nil && rest.Pos() < first.Source()[0].Stop {
		rest = rest.NextSibling()
	}
	m.paragraph(first, rest, first.Source()[1:])
	m.blocks(first.NextSibling())
	m.closeBlock(id, m.at)
	return true
}

func (m *markdownReader) list(n *ast.List) {
	t := tags["ul"]
	if n.IsOrdered() {
		t = tags["ol"]
	}
	list := m.openBlock(t, n.Pos())
	if n.IsOrdered() && n.Start != 1 {
		m.attribute("start", strconv.Itoa(n.Start))
	}
	for item := n.FirstChild(); item != nil; item = item.NextSibling() {
		t, content := tags["li"], -1
		if first := item.FirstChild(); first != nil {
			content = startOf(first)
			if box, ok := first.FirstChild().(*checkbox); ok {
				t, content = tagTask, box.end
			}
		}
		id := m.openBlock(t, item.Pos())
		m.contentFrom(id, content)
		m.blocks(item.FirstChild())
		m.closeBlock(id, item.Pos()+strings.IndexAny(m.source[item.Pos():], "-+*.)")+1)
	}
	m.closeBlock(list, m.at)
}

func (m *markdownReader) table(n *gfm.Table) {
	header := n.FirstChild()
	table := m.openBlock(tagTable, header.Pos())
	head := m.openBlock(tags["thead"], header.Pos())
	m.row(header, tags["th"])
	m.closeBlock(head, m.at)
	end := m.lineEnd(m.nextLine(header.Pos()))
	if rows := header.NextSibling(); rows != nil {
		body := m.openBlock(tags["tbody"], rows.Pos())
		for row := rows.FirstChild(); row != nil; row = row.NextSibling() {
			m.row(row, tagCell)
		}
		m.closeBlock(body, m.at)
	}
	m.closeBlock(table, end)
}

func (m *markdownReader) row(n ast.Node, cellTag *tag) {
	row, end := m.openBlock(tagRow, n.Pos()), m.lineEnd(n.Pos())
	for c := n.FirstChild(); c != nil; c = c.NextSibling() {
		cell := c.(*gfm.TableCell)
		outer, content := Range{end, end}, Range{end, end} // a short row's missing cells
		if lines := cell.Source(); len(lines) > 0 {
			content = Range{lines[0].Start, lines[0].Stop}
			outer = Range{cell.Pos(), end - len(strings.TrimLeft(m.source[content.End:end], " \t"))}
		}
		id := m.openBlock(cellTag, outer.Start)
		if cell.Alignment != gfm.AlignNone && id >= 0 {
			m.attribute("align", cell.Alignment.String())
		}
		m.contentFrom(id, content.Start)
		m.contentTo(id, content.End)
		m.at = max(m.at, content.Start)
		m.inlines(cell.FirstChild())
		m.closeBlock(id, outer.End)
	}
	m.closeBlock(row, end)
}
