package address

import (
	"bytes"
	"context"
	"encoding/base64"
	"net/url"
	"path"
	"strings"

	"github.com/go-sourcemap/sourcemap"
)

// sourceMaps reads the dev server's source maps, each once.
type sourceMaps struct {
	fetch    Fetcher
	byScript map[string]*sourcemap.Consumer // nil where there is none
}

// original turns a position in a served script into one in its source. Without a map, only the file is known.
func (m *sourceMaps) original(ctx context.Context, clue Clue) Clue {
	script, err := url.Parse(clue.Script)
	line, column := clue.Line, clue.Column
	clue.File, clue.Line = "", 0
	if err != nil || strings.Contains(script.Path, "/node_modules/") {
		return clue
	}
	consumer, known := m.byScript[clue.Script]
	if !known {
		if m.byScript == nil {
			m.byScript = map[string]*sourcemap.Consumer{}
		}
		consumer = m.load(ctx, script)
		m.byScript[clue.Script] = consumer
	}
	clue.File = fileOf(script, path.Base(script.Path))
	if consumer != nil {
		if source, _, line, column, ok := consumer.Source(line, column-1); ok {
			clue.File, clue.Line, clue.Column = fileOf(script, source), line, column+1
		}
	}
	return clue
}

func (m *sourceMaps) load(ctx context.Context, script *url.URL) *sourcemap.Consumer {
	const marker = "//# sourceMappingURL="
	code, err := m.fetch(ctx, script)
	at := bytes.LastIndex(code, []byte(marker))
	if err != nil || at < 0 {
		return nil
	}
	link, _, _ := strings.Cut(string(code[at+len(marker):]), "\n")
	link = strings.TrimSpace(link)
	var data []byte
	if _, encoded, inline := strings.Cut(link, ";base64,"); inline {
		data, err = base64.StdEncoding.DecodeString(encoded)
	} else if address, bad := script.Parse(link); bad == nil {
		data, err = m.fetch(ctx, address)
	}
	if err != nil {
		return nil
	}
	consumer, _ := sourcemap.Parse("", data) // A damaged map is no map.
	return consumer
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
	if outside, ok := strings.CutPrefix(served, "/@fs"); ok { // Vite's way to a file outside its root.
		return withoutDriveSlash(outside)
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
