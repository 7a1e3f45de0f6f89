// Package capture keeps what only a browser can see, for an agent that has none: the screenshots of visual comments,
// the crops that are drawn from them, and which elements a running app no longer shows.
//
// All of it lies in .sidenote under a thread's id, and goes 14 days after that thread is closed.
package capture
