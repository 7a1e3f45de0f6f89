// Package tree knows where a workspace is, and which files it has.
//
// A "file" is always relative to the root, with forward slashes, such as "docs/plan.md". [Paths] converts to and from
// the operating system's paths, and [Tree] lists files.
package tree
