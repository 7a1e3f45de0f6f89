// Package plans keeps the documents that an agent hands over for review and that are no file of the workspace: a plan
// from a hook, or Markdown from standard input. Each is .sidenote/plans/NAME.md, which git ignores, and has a copy in the
// journal.
package plans
