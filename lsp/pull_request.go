package lsp

import (
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/github"
	"github.com/sidenote-lsp/sidenote/queue"
)

// summaryWidth is how much of a review's message a notification shows.
const summaryWidth = 200

// pullReview imports the threads of the call's pull request, or of the branch's, and shows the reviews' summaries.
func (c *call) pullReview() (any, error) {
	job, end := c.server.startJob(c.writing(), "Pulling the review", "")
	defer end()
	pull, err := github.Find(job, c.workspace.Workspace, c.Number, func(string) {})
	if err != nil {
		return nil, err
	}
	pulled, err := pull.Pull(job)
	if err != nil {
		return nil, err
	}
	lines := []string{pulled.String()}
	for _, summary := range pulled.Reviews[max(0, len(pulled.Reviews)-maxThreadsAtOnce):] {
		line := shorten(summary.Author, labelWidth) + " " + summary.Verdict
		if summary.Message != "" {
			line += ": " + quoted(summary.Message, summaryWidth)
		}
		lines = append(lines, line+".")
	}
	c.server.tell(protocol.MessageTypeInfo, strings.Join(append(lines, pulled.Warnings...), "\n"))
	return pulled, nil
}

// handImported hands every open thread of a pull request to the agent.
func (c *call) handImported() (any, error) {
	keys, err := github.Withheld(c.workspace.Workspace)
	if err == nil {
		err = c.workspace.Threads.HandAllTo(c.writing(), c.user(), keys, queue.Agent)
	}
	if err != nil {
		return nil, err
	}
	c.server.tell(protocol.MessageTypeInfo, "Handed "+count(len(keys), "thread", "threads")+" to the agent.")
	return map[string]int{"threads": len(keys)}, nil
}
