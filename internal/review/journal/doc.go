// Package journal keeps a second copy of what a worktree writes, where everyday git cannot take it away.
//
// `git clean -fdx` removes .sidenote, and `git checkout .` takes back a shared queue's new lines. Neither reaches git's
// own folder, so the journal lies there, one for each worktree:
//
//	.git/sidenote/main/private/docs/plan.md.jsonl   the lines of a private queue
//	.git/sidenote/main/shared/docs/plan.md.jsonl    the lines that this worktree added to a shared one
//	.git/sidenote/main/runs.json
//
// It is only a copy, so failing to write it fails nothing. Outside a repository it is empty.
package journal
