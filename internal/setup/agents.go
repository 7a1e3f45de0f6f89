package setup

import "os/exec"

// A step is one edit of one file.
type step struct {
	file string
	edit edit
}

// An agent is a coding agent that init can set up.
type agent struct {
	name, title, program string
	// signs are the files and folders that show that a repository is used with it.
	signs []string
	// steps puts the instructions and the MCP server where it reads them.
	steps func(repo) []step
	// hook has it show its plans. It is empty for an agent that has no plan hook.
	hook []step
}

const server = `{ "command": "sidenote", "args": ["mcp"] }`

var withServer = withMember("sidenote", server, "mcpServers")

// A hook may wait 345,600 seconds, which is four days: Gemini CLI counts in milliseconds, and cannot count much further.
// It and Copilot CLI take a missing program for a refusal, so their commands end in `exit 0`.
var (
	withClaudeHook = withElement("hook claude",
		`{
        "matcher": "ExitPlanMode",
        "hooks": [{ "type": "command", "command": "sidenote hook claude", "timeout": 345600 }]
      }`,
		"hooks", "PermissionRequest")
	withGeminiHook = withElement("hook gemini",
		`{ "matcher": "exit_plan_mode", "hooks": [{ "type": "command", "command": "sidenote hook gemini; exit 0", "timeout": 345600000 }] }`,
		"hooks", "BeforeTool")
	withCodexHook = withElement("hook codex",
		`{ "hooks": [{ "type": "command", "command": "sidenote hook codex", "timeout": 345600 }] }`,
		"hooks", "Stop")
	withCopilotHook = withElement("hook copilot",
		`{ "type": "command", "matcher": "exit_plan_mode", "bash": "sidenote hook copilot; exit 0", "powershell": "sidenote hook copilot; exit 0", "timeoutSec": 345600 }`,
		"hooks", "preToolUse")
)

var agents = []agent{{
	name: "claude", title: "Claude Code", program: "claude", signs: []string{"CLAUDE.md", ".claude"},
	steps: func(r repo) []step {
		if !r.has("CLAUDE.md") { // A new one would hide AGENTS.md from it.
			return []step{{"CLAUDE.md", func(string) (string, error) { return "@AGENTS.md\n", nil }}}
		}
		return nil
	},
	hook: []step{{".claude/settings.json", withClaudeHook}},
}, {
	name: "codex", title: "Codex", program: "codex", signs: []string{".codex"},
	steps: func(repo) []step { return []step{{"AGENTS.md", withBlock}, {".codex/config.toml", withCodexServer}} },
	hook:  []step{{".codex/hooks.json", withCodexHook}},
}, {
	name: "gemini", title: "Gemini CLI", program: "gemini", signs: []string{"GEMINI.md", ".gemini"},
	steps: func(r repo) []step { return append(r.geminiInstructions(), step{".gemini/settings.json", withServer}) },
	hook:  []step{{".gemini/settings.json", withGeminiHook}},
}, {
	name: "cursor", title: "Cursor", program: "cursor", signs: []string{".cursor", ".cursorrules"},
	steps: func(repo) []step {
		rooted := `{ "command": "sidenote", "args": ["mcp", "--root", "${workspaceFolder}"] }`
		return []step{{"AGENTS.md", withBlock}, {".cursor/mcp.json", withMember("sidenote", rooted, "mcpServers")}}
	},
}, {
	// It reads AGENTS.md, else CLAUDE.md, and init always writes one of those.
	name: "opencode", title: "OpenCode", program: "opencode", signs: []string{"opencode.json", "opencode.jsonc", ".opencode"},
	steps: func(r repo) []step { return []step{{r.first("opencode.jsonc", "opencode.json"), withOpenCodeServer}} },
}, {
	// The CLI reads .mcp.json, and VS Code its own file.
	name: "copilot", title: "Copilot", program: "copilot",
	signs: []string{".github/copilot-instructions.md", ".github/hooks", ".github/mcp.json", ".vscode/mcp.json"},
	steps: func(r repo) []step {
		return []step{{r.first(".github/copilot-instructions.md", "AGENTS.md"), withBlock}, {".vscode/mcp.json", withMember("sidenote", server, "servers")}}
	},
	hook: []step{{".github/hooks/sidenote.json", withCopilotHook}, {".github/hooks/sidenote.json", withMember("version", "1")}},
}}

func (a agent) hasHook() bool { return a.hook != nil }

func (a agent) isInstalled() bool {
	_, err := exec.LookPath(a.program)
	return err == nil
}

// Agents returns the names that [Options] takes.
func Agents() (names []string) {
	for _, a := range agents {
		names = append(names, a.name)
	}
	return names
}

func withOpenCodeServer(text string) (string, error) {
	if settings, err := parseSettings(text); err == nil && settings.Find("/mcp/servers/sidenote") != nil { // Version 2's place.
		return text, nil
	}
	return withMember("sidenote", `{ "type": "local", "command": ["sidenote", "mcp"] }`, "mcp")(text)
}
