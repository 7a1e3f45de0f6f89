// Package since is what an agent did in a round: the change since it took its batch, and which mark asked for each part.
//
// [Rounds.Latest] names the round that a page offers, [Rounds.Open] gives its change, and [Round.Explain] ties each
// difference in a file to its cause.
package since
