// Package people knows who is at this machine, and who can be mentioned in a comment.
package people
