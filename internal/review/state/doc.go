// Package state keeps a workspace's local state in .sidenote/: the writers' lock, snapshots, the index of queues, and
// which processes are alive.
//
// Anyone may read through a [Dir]. Writing takes a [Tx], which only [Dir.Locked] and [Dir.Soon] hand out, so a function
// that has one in its signature writes, and no other does.
//
// The folder may be missing, damaged, or planted by a cloned repository. So no path in it is ever followed through a
// symbolic link.
package state
