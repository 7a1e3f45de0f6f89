package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"slices"

	"github.com/skip2/go-qrcode"
	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/browser"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
	"github.com/sidenote-lsp/sidenote/preview"
	"github.com/sidenote-lsp/sidenote/queue"
)

// serveFlags are the flags of the commands that serve a preview.
type serveFlags struct {
	noBrowser bool
	options   preview.Options
}

func (f *serveFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.noBrowser, "no-browser", false, "only print the address")
	flags.IntVar(&f.options.Port, "port", 0, "serve on port `N` (default: the workspace's usual port, else a free one)")
	flags.StringVar(&f.options.Listen, "listen", "", "let other devices in at `ADDR`: an IP address of this machine, or \"tailnet\"")
	flags.StringArrayVar(&f.options.AllowHosts, "allow-host", nil, "also answer to the host `NAME`, as behind a forwarder")
}

// serve previews files and folders of a workspace until the command is stopped or the review is ended.
func serve(cmd *cobra.Command, ws *review.Workspace, flags serveFlags, files []string) error {
	start, err := startPage(ws, files)
	if err != nil {
		return err
	}
	flags.options.Paths = files
	ws.Reach.Opened(files...)
	return serveFrom(cmd, ws, flags, start, files)
}

// serveChange previews a workspace's change.
func serveChange(cmd *cobra.Command, ws *review.Workspace, flags serveFlags, spec change.Spec) error {
	c, err := ws.Changes.Read(spec, nil)
	if err != nil {
		return err
	}
	if err := c.Empty(); err != nil {
		return err
	}
	flags.options.Change = &preview.Change{Spec: spec, Read: c}
	return serveFrom(cmd, ws, flags, c.First(), c.Names())
}

// serveFrom is serve for options that are complete. start is the file to open.
func serveFrom(cmd *cobra.Command, ws *review.Workspace, flags serveFlags, start string, files []string) error {
	server, err := preview.Start(ws, flags.options)
	if err != nil {
		return err
	}
	defer server.Close()

	log, url := cmd.ErrOrStderr(), server.URL(start)
	fmt.Fprintln(log, "serving at", url)
	printExposure(log, ws, server.GuestURLs(start))
	if flags.options.Listen != "" && flags.options.Target != "" {
		fmt.Fprintln(log, "They can also use the app, and read all that its dev server serves.")
	}
	if !flags.noBrowser {
		if err := browser.Open(url); err != nil {
			fmt.Fprintf(log, "[open] %v. Open this address yourself: %s\n", err, url)
		}
	}
	printWaiting(log, ws, files)
	awaitEnd(cmd.Context(), ws)
	if err := server.Close(); err != nil {
		return err
	}
	return printSummary(cmd.OutOrStdout(), ws, queue.Human)
}

// startPage checks that each file can be reviewed, and returns the one to open, or "" for the index.
func startPage(ws *review.Workspace, files []string) (start string, err error) {
	for _, file := range files {
		if info, err := os.Stat(ws.Abs(file)); err == nil && info.IsDir() {
			continue
		}
		if err := ws.Previewable(file); err != nil {
			return "", err
		}
		if len(files) == 1 {
			start = file
		}
	}
	return start, nil
}

// printExposure says what --listen has opened, and to whom.
func printExposure(w io.Writer, ws *review.Workspace, urls []string) {
	if len(urls) == 0 {
		return
	}
	fmt.Fprintf(w, "\nOther devices can reach this review, over plain HTTP. Anyone with the address below can read the\n"+
		"documents that you have opened and the web assets in %s, comment, accept edits, and send comments to your agent.\n\n", ws.Root())
	for _, url := range urls {
		fmt.Fprintln(w, "  share:", url)
	}
	if code, err := qrcode.New(urls[0], qrcode.Low); err == nil { // A very long path does not fit in one.
		fmt.Fprintf(w, "\n%s\n", code.ToSmallString(false))
	}
}

// printWaiting says how many comments are already open on what is served.
func printWaiting(w io.Writer, ws *review.Workspace, served []string) {
	commented, _ := ws.Store.Files() // The page reports what cannot be read.
	commented = slices.DeleteFunc(commented, func(file string) bool {
		return !slices.ContainsFunc(served, func(name string) bool { return tree.Within(file, path.Clean(name)) })
	})
	views, _ := ws.As(queue.Human).Views(commented)
	open := 0
	for _, view := range views {
		if view != nil {
			for i := range view.Threads {
				if !view.Threads[i].Resolved {
					open++
				}
			}
		}
	}
	if open == 1 {
		fmt.Fprintln(w, "1 comment is already waiting")
	} else if open > 1 {
		fmt.Fprintln(w, open, "comments are already waiting")
	}
}

func awaitEnd(ctx context.Context, ws *review.Workspace) {
	changes := ws.Events.Subscribe()
	defer changes.Close()
	for changed := (event.Change{Runs: true}); ; changed = changes.Take() {
		if changed.Runs {
			if status, err := ws.Runs.Status(); err == nil && status.Ended {
				return
			}
		}
		select {
		case <-changes.Ready():
		case <-ctx.Done():
			return
		}
	}
}
