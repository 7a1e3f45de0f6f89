// Package renames finds the new name of a file that is gone, by its content.
//
// A file counts as renamed when one new file, and only one, has at least half of its text. A copy is no rename, since
// the old file is still there. Where two files fit equally, neither is guessed.
package renames
