package view

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/queue"
)

// markupTypes are the files in which the text between two tags needs no escaping for quotes.
var markupTypes = []string{".jsx", ".tsx", ".vue", ".svelte", ".astro", ".html", ".htm"}

// scriptTypes are those in which only the signs of markup and of strings have a meaning.
var scriptTypes = append([]string{".js", ".mjs", ".cjs", ".ts", ".mts", ".json"}, markupTypes...)

// checkLiteral says why a suggestion on a running app cannot be written into its source as it is. The source is a
// program, so the result cannot be checked by rendering it, and only the plainest edit is made.
func checkLiteral(doc *document.Document, t Thread) error {
	if t.Type != queue.Text {
		return errors.New("removing an element from an app's source is left to a person or the agent")
	}
	if t.Page.Untraced {
		return errors.New("the old text may come from data or code: it is not plainly written, once, where it is displayed")
	}
	if slice(doc, t.Place.Range) != t.Before || strings.ContainsAny(t.Before, "<>{}") {
		return errors.New("the old text does not stand literally, once, at its source address")
	}
	kind := strings.ToLower(path.Ext(t.File))
	special := "<>{}&\\`\r\n\t\u2028\u2029"
	if !slices.Contains(scriptTypes, kind) {
		special += "$@%#*_[]|"
	}
	if !slices.Contains(markupTypes, kind) || !followsTag(doc.Source()[:t.Place.Range.Start]) {
		special += `"'`
	}
	for _, r := range t.After {
		if strings.ContainsRune(special, r) {
			return fmt.Errorf("the new text has %q, which may need escaping in %s", r, path.Base(t.File))
		}
	}
	return nil
}

// followsTag reports whether source ends in the text after a tag, and not in a string that holds markup.
func followsTag(source string) bool {
	last := strings.LastIndexAny(source, "<>{}=")
	if last < 1 || source[last] != '>' || source[last-1] == '=' {
		return false
	}
	line := source[strings.LastIndex(source[:last], "\n")+1:]
	return strings.Count(line, `"`)%2 == 0 && strings.Count(line, "'")%2 == 0
}
