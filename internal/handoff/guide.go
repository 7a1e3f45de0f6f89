package handoff

import (
	_ "embed"
	"strings"
)

// Guide tells an agent how to work a review. Every copy of the instructions comes from it: the block
// that init writes, the Agent Skill, the MCP server's instructions and each batch's rules.
//
//go:embed guide.md
var Guide string

func rules() []string {
	_, list, _ := strings.Cut(Guide, "### Rules\n\n- ")
	return strings.Split(strings.TrimSpace(list), "\n- ")
}
