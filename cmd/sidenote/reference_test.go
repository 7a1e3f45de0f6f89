package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var update = flag.Bool("update", false, "write the commands' part of docs/cli.md")

// The reference is the commands' own help, so it cannot drift from them.
func TestTheReferenceIsUpToDate(t *testing.T) {
	const path, heading = "../../docs/cli.md", "## Commands\n"
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(got), heading)
	var want strings.Builder
	want.WriteString(written + heading)
	for _, cmd := range commandsBelow(newRootCommand(&app{})) {
		if cmd.Example == "" {
			t.Errorf("%s has no example in its help", cmd.Name())
		}
		text := cmd.Long
		if text == "" {
			text = cmd.Short + "."
		}
		fmt.Fprintf(&want, "\n### %s\n\n%s\n\n```text\n%s %s\n%s```\n",
			strings.TrimPrefix(cmd.CommandPath(), "sidenote "), text, cmd.Parent().CommandPath(), cmd.Use, cmd.LocalFlags().FlagUsages())
	}
	if *update {
		err = os.WriteFile(path, []byte(want.String()), 0o644)
	} else if string(got) != want.String() {
		t.Error("docs/cli.md is out of date: run go test ./cmd/sidenote -update")
	}
	if err != nil {
		t.Error(err)
	}
}

func commandsBelow(parent *cobra.Command) (all []*cobra.Command) {
	for _, cmd := range parent.Commands() {
		all = append(append(all, cmd), commandsBelow(cmd)...)
	}
	return all
}
