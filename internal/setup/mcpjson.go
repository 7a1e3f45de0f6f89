package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const server = `"sidenote": { "command": "sidenote", "args": ["mcp"] }`

// withServer registers the MCP server in the text of .mcp.json. It inserts text rather than encode
// the file again, so the order, layout and numbers of the rest stay as they are. An entry that the
// user already has is theirs.
func withServer(text string) (string, error) {
	body := strings.TrimPrefix(text, "\ufeff")
	if strings.TrimSpace(body) == "" {
		return "{\n  \"mcpServers\": {\n    " + server + "\n  }\n}\n", nil
	}
	var config map[string]json.RawMessage
	if err := json.Unmarshal([]byte(body), &config); err != nil || config == nil {
		return "", errors.New("it is not a valid JSON object")
	}
	root := strings.IndexByte(text, '{')
	raw, listed := config["mcpServers"]
	if !listed {
		return insert(text, root, len(config) > 0, "  ", "\"mcpServers\": {\n    "+server+"\n  }"), nil
	}
	var servers map[string]json.RawMessage
	if err := json.Unmarshal(raw, &servers); err != nil || servers == nil {
		return "", errors.New("its mcpServers is not an object")
	}
	if servers["sidenote"] != nil {
		return text, nil
	}
	start, err := valueOffset(text[root:], "mcpServers")
	return insert(text, root+start, len(servers) > 0, "    ", server), err
}

// valueOffset returns where the value of a JSON object's member starts.
func valueOffset(object, name string) (offset int, err error) {
	decoder := json.NewDecoder(strings.NewReader(object))
	for _, err = decoder.Token(); err == nil && decoder.More(); {
		var key json.Token
		var value json.RawMessage
		if key, err = decoder.Token(); err == nil {
			err = decoder.Decode(&value)
		}
		if key == name {
			offset = int(decoder.InputOffset()) - len(value)
		}
	}
	return offset, err
}

// insert makes member the first of the object that opens at an offset.
func insert(text string, open int, hasOthers bool, indent, member string) string {
	rest := text[open+1:]
	if !hasOthers {
		closing := "\n" + indent[2:]
		return text[:open+1] + inLineEndsOf(text, "\n"+indent+member+closing) + strings.TrimLeft(rest, " \t\r\n")
	}
	space := rest[:len(rest)-len(strings.TrimLeft(rest, " \t\r\n"))]
	return fmt.Sprint(text[:open+1], space, inLineEndsOf(text, member), ",", rest)
}
