// Package viewcache makes the views of a workspace's files, and keeps each file's last one.
//
// Asking again then costs nothing, and a keystroke reuses the decoded anchors and the places that it has not reached. The
// cache also holds which suggestions stand unsaved in a buffer, since every view of that buffer depends on them.
package viewcache
