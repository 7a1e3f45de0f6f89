package document

import (
	"path"
	"strings"
)

// A Dialect is a site generator's way to read Markdown. Other formats have none.
type Dialect uint8

// The dialects.
const (
	// GitHub is CommonMark with GitHub's additions, and the usual ":::note" containers.
	GitHub Dialect = iota
	// MDX has imports, expressions and components, as Docusaurus and Starlight use them.
	MDX
	// MkDocs is Python-Markdown with the extensions of pymdown-extensions.
	MkDocs
	// VitePress has containers of any name, heading ids, includes and "{{ expressions }}".
	VitePress
)

// A Syntax is all that decides how a source is read.
type Syntax struct {
	Format  Format
	Dialect Dialect
}

// SyntaxOf tells a file's syntax from its extension, in any case. The site that it is part of may call for another dialect.
func SyntaxOf(name string) Syntax {
	if strings.EqualFold(path.Ext(name), ".mdx") {
		return Syntax{Markdown, MDX}
	}
	return Syntax{Format: FormatOf(name)}
}

// Syntax returns the syntax in which the source was read.
func (d *Document) Syntax() Syntax { return Syntax{d.format, d.dialect} }
