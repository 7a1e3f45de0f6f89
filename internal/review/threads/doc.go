// Package threads is what people and agents do in a thread: reply, edit, resolve, reopen, delete and hand over.
//
// Each action checks that its author may take it, and appends records to the store. Actions that need a file's text,
// such as adding, moving and applying, are in package review.
package threads
