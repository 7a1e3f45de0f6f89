package setup

import (
	"flag"
	"os"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
)

var update = flag.Bool("update", false, "write the Agent Skill from the embedded guide")

const skillHead = `---
name: sidenote
description: Work a person's review of a Markdown file, an HTML file or a running app with Sidenote. Use when the user wants to review or comment on something you wrote, or mentions Sidenote, its comments or a batch.
---

## Reviews with Sidenote

`

func TestThePluginIsMadeFromTheEmbeddedSources(t *testing.T) {
	config, err := withServer("")
	if err != nil {
		t.Fatal(err)
	}
	hooks, err := withClaudeHook("")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"../../plugin/skills/sidenote/SKILL.md": skillHead + handoff.Guide,
		"../../plugin/.mcp.json":                config,
		"../../plugin/hooks/hooks.json":         hooks,
	} {
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%s is out of date (%v): run go test ./internal/setup -update", path, err)
		}
	}
}
