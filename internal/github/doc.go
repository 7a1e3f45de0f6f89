// Package github carries a review to and from a pull request.
//
// [Find] returns the pull request. [PullRequest.Pull] imports its threads: locate.go finds the text that each was
// written on, and merge.go works out the records that bring a thread here up to date. [PullRequest.Preview] says what
// would be published (draft.go, outgoing.go), and [PullRequest.Push] publishes it. remark.go is the form of a comment's
// body, and package api makes the requests.
//
// Nothing is noted about a push before or during it. Each comment carries its local id in an unseen marker, so GitHub
// itself says how far a push got, and running it again finishes it.
package github
