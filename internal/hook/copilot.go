package hook

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
)

// Copilot CLI calls its preToolUse hook for exit_plan_mode, and keeps the plan with the session's state.
var copilot = agent{
	title: "Copilot CLI",
	read: func(input []byte) (*Plan, error) {
		var in struct {
			Session string `json:"sessionId"`
			Folder  string `json:"cwd"`
			Tool    string `json:"toolName"`
		}
		if err := json.Unmarshal(input, &in); err != nil || in.Tool != "exit_plan_mode" {
			return nil, err
		}
		home, _ := os.UserHomeDir() // Without one, the plan is not found.
		sessions := filepath.Join(cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot")), "session-state")
		text, err := readIn(sessions, filepath.Join(in.Session, "plan.md"))
		return &Plan{Folder: in.Folder, session: in.Session, text: text}, err
	},
	sendBack: func(reason string) any {
		return object{"permissionDecision": "deny", "permissionDecisionReason": reason}
	},
	approve: func(*Plan, string) any { return object{"permissionDecision": "allow"} },
}
