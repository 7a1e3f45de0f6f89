// Package edits carries out suggestions and proposals, and takes them back.
//
// Package view works out what is to change. This one writes it: through the editor for a file that is open
// there, else on disk under the writers' lock. A thread's edits are made in all of its files or in none, and
// its record says what they replaced, which is all that [Edits.Undo] needs.
package edits
