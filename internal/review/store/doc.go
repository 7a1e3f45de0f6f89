// Package store knows which queues hold a file's threads, and appends to them.
//
// A thread is addressed by a [Key], its file and id: copying a folder copies its queue, so one id can be in two files.
// Reading checks the disk each time, and never writes. To change a thread, sign records for it with [Thread.Sign] and
// give the result to [Store.Commit], which takes a Tx.
package store
