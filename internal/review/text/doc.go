// Package text knows what a file reads now: on disk, in the editor's buffer, and in the revisions seen lately.
//
// [Files.Read] checks the disk each time, but parses a text only once. A file that nobody has asked for in a while is
// forgotten, so that a server can run for weeks.
package text
