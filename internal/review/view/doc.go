// Package view is one text of a file with its threads placed in it, and the edits that those threads ask for.
//
// A [View] never changes and does no I/O: [New] is given a text and stored threads, and every face draws from the result.
// To apply suggestions, [Prepare] a [PatchSet], which has each new text and the reason for each refusal.
package view
