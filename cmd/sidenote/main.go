// Sidenote turns comments on a rendered page into diagnostics in the editor and work for a coding
// agent. This package holds flags, output and exit codes; the rules are in internal/review.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/terminal"
)

func main() { os.Exit(run()) }

// An exitCode is an answer that a command gives by its exit code, having printed the rest. Any other error exits 1.
type exitCode int

const (
	exitClosed  exitCode = 2 // no server is up, or the review was ended
	exitNotYet  exitCode = 3 // nothing has been sent, or the time-out passed
	exitChanges exitCode = 4 // the reviewer asked for changes
)

func (c exitCode) Error() string { return fmt.Sprint("exit ", int(c)) }

func run() int {
	a := &app{}
	defer a.close()
	root := newRootCommand(a)
	root.SetOut(terminal.New(os.Stdout))
	root.SetErr(terminal.New(os.Stderr))
	cmd, err := root.ExecuteC()
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if err != nil {
		for line := range strings.Lines(strings.TrimSpace(err.Error())) {
			fmt.Fprintln(root.ErrOrStderr(), "sidenote:", strings.TrimSpace(line))
		}
		if cmd.Name() != "hook" { // To some agents, any other exit code of a hook is a refusal.
			return 1
		}
	}
	return 0
}
