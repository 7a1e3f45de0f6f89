// Package review is the workspace: its documents, the editor's buffers, threads, runs and change
// events. The CLI, the language server, the page and MCP all translate to and from it, so that each
// rule of a review lives once.
//
// Files are the truth. Every process opens its own [Workspace], checks the disk before it answers,
// and writes under a lock that all processes share. [Workspace.Watch] only adds notifications.
//
// Start with [Workspace.View], an immutable picture of one file and its threads. A "file" is always
// relative to the root, with forward slashes. All methods are safe for concurrent use.
package review
