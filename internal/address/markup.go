package address

import (
	"html"
	"slices"
	"strings"
	"unicode"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/jstext"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A tag is an element as JSX, Vue, Svelte, Astro and most template languages write it: HTML with code in braces. That
// much is common to them all, and enough to tell text from code.
type tag struct {
	name  string
	open  document.Range
	end   int
	parts []document.Range // its texts, code in braces and start tags, at any depth
	own   []document.Range // the texts that are its direct children
	coded bool             // it holds code
}

var (
	tagStart = lazy.Regexp(`^<([A-Za-z][\w.:-]*)[\s/>]`)
	// fixedClass matches a class attribute that has no code in it.
	fixedClass = lazy.Regexp(`\sclass(?:Name)?=["']([^"'{}<]*)["']`)
	wordStart  = lazy.Regexp(`([a-z\d])([A-Z])`)
	voidTags   = strings.Fields("area base br col embed hr img input link meta source track wbr")
)

// maxElement bounds the scan of an element whose end tag is missing.
const maxElement = 32 << 10

func isComponent(name string) bool {
	return name != strings.ToLower(name) || strings.Contains(name, ".")
}

// kebabCase gives the other name that Vue knows a component by.
func kebabCase(name string) string {
	return strings.ToLower(wordStart().ReplaceAllString(name, "$1-$2"))
}

// tagAt reads the element that starts at an offset, or returns nil.
func tagAt(source string, start int) *tag {
	source = source[:min(len(source), start+maxElement)]
	name, end, empty := startTag(source, start)
	if name == "" {
		return nil
	}
	t := &tag{name: name, open: document.Range{Start: start, End: end}, end: end}
	for at, depth := end, 0; !empty; {
		length := strings.IndexAny(source[at:], "<{")
		if length < 0 {
			break
		}
		if text := (document.Range{Start: at, End: at + length}); strings.TrimSpace(source[at:text.End]) != "" {
			if t.parts = append(t.parts, text); depth == 0 {
				t.own = append(t.own, text)
			}
		}
		at += length
		switch rest := source[at:]; {
		case rest[0] == '{':
			code := document.Range{Start: at, End: afterBraces(source, at)}
			t.parts, t.coded, at = append(t.parts, code), true, code.End
		case strings.HasPrefix(rest, "<!--"):
			at = after(source, at, "-->")
		case strings.HasPrefix(rest, "<>"):
			at, depth = at+2, depth+1
		case strings.HasPrefix(rest, "</"):
			if at, depth = after(source, at, ">"), depth-1; depth < 0 {
				t.end = at
				return t
			}
		default:
			inner, innerEnd, innerEmpty := startTag(source, at)
			if inner != "" {
				t.parts = append(t.parts, document.Range{Start: at, End: innerEnd})
			}
			if at = max(at+1, innerEnd); inner != "" && !innerEmpty {
				depth++
			}
		}
	}
	return t
}

// startTag reads a start tag. The name is "" if there is none at start.
func startTag(source string, start int) (name string, end int, empty bool) {
	match := tagStart().FindStringSubmatch(source[start:min(len(source), start+100)])
	for at := start; match != nil && at < len(source); {
		switch c := source[at]; c {
		case '"', '\'':
			at = after(source, at+1, string(c))
		case '{':
			at = afterBraces(source, at)
		case '>':
			return match[1], at + 1, source[at-1] == '/' || slices.Contains(voidTags, match[1])
		default:
			at++
		}
	}
	return "", 0, false
}

func after(source string, at int, text string) int {
	if i := strings.Index(source[at:], text); i >= 0 {
		return at + i + len(text)
	}
	return len(source)
}

// afterBraces ignores quotes, since the code can hold markup with an apostrophe in its text.
func afterBraces(source string, at int) int {
	for depth := 0; at < len(source); at++ {
		switch source[at] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return at
}

func tagsNamed(source, name string) []*tag {
	var tags []*tag
	for at := 0; name != "" && at < len(source); {
		if at = after(source, at, "<"+name); at == len(source) {
			break
		}
		if t := tagAt(source, at-len(name)-1); t != nil && t.name == name {
			tags = append(tags, t)
		}
	}
	return tags
}

// likeness counts the bytes of a tag's fixed text and classes that the clue's element shows. It is -1 if the tag has
// any that the element lacks.
func (t *tag) likeness(source string, clue Clue) (bytes int) {
	if clue.Component {
		return 0 // What it does with its children and attributes is up to it.
	}
	if clue.Computed && !t.coded {
		return -1
	}
	for _, r := range t.own {
		if !shows(clue.Text, source[r.Start:r.End]) {
			return -1
		}
		bytes += len(plaintext.WithoutSpace(source[r.Start:r.End]))
	}
	if match := fixedClass().FindStringSubmatch(source[t.open.Start:t.open.End]); match != nil {
		for class := range strings.FieldsSeq(match[1]) {
			if !slices.Contains(strings.Fields(clue.Class), class) {
				return -1
			}
			bytes += len(class)
		}
	}
	return bytes
}

// shows reports whether rendered text holds a piece of markup's text.
func shows(rendered, markup string) bool {
	return strings.Contains(plaintext.WithoutSpace(rendered), plaintext.WithoutSpace(html.UnescapeString(markup)))
}

// occurrences returns where text stands in a range, however that is wrapped and whatever entities it uses.
func occurrences(source string, within document.Range, text string) []document.Range {
	written := source[within.Start:within.End]
	text, _ = jstext.Shown(strings.ReplaceAll(strings.TrimSpace(text), "&", "&amp;"))
	// Most files that are searched cannot have it, and need not be decoded.
	if first, _, _ := strings.Cut(text, " "); text == "" || !strings.Contains(written, first) && !strings.Contains(written, "&") {
		return nil
	}
	shown, offsets := jstext.Shown(written)
	var found []document.Range
	for at := 0; ; at++ {
		i := strings.Index(shown[at:], text)
		if i < 0 {
			return found
		}
		at += i
		found = append(found, document.Range{Start: within.Start + offsets[at], End: within.Start + offsets[at+len(text)]})
	}
}

// wholeTexts returns the occurrences that are all of a quoted string, or all that is between two tags.
func wholeTexts(source string, within document.Range, text string) []document.Range {
	return slices.DeleteFunc(occurrences(source, within, text), func(r document.Range) bool {
		before, rest := strings.TrimRightFunc(source[:r.Start], unicode.IsSpace), strings.TrimLeftFunc(source[r.End:], unicode.IsSpace)
		return before == "" || rest == "" || !slices.Contains([]string{"><", `""`, "''", "``"}, before[len(before)-1:]+rest[:1])
	})
}
