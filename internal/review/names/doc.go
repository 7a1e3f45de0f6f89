// Package names turns what someone typed for a thread, such as "3f9a" or "02", into its key.
//
// A command needs it. The page knows a thread's file and its whole id.
package names
