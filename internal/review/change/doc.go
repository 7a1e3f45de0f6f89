// Package change compares the working tree with a base: a commit, or the files as they were when an agent took a batch.
//
// [Changes.Read] lists the files that differ, each with both of its texts. Package redline then says how they differ.
// Reading a change writes nothing, and runs no program that a repository names.
package change
