package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// Gemini CLI calls its BeforeTool hook for exit_plan_mode, and names a file in $GEMINI_PLANS_DIR.
var gemini = agent{
	title: "Gemini CLI",
	read: func(input []byte) (*Plan, error) {
		var in struct {
			Session string `json:"session_id"`
			Folder  string `json:"cwd"`
			Tool    string `json:"tool_name"`
			Input   struct {
				Name string `json:"plan_filename"`
				Path string `json:"plan_path"`
			} `json:"tool_input"`
		}
		if err := json.Unmarshal(input, &in); err != nil || in.Tool != "exit_plan_mode" {
			return nil, err
		}
		dir, name := os.Getenv("GEMINI_PLANS_DIR"), cmp.Or(in.Input.Name, in.Input.Path)
		if dir == "" || name == "" {
			return nil, errors.New("GEMINI_PLANS_DIR or tool_input.plan_filename is missing")
		}
		// The name may also be absolute, or start from the project.
		full := name
		if !filepath.IsAbs(name) {
			full = filepath.Join(in.Folder, name)
		}
		if rel, err := filepath.Rel(dir, full); err == nil && filepath.IsLocal(rel) {
			name = rel
		}
		text, err := readIn(dir, name)
		return &Plan{Folder: in.Folder, session: in.Session, text: text}, err
	},
	sendBack: func(reason string) any { return object{"decision": "deny", "reason": reason} },
	approve:  func(*Plan, string) any { return object{"decision": "allow"} },
}

// readIn reads a file that must lie in a folder, since a model chose its name.
func readIn(dir, name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%s is not in %s", name, dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	text, err := disk.Read(root, filepath.ToSlash(name), document.MaxSize)
	return string(text), err
}
