package hook

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// Codex calls its Stop hook after every turn. If the turn made a plan, that is in the transcript.
var codex = agent{
	title: "Codex",
	read: func(input []byte) (*Plan, error) {
		var in struct {
			Session    string `json:"session_id"`
			Turn       string `json:"turn_id"`
			Folder     string `json:"cwd"`
			Transcript string `json:"transcript_path"`
			Revising   bool   `json:"stop_hook_active"`
			Last       string `json:"last_assistant_message"`
		}
		if err := json.Unmarshal(input, &in); err != nil {
			return nil, err
		}
		text := proposedIn(in.Last)
		if in.Transcript != "" {
			transcript, err := os.Open(in.Transcript)
			if err != nil {
				return nil, err
			}
			defer transcript.Close()
			found, err := planOfTurn(transcript, in.Turn, in.Revising)
			if err != nil {
				return nil, err
			}
			if found != "" || in.Revising {
				text = found
			}
		}
		if text == "" {
			return nil, nil
		}
		return &Plan{Folder: in.Folder, session: in.Session, text: text}, nil
	},
	sendBack: func(reason string) any { return object{"decision": "block", "reason": reason} },
	approve:  func(*Plan, string) any { return object{} },
}

var proposedPlan = lazy.Regexp(`(?s)<proposed_plan>(.*?)</proposed_plan>`)

func proposedIn(message string) string {
	all := proposedPlan().FindAllStringSubmatch(message, -1)
	if len(all) == 0 {
		return ""
	}
	return strings.TrimSpace(all[len(all)-1][1])
}

// planOfTurn returns the last plan of one turn, or "". A revision is part of the same turn, so it must come after the
// hook's own feedback: else the plan that was sent back would be reviewed again, for ever.
func planOfTurn(transcript io.Reader, turn string, revising bool) (string, error) {
	var item, tagged, current string
	fedBack := false
	lines := bufio.NewScanner(transcript)
	for lines.Buffer(nil, MaxInput); lines.Scan(); {
		var entry struct {
			Type    string
			Payload struct {
				Type, Role string
				Turn       string `json:"turn_id"`
				Item       struct{ Type, Text string }
				Content    []struct{ Text string }
			}
		}
		_ = json.Unmarshal(lines.Bytes(), &entry) // Most entries have other shapes, and the last may be half written.
		p := entry.Payload
		if current = cmp.Or(p.Turn, current); current == turn {
			if p.Type == "item_completed" && strings.EqualFold(p.Item.Type, "plan") {
				item = p.Item.Text
			}
			for _, part := range p.Content {
				if entry.Type == "response_item" && p.Role == "assistant" {
					tagged = cmp.Or(proposedIn(part.Text), tagged)
				} else if p.Role == "user" && strings.Contains(part.Text, "<hook_prompt") {
					item, tagged, fedBack = "", "", true
				}
			}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", fmt.Errorf("a line of its transcript is over the limit of %d MB", MaxInput>>20)
	case err != nil || revising && !fedBack:
		return "", err
	}
	return cmp.Or(strings.TrimSpace(item), tagged), nil
}
