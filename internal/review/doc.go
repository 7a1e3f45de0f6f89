// Package review is the workspace. It opens the parts below it (parts.go), and holds the use cases that need several of
// them, a file each: adding a comment (add.go), trying a suggestion (suggest.go), moving a thread (move.go). For all else
// the faces use the parts directly, as in w.Runs.Send or w.Edits.Apply.
//
// Files are the truth. Every process opens its own [Workspace], checks the disk before it answers, and writes under a
// lock that all processes share. [Workspace.Watch] only adds notifications.
//
// Start with [Workspace.View], an immutable picture of one file and its threads. All methods are safe for concurrent use.
//
// # Locks
//
// Take them in this order, and never wait for an earlier one while holding a later one:
//
//  1. The writers' lock (a state.Tx), across processes. It may be long in coming, so waiting for it takes a context, and
//     an editor's notifications use state.Dir.Soon.
//  2. A file's views, in package viewcache.
//  3. A file's text, in package text.
//  4. The presence, then the store's queues.
//  5. The mutexes that guard one map each, in every part. They are held for a lookup only.
package review
