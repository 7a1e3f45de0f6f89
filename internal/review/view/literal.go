package view

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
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
	old := slice(doc, t.Place.Range)
	if shown, _ := jstext.Shown(old); shown != t.Before || strings.ContainsAny(old, "<>{}") {
		return errors.New("the old text does not stand literally, once, at its source address")
	}
	kind := strings.ToLower(path.Ext(t.File))
	special := "{}\\`\r\n\t\u2028\u2029"
	if !slices.Contains(scriptTypes, kind) {
		special += "$@%#*_[]|"
	}
	if !slices.Contains(markupTypes, kind) || !followsTag(doc.Source()[:t.Place.Range.Start]) {
		special += `"'<>&`
	}
	_, _, added := changedPart(t.Before, t.After)
	for _, r := range added {
		if strings.ContainsRune(special, r) {
			return fmt.Errorf("the new text has %q, which may need escaping in %s", r, path.Base(t.File))
		}
	}
	return nil
}

// changedPart returns the bytes of before that after does not keep, and what it has in their place.
func changedPart(before, after string) (start, end int, added string) {
	old, fresh := []rune(before), []rune(after)
	for len(old) > 0 && len(fresh) > 0 && old[0] == fresh[0] {
		start, old, fresh = start+len(string(old[0])), old[1:], fresh[1:]
	}
	for len(old) > 0 && len(fresh) > 0 && old[len(old)-1] == fresh[len(fresh)-1] {
		old, fresh = old[:len(old)-1], fresh[:len(fresh)-1]
	}
	return start, start + len(string(old)), string(fresh)
}

// reworded returns the source of an app's text with a new wording. What stays keeps its line breaks and entities.
func reworded(source, wording string) string {
	shown, offsets := jstext.Shown(source)
	start, end, added := changedPart(shown, wording)
	escapes := []string{"&", "&amp;", "<", "&lt;", ">", "&gt;"}
	// A linter that asks for these in the old text asks for them in the new.
	for sign, name := range map[string]string{"'": "&apos;", `"`: "&quot;"} {
		if strings.Contains(source, name) {
			escapes = append(escapes, sign, name)
		}
	}
	return source[:offsets[start]] + strings.NewReplacer(escapes...).Replace(added) + source[offsets[end]:]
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
