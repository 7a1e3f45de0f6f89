package lsp

import (
	"fmt"
	"strings"

	"go.lsp.dev/protocol"
)

// share moves the document's threads to the queue beside it, and says who can read them from now on.
func (c *call) share() (any, error) {
	if c.file == "" {
		return nil, errNoFile
	}
	shared, err := c.workspace.Sharing.Share(c.writing(), c.user(), c.file)
	if err != nil {
		return nil, err
	}
	c.server.tell(protocol.MessageTypeInfo,
		fmt.Sprintf("Shared %s on %s. %s", count(shared.Threads, "thread", "threads"), c.file, strings.Join(shared.Notice, " ")))
	return shared, nil
}
