// Package redline shows two revisions of a file as one page, and maps that page back to both sources. It does no I/O.
//
// [Rendered] lays a document's old text into its new one as they render, and [Lines] compares sources line by line.
// [Blocks] lists the same differences without making a page.
//
// A page is numbered as a document is, so the browser picks and marks its text in the same way. In its HTML:
//
//	<ins class="diff">, <del class="diff">   text that only the new or only the old revision has
//	data-diff="added", "removed"             an element that only one of them has
//	data-diff="moved", "moved-from"          a block at its new place with its own edits, and as it was at its old one
//	data-diff="edited", "markup"             a block of both that differs
//	<small class="was">                      a remark that is in neither, such as "was linked to /old"
package redline
