package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

const (
	// maxAgentOutput is far more than any block, and stops a program that never ends from filling the memory.
	maxAgentOutput = 1 << 20
	// stderrWidth is as much of a failure as a notification can show.
	stderrWidth = 600
)

// askAgent has the person's own agent command rewrite a comment's block, and applies the result as a proposal.
func (c *call) askAgent() (any, error) {
	if len(c.server.settings.AgentCommand) == 0 {
		return nil, errors.New("no agent command is set in the editor's settings")
	}
	return onThread((*call).rewrite)(c)
}

func (c *call) rewrite() error {
	release(c.ctx)
	settings := c.server.settings
	rewrite, err := c.workspace.AskRewrite(c.thread)
	if err != nil {
		return err
	}
	job, end := c.server.startJob(c.ctx, "Asking the agent", shorten(rewrite.Comment, quoteWidth))
	source, err := runAgent(job, settings.AgentCommand, time.Duration(settings.AgentTimeout*float64(time.Second)), rewrite)
	end()
	if err != nil {
		return err
	}
	if err := c.workspace.ProposeRewrite(c.ctx, store.Agent, rewrite, source); err != nil {
		return err
	}
	return c.accept(edits.Shown{Key: c.thread})
}

// runAgent runs argv without a shell, with request as JSON on its stdin, and returns what it prints. It runs in an
// empty folder: agents load hooks and settings from the folder they start in, and a workspace must not supply those.
func runAgent(ctx context.Context, argv []string, timeout time.Duration, request any) (string, error) {
	var input bytes.Buffer
	encoder := json.NewEncoder(&input)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(request); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "sidenote-agent-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	timer := time.AfterFunc(timeout, func() { stop(fmt.Errorf("no answer within %v", timeout)) })
	defer timer.Stop()
	full := func() { stop(errors.New("it printed more than 1 MB")) }
	stdout, stderr := &capped{full: full}, &capped{full: func() {}}

	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, &input, stdout, stderr
	cmd.WaitDelay = time.Second // for a child that it leaves behind with the pipes open
	cancelWithChildren(cmd)
	switch err = cmd.Run(); {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
	case strings.TrimSpace(string(stdout.data)) == "":
		err = errors.New("it printed nothing")
	case !utf8.Valid(stdout.data):
		err = errors.New("what it printed is not UTF-8")
	default:
		return string(stdout.data), nil
	}
	if said := []rune(strings.TrimSpace(string(stderr.data))); len(said) > 0 {
		// The cause is usually at the end.
		err = fmt.Errorf("%w: %s", err, string(said[max(0, len(said)-stderrWidth):]))
	}
	return "", fmt.Errorf("the agent command %s failed: %w", argv[0], err)
}

// capped keeps the first maxAgentOutput bytes written to it, and calls full if there are more.
type capped struct {
	data []byte
	full func()
}

func (c *capped) Write(p []byte) (int, error) {
	room := maxAgentOutput - len(c.data)
	if c.data = append(c.data, p[:min(len(p), room)]...); len(p) > room {
		c.full()
	}
	return len(p), nil
}
