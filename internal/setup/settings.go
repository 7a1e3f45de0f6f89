package setup

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// An edit returns a file's text with something of ours in it. It inserts text and never encodes the file again, so the
// comments, order, layout and numbers of the rest stay as they are. An entry that the user already has is theirs.
type edit func(text string) (string, error)

// parseSettings reads JSON that may have comments and trailing commas. Its offsets are those of text.
func parseSettings(text string) (*hujson.Value, error) {
	if body, hasBOM := strings.CutPrefix(text, plaintext.BOM); hasBOM {
		text = "   " + body
	}
	root, err := hujson.Parse([]byte(text + "\n")) // A comment may end the file.
	if err != nil || root.Value.Kind() != '{' {
		return nil, errors.New("it is not a valid JSON object")
	}
	return &root, nil
}

// withMember adds `"name": value` to the object at a path of keys, unless that has the name.
func withMember(name, value string, path ...string) edit {
	return func(text string) (string, error) {
		return withEntry(text, path, '{', fmt.Sprintf("%q: %s", name, value), func(in *hujson.Value) bool { return in.Find("/"+name) != nil })
	}
}

// withElement adds a value to the list at a path of keys, unless that mentions a command.
func withElement(command, value string, path ...string) edit {
	return func(text string) (string, error) {
		return withEntry(text, path, '[', value, func(in *hujson.Value) bool {
			bare := in.Clone()
			bare.Minimize() // One that is commented out does not count.
			return strings.Contains(bare.String(), command)
		})
	}
}

// withEntry puts an entry first in the object or list at a path, and makes what is missing of that path.
func withEntry(text string, path []string, kind hujson.Kind, entry string, has func(*hujson.Value) bool) (string, error) {
	if strings.TrimSpace(plaintext.TrimBOM(text)) == "" {
		text = "{}\n"
	}
	at, err := parseSettings(text)
	if err != nil {
		return "", err
	}
	kindAt := func(depth int) hujson.Kind {
		if depth == len(path) {
			return kind
		}
		return '{'
	}
	depth := 0
	for ; depth < len(path) && at.Find("/"+path[depth]) != nil; depth++ {
		if at = at.Find("/" + path[depth]); at.Value.Kind() != kindAt(depth+1) {
			return "", fmt.Errorf("its %s is not %s", path[depth], map[hujson.Kind]string{'{': "an object", '[': "a list"}[kindAt(depth+1)])
		}
	}
	if depth == len(path) && has(at) {
		return text, nil
	}
	for inner := len(path); inner > depth; inner-- {
		brackets := map[hujson.Kind]string{'{': "{}", '[': "[]"}[kindAt(inner)]
		entry = fmt.Sprintf("%q: %c\n%s%s\n%s%c", path[inner-1], brackets[0], indent(inner+1), entry, indent(inner), brackets[1])
	}
	return insert(text, at, depth, entry), nil
}

func indent(depth int) string { return strings.Repeat("  ", depth) }

// insert makes entry the first of an object or list.
func insert(text string, into *hujson.Value, depth int, entry string) string {
	open := into.StartOffset + 1
	rest := text[open:]
	space := rest[:len(rest)-len(strings.TrimLeft(rest, " \t\r\n"))]
	bare := into.Clone()
	if bare.Minimize(); len(bare.String()) > len("{}") {
		return text[:open] + space + inLineEndsOf(text, entry) + "," + rest
	}
	if !strings.Contains(space, "\n") {
		rest = inLineEndsOf(text, "\n"+indent(depth)) + rest[len(space):]
	}
	return text[:open] + inLineEndsOf(text, "\n"+indent(depth+1)+entry) + rest
}

// withCodexServer registers the MCP server in Codex's config.toml.
func withCodexServer(text string) (string, error) {
	parse := func(text string) (has bool, err error) {
		var config struct {
			Servers map[string]any `toml:"mcp_servers"`
		}
		err = toml.Unmarshal([]byte(plaintext.TrimBOM(text)), &config)
		return config.Servers["sidenote"] != nil, err
	}
	if has, err := parse(text); err != nil {
		return "", fmt.Errorf("it is not valid TOML: %w", err)
	} else if has {
		return text, nil
	}
	next := appended(text, "\n", "[mcp_servers.sidenote]\ncommand = \"sidenote\"\nargs = [\"mcp\"]")
	if _, err := parse(next); err != nil {
		return "", errors.New("its mcp_servers is an inline table; add sidenote = { command = \"sidenote\", args = [\"mcp\"] } to it")
	}
	return next, nil
}
