// Package lsp is Sidenote's language server: it shows a workspace's threads in any editor as diagnostics, and turns
// the editor's code actions and commands into changes to the review.
//
// The package holds no review rules. Each feature has a file that takes a [snapshot] of a document, asks the review
// package, and translates the answer; [mapper] is the only code that knows about UTF-16.
//
// Messages are handled one at a time, in the order they arrive, so a buffer always has the text that the editor had
// when it spoke. A handler that parses, waits or calls back to the editor first calls [release]. Diagnostics are
// published by one goroutine for each [workspace], which always works on the newest text and skips the rest.
//
// The commands, notifications and initialization options are described in docs/lsp.md.
package lsp
