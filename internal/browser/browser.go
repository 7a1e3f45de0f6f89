// Package browser opens an address in the user's browser.
package browser

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// patience is how long an opener gets to fail. Some stay running as the browser itself.
const patience = 500 * time.Millisecond

// Opener returns the command that opens an address: $BROWSER, else the system's own.
func Opener() []string {
	if chosen := strings.TrimSpace(os.Getenv("BROWSER")); chosen != "" {
		if _, err := exec.LookPath(chosen); err == nil {
			return []string{chosen}
		}
		return strings.Fields(chosen)
	}
	switch runtime.GOOS {
	case "darwin":
		return []string{"open"}
	case "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler"}
	}
	return []string{"xdg-open"}
}

// Open starts the opener without a shell and without our standard streams, which may carry a
// protocol. It reports an opener that is missing or fails at once.
func Open(url string) error {
	opener := Opener()
	cmd := exec.Command(opener[0], append(opener[1:], url)...)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start a browser: %w", err)
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		if err != nil {
			return fmt.Errorf("%s: %w", opener[0], err)
		}
	case <-time.After(patience):
	}
	return nil
}
