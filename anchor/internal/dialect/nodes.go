package dialect

import (
	"github.com/yuin/goldmark/v2/ast"

	"github.com/sidenote-lsp/sidenote/anchor/internal/jsx"
)

// A Span is some bytes of the source. End is exclusive.
type Span = jsx.Span

// A Prop is a property of an [Element].
type Prop = jsx.Prop

// Nodes are told apart by their types, so one kind does for all.
var kind = ast.NewNodeKind("Dialect")

type block struct{ ast.BaseBlock }

func (*block) Kind() ast.NodeKind          { return kind }
func (n *block) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// made readies a node that starts at an offset.
func made[N interface {
	ast.Node
	Init(ast.Node)
}](n N, start int) N {
	n.Init(n)
	n.SetPos(start)
	return n
}

// A Form is what a [Box] is for.
type Form uint8

// The forms.
const (
	Note      Form = iota // !!! note, :::note, /// note
	Folded                // ??? note, ::: details
	Tab                   // === "Title"
	CodeGroup             // ::: code-group, whose fences are tabs
	Other                 // a container of an unknown name
)

// A Box holds blocks. Its first child may be a [Title].
type Box struct {
	block
	Form
	// Head is its first line with any options, and Tail its closing line, which may be empty.
	Head, Tail Span
	// Name stands for a title where there is none. It is empty if the author asked for no title at all.
	Name Span
	// Type is the name in lower case, or else what the options give: "warning".
	Type string
	// Open is for a folded box or tab that shows at first. Apart is for a tab that starts a new set.
	Open, Apart bool

	fence       string // what closes it; "" for one that ends with its indent
	takesOption bool   // the next line may be an option
}

// A Title is the inline Markdown that heads a [Box].
type Title struct{ block }

// A Term is one line that a [Definition] explains.
type Term struct{ block }

// A Definition holds the blocks after ": ".
type Definition struct{ block }

// What says what sort of thing a [Verbatim] is.
type What uint8

// The sorts.
const (
	Module       What = iota // import and export
	Expression               // {1 + 1}
	Comment                  // {/* words */}
	Include                  // --8<-- "file.md"
	Template                 // {{ version }}, {% if beta %}
	Reference                // ::: package.module
	Abbreviation             // *[HTML]: Hyper Text Markup Language
	Icon                     // :material-check:
	Stray                    // a "{" or a tag that MDX cannot read
)

// A Verbatim is syntax that only the site's build can turn into text. It may be a block, or stand in a line.
type Verbatim struct {
	block
	Span
	What

	goesOn func(line []byte, start int) bool // whether a further line is part of it
	tags   []ast.Node                        // what it turns into, if all its lines are there
	end    int                               // where those lines end
}

// An Element is a JSX element with its children. It may be a block, or stand in a line.
type Element struct {
	block
	jsx.Tag
	// Closer is its end tag, which is empty after <Name />.
	Closer Span
	// Inline says that its children are inline nodes.
	Inline bool
}

// Attributes is an attribute list, such as "{ #id .class }".
type Attributes struct {
	block
	Span
	ID string
	// OfBlock says that it ends a block and belongs to that. Otherwise it belongs to the element before it.
	OfBlock bool
}
