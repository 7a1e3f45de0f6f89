// Package document reads Markdown, HTML, notebooks and plain text into numbered elements
// and maps their rendered text to source bytes and back.
//
// A [Document] is three flat tables: the rendered text, the elements that
// bracket parts of it, and the runs that tie each piece of it to the source.
// The page's HTML is written from the same tables, so the browser and the
// source map cannot disagree about what an element says.
//
// Each format has a reader (markdown.go, html.go, notebook.go, plain.go), and all feed one builder. An edit is worked out
// on a draft of the source around it (draft.go), and checked by parsing the result (verify.go).
//
// Offsets are bytes in the source as it was given: a byte order mark and
// carriage returns count. Rendered text always ends its lines with "\n".
//
// The package does no I/O. A Document is immutable and safe for concurrent use.
package document
