package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/hook"
)

func newHookCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook claude|gemini|codex|copilot",
		Short: "Review the plan in an agent's hook input, and answer in its format",
		Long: `Review the plan in an agent's hook input, and answer in its format. sidenote init --hooks sets it up.

It always exits 0. With no verdict, or on any error, it prints nothing, and the agent goes on to its own prompt.`,
		Example:   "  sidenote hook claude",
		Args:      args(1, 1),
		ValidArgs: hook.Agents(),
	}
	noBrowser := cmd.Flags().Bool("no-browser", false, "only print the address")
	supervised := cmd.Flags().Bool("supervised", false, "")
	cmd.Flag("supervised").Hidden = true
	cmd.RunE = func(cmd *cobra.Command, given []string) error {
		signal.Ignore(syscall.SIGPIPE) // The agent may have stopped listening.
		var input json.RawMessage
		limited := &io.LimitedReader{R: cmd.InOrStdin(), N: hook.MaxInput}
		if err := json.NewDecoder(limited).Decode(&input); limited.N == 0 {
			return fmt.Errorf("the hook's input is over the limit of %d MB", hook.MaxInput>>20)
		} else if err != nil {
			return fmt.Errorf("the hook's input is not JSON: %w", err)
		}
		if !*supervised {
			return supervise(cmd, input)
		}
		ctx, orphaned := context.WithCancel(cmd.Context())
		defer orphaned()
		go func() {
			_, _ = io.Copy(io.Discard, cmd.InOrStdin())
			orphaned()
		}()
		plan, err := hook.Read(given[0], input)
		if plan == nil {
			return err
		}
		ws, _, err := a.existing(cmp.Or(plan.Folder, "."))
		if err != nil {
			return err
		}
		host := &host{ws: ws, log: cmd.ErrOrStderr(), noBrowser: *noBrowser}
		return plan.Review(ctx, ws, host.ask, os.Stdout)
	}
	return cmd
}

// supervise does the hook's work in a second process. A Go program that panics in any goroutine exits 2, which several
// agents take for a refusal, and nothing in that process can prevent it. The child stops when its input is closed, so
// also when this process is killed.
func supervise(cmd *cobra.Command, input []byte) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var answer bytes.Buffer
	child := exec.CommandContext(cmd.Context(), self, append(os.Args[1:], "--supervised")...)
	child.Stdout, child.Stderr, child.WaitDelay = &answer, cmd.ErrOrStderr(), 5*time.Second
	lifeline, err := child.StdinPipe()
	if err != nil {
		return err
	}
	child.Cancel = lifeline.Close
	if err := child.Start(); err != nil {
		return err
	}
	_, _ = lifeline.Write(append(input, '\n')) // Wait says why the child has gone.
	err = child.Wait()
	if json.Valid(answer.Bytes()) { // The verdict stands, whatever happened after it.
		_, err = os.Stdout.Write(answer.Bytes())
	}
	return err
}
