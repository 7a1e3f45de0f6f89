package dialect

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// Tone returns which of GitHub's five alerts a note of some type looks like, or "" for a type that is no note.
func Tone(noteType string) string {
	switch noteType {
	case "note", "info", "abstract", "summary", "tldr", "todo", "seealso", "quote", "cite", "secondary", "admonition":
		return "note"
	case "tip", "hint", "success", "check", "done":
		return "tip"
	case "important", "example", "question", "help", "faq":
		return "important"
	case "warning", "caution", "attention":
		return "warning"
	case "danger", "error", "failure", "fail", "missing", "bug":
		return "caution"
	}
	return ""
}

// newBox reads the line that opens a box. Its form follows its name.
func newBox(reader text.Reader, head, name, title Span) *Box {
	b := made(&Box{Head: head, Name: name, Type: strings.ToLower(textOf(reader, name)), Form: Other}, head.Start)
	switch {
	case Tone(b.Type) != "":
		b.Form = Note
	case b.Type == "details":
		b.Form = Folded
	case b.Type == "tab":
		b.Form = Tab
	case b.Type == "code-group":
		b.Form = CodeGroup
	}
	words := text.NewSegment(title.Start, title.End).TrimLeftSpace(reader.Source()).TrimRightSpace(reader.Source())
	if !words.IsEmpty() {
		n := made(&Title{}, words.Start)
		n.AppendSource(words)
		b.AppendChild(n)
	}
	return b
}

// closes reports whether the reader's line ends a fenced box, and if so reads it. A line of code does not, nor does
// one that ends a box inside this one.
func (b *Box) closes(reader text.Reader, pc parser.Context) bool {
	line := restOfLine(reader)
	if line.End-line.Start < len(b.fence) || reader.Source()[line.Start] != b.fence[0] {
		return false
	}
	fence := textOf(reader, line)
	if strings.Trim(fence, b.fence) != "" {
		return false
	}
	for _, open := range slices.Backward(pc.OpenedBlocks()) {
		if open.Node == ast.Node(b) {
			break
		}
		if inner, ok := open.Node.(*Box); ok && inner.fence == fence {
			return false
		}
		if code, ok := open.Node.(*ast.CodeBlock); ok && code.CodeBlockKind == ast.CodeBlockKindFenced {
			return false
		}
	}
	b.Tail = line
	reader.AdvanceToEOL()
	return true
}

// containers reads ":::note[Title]{.class}" and "::: tip Title", up to ":::".
type containers struct {
	interrupter
	knownOnly, anyIndent bool
}

var containerHead = ruleOf(`^(:{3,})[ \t]*([A-Za-z][\w-]*)(?:\[(.*)\](?:\{.*\})?|\{.*\}|[ \t]+(.*?)(?:[ \t]+\{(open)\})?)?$`)

func (containers) Trigger() []byte               { return []byte{':'} }
func (p containers) CanAcceptIndentedLine() bool { return p.anyIndent }

func (p containers) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	head := containerHead.find(reader.Source(), restOfLine(reader))
	if head == nil {
		return nil, parser.NoChildren
	}
	title := head[3]
	if isEmpty(title) {
		title = head[4]
	}
	b := newBox(reader, head[0], head[2], title)
	if p.knownOnly && (b.Form == Other || b.Form == Tab) {
		return nil, parser.NoChildren
	}
	b.fence, b.Open = textOf(reader, head[1]), !isEmpty(head[5])
	reader.AdvanceToEOL()
	return b, parser.NoChildren
}

func (containers) Continue(n ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if n.(*Box).closes(reader, pc) {
		return parser.Close
	}
	return parser.Continue | parser.HasChildren
}

// slashBlocks reads "/// note | Title" and its indented options, up to "///".
type slashBlocks struct{ interrupter }

var (
	slashHead   = ruleOf(`^(/{3,}) *([\w-]+) *(?:\| *(.*))?$`)
	slashOption = ruleOf(`^(\w+): *['"]?([\w-]+)`)
)

func (slashBlocks) Trigger() []byte { return []byte{'/'} }

func (slashBlocks) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	head := slashHead.find(reader.Source(), restOfLine(reader))
	if head == nil {
		return nil, parser.NoChildren
	}
	title := head[3]
	if name := textOf(reader, head[2]); name == "html" || strings.HasSuffix(name, "caption") {
		title = Span{} // What follows their bar is a selector, or a number.
	}
	b := newBox(reader, head[0], head[2], title)
	b.fence, b.takesOption = textOf(reader, head[1]), true
	reader.AdvanceToEOL()
	return b, parser.NoChildren
}

func (slashBlocks) Continue(n ast.Node, reader text.Reader, pc parser.Context) parser.State {
	b, line := n.(*Box), restOfLine(reader)
	if b.takesOption = b.takesOption && !isEmpty(line) && indentOf(reader) >= 4; !b.takesOption {
		return containers{}.Continue(n, reader, pc)
	}
	if option := slashOption.find(reader.Source(), line); option != nil {
		switch value := strings.ToLower(textOf(reader, option[2])); textOf(reader, option[1]) {
		case "type":
			b.Type = value
		case "open", "select":
			b.Open = value == "true"
		case "new":
			b.Apart = value == "true"
		}
	}
	b.Head.End = line.End
	reader.AdvanceToEOL()
	return parser.Continue | parser.HasChildren
}

// admonitions reads `!!! note "Title"`, `???+ note` and `=== "Tab"`, with the lines that are indented by four below them.
type admonitions struct{ interrupter }

var (
	admonitionHead = ruleOf(`^(!!!|\?\?\?\+?) ?(?:([\w-]+)(?: +[\w-]+)*)?( *"(.*)")?$`)
	tabHead        = ruleOf(`^(===(?:\+!?|!\+?)?)() +("(.*)")$`)
	// boxEnded holds the number of the line at which a box's indent last ended.
	boxEnded = parser.NewContextKey()
)

func (admonitions) Trigger() []byte { return []byte("!?=") }

func (admonitions) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, form := restOfLine(reader), Note
	head := admonitionHead.find(reader.Source(), line)
	switch reader.Source()[line.Start] {
	case '?':
		form = Folded
	case '=':
		form, head = Tab, tabHead.find(reader.Source(), line)
	}
	if head == nil || isEmpty(head[2]) && (form == Note || isEmpty(head[3])) {
		return nil, parser.NoChildren
	}
	b, marker := newBox(reader, line, head[2], head[4]), textOf(reader, head[1])
	b.Form, b.Open, b.Apart = form, strings.Contains(marker, "+"), form == Tab && strings.Contains(marker, "!")
	if !isEmpty(head[3]) && form == Note {
		b.Name = Span{}
	}
	reader.AdvanceToEOL()
	return b, parser.NoChildren
}

func (admonitions) Continue(_ ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if skipIndent(reader, 4) {
		return parser.Continue | parser.HasChildren
	}
	line, _ := reader.Position()
	pc.Set(boxEnded, line)
	return parser.Close
}

// afterBox starts a paragraph on the line that ends an indented box. CommonMark would add that line to the box's last one.
type afterBox struct{ interrupter }

func (afterBox) Trigger() []byte { return nil }

func (afterBox) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.Position(); pc.Get(boxEnded) != line {
		return nil, parser.NoChildren
	}
	return parser.NewParagraphParser().Open(parent, reader, pc)
}

func (afterBox) Continue(n ast.Node, reader text.Reader, pc parser.Context) parser.State {
	return parser.NewParagraphParser().Continue(n, reader, pc)
}

func (afterBox) Close(n ast.Node, reader text.Reader, pc parser.Context) {
	parser.NewParagraphParser().Close(n, reader, pc)
}
