// Package crop turns the browser's captures into a few marked screenshots.
//
// Each visual comment is a [Pin] on a capture of its own. [Arrange] ranks the pins, lets those that one capture shows
// equally well share a crop, and stops at the budget. Two captures show the same state when their pixels agree, so a
// ring is never drawn on a picture in which its menu is shut or its canvas has been panned away.
//
// The package reads and writes no files.
package crop
