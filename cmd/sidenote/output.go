package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review"
)

// printJSON writes as encoding/json does, but as it goes: a long list is never whole in memory.
func printJSON(out io.Writer, value any) error {
	return json.MarshalEncode(jsontext.NewEncoder(out, jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false)), value)
}

// pathFromHere returns a function that names files as they are reached from the current folder.
func pathFromHere(ws *review.Workspace) func(file string) string {
	here, _ := os.Getwd() // Without one, paths are shown in full.
	here, _ = filepath.EvalSymlinks(here)
	return func(file string) string {
		if rel, err := filepath.Rel(here, ws.Abs(file)); err == nil {
			return rel
		}
		return ws.Abs(file)
	}
}

func warn(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
	}
}

// printIndented sets a text off, so that none of it can pass for a line of ours.
func printIndented(out io.Writer, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(out, "   ", strings.TrimRight(line, "\r\n"))
	}
}

// excerpt quotes as much of a text as fits on a line.
func excerpt(text string) string { return `"` + plaintext.Shorten(plaintext.OneLine(text), 72) + `"` }
