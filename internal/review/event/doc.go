// Package event tells the faces of one process what has changed, and runs the work that waits for a quiet moment.
//
// A part that changes something publishes to the [Hub]. A page or an editor subscribes, and then reads the new state
// for itself: an event carries names, never content.
package event
