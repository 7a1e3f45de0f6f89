// Package runs is the agent's side of a review: batches, leases, rounds, and whose edit a change was.
//
// [Runs.Send] freezes comments into a batch. [Runs.Pull] leases it to an agent, which reports on each mark with
// [Runs.Progress] or [Runs.Defer], and closes the run with [Runs.Finish].
//
// A batch also has a verdict and may have a message: see [Decision]. An agent that waits for the verdict on some files makes
// an [Ask], and gets a batch of its own.
//
// All state is in .sidenote/runs.json, the ledger. It is read for each call, so any process can take the next step.
package runs
