package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review"
)

// A repo is a workspace as the agents see it.
type repo struct{ *review.Workspace }

func (r repo) has(name string) bool {
	_, err := os.Lstat(r.Abs(name))
	return err == nil
}

// first returns the first of some files that is there, or else the last.
func (r repo) first(names ...string) string {
	if i := slices.IndexFunc(names, r.has); i >= 0 {
		return names[i]
	}
	return names[len(names)-1]
}

func (r repo) uses(a agent) bool { return slices.ContainsFunc(a.signs, r.has) }

// chosen returns the agents that are named, or else those that the repository uses. If none of those takes the
// hook that is asked for, it adds those on PATH that do.
func (r repo) chosen(o Options) ([]agent, error) {
	for _, name := range o.Agents {
		if !slices.Contains(Agents(), name) {
			return nil, fmt.Errorf("%q is not an agent that init knows; give one of %s", name, strings.Join(Agents(), ", "))
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(agents), func(a agent) bool {
		return !slices.Contains(o.Agents, a.name) && (len(o.Agents) > 0 || !r.uses(a))
	})
	if !o.Hooks || slices.ContainsFunc(chosen, agent.hasHook) {
		return chosen, nil
	}
	installed := slices.DeleteFunc(slices.Clone(agents), func(a agent) bool { return !a.hasHook() || !a.isInstalled() })
	if len(o.Agents) > 0 || len(installed) == 0 {
		return nil, errors.New("found no agent with a plan hook; name yours, as in `sidenote init --hooks --agent claude` (or codex, gemini, copilot)")
	}
	return append(chosen, installed...), nil
}

// instructions returns the files that every init writes to: those that the repository has. CLAUDE.md may only import the other.
func (r repo) instructions() []string {
	switch {
	case !r.has("CLAUDE.md") || r.onlyImports("CLAUDE.md"):
		return []string{"AGENTS.md"}
	case !r.has("AGENTS.md"):
		return []string{"CLAUDE.md"}
	}
	return []string{"AGENTS.md", "CLAUDE.md"}
}

func (r repo) onlyImports(name string) bool {
	_, text, _ := read(r.Workspace, name) // Updates reads it again, and reports.
	return (strings.Contains(text, "@AGENTS.md") || strings.Contains(text, "@./AGENTS.md")) && !strings.Contains(text, blockStart)
}

// geminiInstructions writes to GEMINI.md, or to a file that the setting context.fileName names in its place.
func (r repo) geminiInstructions() []step {
	names := []string{"GEMINI.md"}
	_, text, _ := read(r.Workspace, ".gemini/settings.json") // The server's step reports it.
	if settings, err := parseSettings(text); err == nil && settings.Find("/context/fileName") != nil {
		setting := settings.Find("/context/fileName").Clone()
		if setting.Minimize(); json.Unmarshal(setting.Pack(), &names[0]) != nil {
			_ = json.Unmarshal(setting.Pack(), &names) // Gemini CLI ignores what is neither a name nor a list.
		}
	}
	if len(names) == 0 || slices.ContainsFunc(r.instructions(), func(name string) bool { return slices.Contains(names, name) }) {
		return nil
	}
	if name := r.first(names...); !r.onlyImports(name) {
		return []step{{name, withBlock}}
	}
	return []step{{"AGENTS.md", withBlock}}
}
