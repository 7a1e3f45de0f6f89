//go:build unix

package lsp

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren gives cmd a process group of its own, so that cancelling a script also ends what it started.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
