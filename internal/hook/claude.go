package hook

import (
	"encoding/json"
	"errors"
	"maps"
)

// Claude Code calls its PermissionRequest hook for the tool ExitPlanMode, with the plan in the tool's input.
var claude = agent{
	title: "Claude Code", decides: true,
	read: func(input []byte) (*Plan, error) {
		var in struct {
			Session string                     `json:"session_id"`
			Folder  string                     `json:"cwd"`
			Tool    string                     `json:"tool_name"`
			Input   map[string]json.RawMessage `json:"tool_input"`
		}
		if err := json.Unmarshal(input, &in); err != nil || in.Tool != "ExitPlanMode" {
			return nil, err
		}
		p := &Plan{Folder: in.Folder, session: in.Session, toolInput: in.Input}
		if json.Unmarshal(in.Input["plan"], &p.text) != nil {
			return nil, errors.New("tool_input.plan is missing, or is not text")
		}
		return p, nil
	},
	sendBack: func(reason string) any { return claudeDecision(object{"behavior": "deny", "message": reason}) },
	// An allow counts only with updatedInput, and has no message. So notes travel in the plan.
	approve: func(p *Plan, text string) any {
		input := maps.Clone(p.toolInput)
		input["plan"], _ = json.Marshal(text) // Text always encodes.
		return claudeDecision(object{"behavior": "allow", "updatedInput": input})
	},
}

func claudeDecision(decision object) any {
	return object{"hookSpecificOutput": object{"hookEventName": "PermissionRequest", "decision": decision}}
}
