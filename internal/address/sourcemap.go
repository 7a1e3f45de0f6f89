package address

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/go-sourcemap/sourcemap"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// sourceMaps reads the dev server's source maps, each once.
type sourceMaps struct {
	fetch    Fetcher
	byScript map[string][]section // empty where there is none
}

// A section maps a script from one of its lines on. A bundler may give each module its own.
type section struct {
	Offset struct{ Line int } // from 0
	Map    json.RawMessage
}

// original turns a position in a served script into one in its source. Without a map, only the file is known.
func (m *sourceMaps) original(ctx context.Context, clue Clue) Clue {
	script, err := url.Parse(clue.Script)
	line, column := clue.Line, clue.Column
	clue.File, clue.Line = "", 0
	if err != nil || strings.Contains(script.Path, "/node_modules/") {
		return clue
	}
	sections, known := m.byScript[clue.Script]
	if !known {
		if m.byScript == nil {
			m.byScript = map[string][]section{}
		}
		sections = m.load(ctx, script)
		m.byScript[clue.Script] = sections
	}
	clue.File = fileOf(script, path.Base(script.Path))
	for _, s := range slices.Backward(sections) {
		if s.Offset.Line >= line {
			continue
		}
		// Only this section is parsed: the library refuses a whole map for one that is empty, as some of Turbopack's are.
		if consumer, err := sourcemap.Parse("", s.Map); err == nil {
			if source, _, line, column, ok := consumer.Source(line-s.Offset.Line, column-1); ok {
				clue.File, clue.Line, clue.Column = fileOf(script, source), line, column+1
			}
		}
		break
	}
	return clue
}

func (m *sourceMaps) load(ctx context.Context, script *url.URL) []section {
	var index struct{ Sections []section }
	data, err := m.read(ctx, script)
	if err != nil || json.Unmarshal(data, &index) != nil {
		return nil // A damaged map is no map.
	}
	if index.Sections == nil {
		return []section{{Map: data}}
	}
	return index.Sections
}

// serverScript matches React's name for a script that ran on the server: about://React/Server/file:///app/page.js?12.
var serverScript = lazy.Regexp(`^(?:about|rsc)://React/[^/]+/(.+?)(?:\?\d+)?$`)

// read returns a script's map.
func (m *sourceMaps) read(ctx context.Context, script *url.URL) ([]byte, error) {
	if match := serverScript().FindStringSubmatch(script.String()); match != nil {
		name, err := url.PathUnescape(match[1]) // React escapes the whole name, which may be a URL.
		if err != nil {
			return nil, err
		}
		return m.fetch(ctx, &url.URL{Path: "/__nextjs_source-map", RawQuery: url.Values{"filename": {name}}.Encode()})
	}
	const marker = "//# sourceMappingURL="
	code, err := m.fetch(ctx, script)
	at := bytes.LastIndex(code, []byte(marker))
	if err != nil || at < 0 {
		return nil, errors.New("the script names no map")
	}
	link, _, _ := strings.Cut(string(code[at+len(marker):]), "\n")
	link = strings.TrimSpace(link)
	if _, encoded, inline := strings.Cut(link, ";base64,"); inline {
		return base64.StdEncoding.DecodeString(encoded)
	}
	address, err := script.Parse(link)
	if err != nil {
		return nil, err
	}
	return m.fetch(ctx, address)
}

// fileOf turns a map's name for a source into a path: an absolute one, or one from the dev server's root.
func fileOf(script *url.URL, source string) string {
	if named, err := url.Parse(source); err == nil && named.Scheme == "file" {
		return withoutDriveSlash(named.Path)
	} else if err == nil && len(named.Scheme) > 1 { // webpack://app/./src/App.jsx
		return strings.TrimPrefix(strings.TrimLeft(named.Path, "/"), "[project]/")
	} else if path.IsAbs(source) || err == nil && named.Scheme != "" {
		return source
	}
	served := path.Join(path.Dir(script.Path), source)
	if _, outside, ok := strings.Cut(served, "/@fs/"); ok { // Vite's way to a file outside its root.
		return withoutDriveSlash("/" + outside)
	}
	return strings.TrimPrefix(served, "/")
}

// withoutDriveSlash turns /C:/src into C:/src.
func withoutDriveSlash(name string) string {
	if len(name) > 2 && name[2] == ':' {
		return name[1:]
	}
	return name
}
