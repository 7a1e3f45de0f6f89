// Package dialect teaches goldmark the syntax of MDX, MkDocs and VitePress.
//
// Each dialect is a [Grammar]. Its parsers make a few kinds of node, which say where each piece of syntax stands and
// leave how it looks to package document. Nothing is run, and no other file is read.
package dialect
