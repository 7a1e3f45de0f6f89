// Package queue stores review comments as append-only logs beside the documents they are about.
//
// A log is a file of JSON lines, each a [Record]. [Fold] turns a document's records into its
// threads. It is a function of the set of records, so order and duplicates do not matter, and two
// clones' logs merge by union. A [Folder] reads and appends to the logs of one folder.
//
// The format extends comment-review's and is described in docs/queue-format.md.
package queue
