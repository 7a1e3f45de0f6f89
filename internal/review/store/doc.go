// Package store knows which queues hold a file's threads, and appends to them.
//
// A thread is addressed by a [Key], its file and id: copying a folder copies its queue, so one id can be in two files.
// Reading checks the disk each time, and never writes. To change a thread, sign records for it with [Thread.Sign] and
// give the result to [Store.Commit], which takes a Tx.
//
// A file's threads are made in four steps, each in a file of its own:
//
//  1. shelf.go reads a folder's lines: its shared queues, its private ones, and what only the journal still has
//     (tally.go).
//  2. names.go and claims.go say which lines belong to another file now, because theirs was renamed.
//  3. file.go folds the lines of one file.
//  4. aside.go sets aside the threads that belong to another branch, a discarded commit or a removed worktree.
//
// A write first mends the queue that it goes to (mend.go), and is then copied to the journal (backup.go).
package store
