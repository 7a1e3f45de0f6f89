// Package literal keeps new text a plain value where it lands in another language.
//
// A reviewer who rewords `title: Getting started` as "Issue #12" means those words, and not a YAML
// comment. So each language lists its fields, the places that hold text, and says how text is
// written in them.
package literal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/diff"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// A Language is YAML, TOML, Mermaid or XML.
type Language struct {
	name   string
	fields func(source string) []field // in order
	parse  func(source string) error   // nil if there is no parser for it
}

// A field is a value, a label or the like.
type field struct {
	start, end int // without its quotes
	quote      int // how long each of those is
	// spell returns the field with its quotes, for new text. With wide, the reviewer edited the
	// syntax around the field too, so what looks like syntax in it may be meant.
	spell func(text string, wide bool) string
	// silent says that the wrong spelling can still parse.
	silent bool
}

// Check refuses an edit that turned valid source into invalid.
func (l *Language) Check(old, now string) error {
	if l.parse == nil {
		return nil
	}
	if err := l.parse(now); err != nil && l.parse(old) == nil {
		return fmt.Errorf("the result would not be valid %s: %w", l.name, err)
	}
	return nil
}

// Fit returns now, which is old with new text from start to end, with its changed fields spelt as they must be.
func (l *Language) Fit(old, now string, start, end int) string {
	fields := l.fields(old)
	for _, f := range fields {
		if f.start <= start && end <= f.end && old != now {
			return old[:f.start-f.quote] + f.spell(now[f.start:f.end+len(now)-len(old)], false) + old[f.end+f.quote:]
		}
	}
	parses := l.parse != nil && l.parse(now) == nil
	oldLines, lines := strings.SplitAfter(old, "\n"), strings.SplitAfter(now, "\n")
	kept := make([]bool, len(lines))
	var gone []template
	at := 0
	for i, j := range diff.Match(oldLines, lines) {
		count := 0
		for count < len(fields) && fields[count].start < at+len(oldLines[i]) {
			count++
		}
		if j >= 0 {
			kept[j] = true
		} else if lineEnd := at + len(strings.TrimRight(oldLines[i], "\r\n")); count > 0 && fields[count-1].end <= lineEnd && lineEnd-at <= maxLine {
			gone = append(gone, newTemplate(old, at, lineEnd, fields[:count]))
		}
		at, fields = at+len(oldLines[i]), fields[count:]
	}
	for j, line := range lines {
		text := strings.TrimRight(line, "\r\n")
		if i := slices.IndexFunc(gone, func(t template) bool { return !kept[j] && t.pattern.MatchString(text) }); i >= 0 {
			lines[j] = gone[i].fit(text, parses) + line[len(text):]
			gone = slices.Delete(gone, i, i+1)
		}
	}
	return strings.Join(lines, "")
}

// maxLine is the longest line, in bytes, that is made a pattern. A longer one, as in a minified
// file, is only checked, unless the edit lies inside one field.
const maxLine = 4 << 10

// A template is an old line with its fields left open, to know the line again once they are reworded.
type template struct {
	pattern *regexp.Regexp
	fields  []field
	texts   []string
}

func newTemplate(source string, start, end int, fields []field) template {
	t, pattern := template{fields: fields}, "^"
	for _, f := range fields {
		pattern += regexp.QuoteMeta(source[start:f.start]) + "(.*?)"
		t.texts, start = append(t.texts, source[f.start:f.end]), f.end
	}
	t.pattern = regexp.MustCompile(pattern + regexp.QuoteMeta(source[start:end]) + "$")
	return t
}

func (t template) fit(line string, parses bool) string {
	at := t.pattern.FindStringSubmatchIndex(line)[2:]
	for i, f := range slices.Backward(t.fields) {
		start, end := at[2*i], at[2*i+1]
		if text := line[start:end]; text != t.texts[i] && (f.silent || !parses) {
			line = line[:start-f.quote] + f.spell(text, true) + line[end+f.quote:]
		}
	}
	return line
}

var (
	escapeOrQuote = lazy.Regexp(`\\.?|"|\r?\n`)
	escapeString  = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r\n", `\n`, "\n", `\n`).Replace
)

func quoted(text string) string { return `"` + escapeString(text) + `"` }

// doubleQuoted is a string of YAML or TOML. The page shows its escapes, so those that it had stay, and so does \".
func doubleQuoted(source string, start, end int) field {
	return field{start: start, end: end, quote: 1, spell: func(text string, _ bool) string {
		return `"` + escapeOrQuote().ReplaceAllStringFunc(text, func(match string) string {
			if match == `\"` || match == `\\` || len(match) > 1 && match[0] == '\\' && strings.Contains(source[start:end], match) {
				return match
			}
			return escapeString(match)
		}) + `"`
	}}
}
