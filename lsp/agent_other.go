//go:build !unix

package lsp

import "os/exec"

// cancelWithChildren does nothing where there are no process groups: cancelling ends only the command itself.
func cancelWithChildren(*exec.Cmd) {}
