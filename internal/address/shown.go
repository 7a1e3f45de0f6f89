package address

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// An output is something that an element can display: text that is written out, a property that its component is
// given, or with neither, a value that only the running program knows. The same words anywhere else, as in a
// comparison or another attribute, are program and not text.
type output struct {
	text     document.Range
	property string
	optional bool // a condition decides whether it is displayed
}

// children is the property that holds what stands between a component's tags.
const children = "children"

func (o output) isText() bool { return o.text != document.Range{} }

func optional(outputs []output) []output {
	for i := range outputs {
		outputs[i].optional = true
	}
	return outputs
}

var (
	spread = lazy.Regexp(`\{\s*\.\.\.`)
	// restSpread matches the handing on of a component's own properties, and not {...register('email')}.
	restSpread = lazy.Regexp(`\{\s*\.\.\.(this\.|\$\$)?(props|rest|other)\w*\s*\}`)
	// conditional matches the start of an element that may leave its content out.
	conditional = lazy.Regexp(`^<(template|slot)\b|\s(v-if|v-else|v-else-if|v-for)\b`)
	// attribute matches a name, and what precedes its value.
	attribute = lazy.Regexp(`^\s+([^\s=>/{]+)(\s*=\s*)?`)
)

// content returns what a tag can display between its start and its end.
func (t *tag) content(source string) []output {
	if len(t.parts) == 0 && spread().MatchString(source[t.open.Start:t.open.End]) {
		return []output{{property: children}}
	}
	var outputs []output
	blocks, hiddenUntil := 0, 0
	for _, r := range t.parts {
		var found []output
		inDoubt := blocks > 0 || r.Start < hiddenUntil
		switch part := source[r.Start:r.End]; part[0] {
		case '<':
			name, _, _ := startTag(source, r.Start)
			if name == "slot" {
				found = []output{{property: children}}
			}
			if r.Start >= hiddenUntil && (isComponent(name) || conditional().MatchString(part)) {
				if inner := tagAt(source, r.Start); inner != nil {
					hiddenUntil = inner.end
				}
			}
		case '{':
			var opened int
			found, opened = braced(source, r)
			blocks += opened
		default:
			found = []output{{text: r}}
		}
		if inDoubt {
			optional(found)
		}
		outputs = append(outputs, found...)
	}
	return outputs
}

// isWrapper reports whether a tag is only a shell for what its component is given, as <button {...props} /> and
// <button>{children}</button> are. One with markup of its own around the children, as a layout has, is more than that.
func (t *tag) isWrapper(source string) bool {
	if restSpread().MatchString(source[t.open.Start:t.open.End]) {
		return true
	}
	hasMarkup := slices.ContainsFunc(t.parts, func(r document.Range) bool {
		return source[r.Start] == '<' && !strings.HasPrefix(source[r.Start:], "<slot")
	})
	return len(t.parts) > 0 && len(t.own) == 0 && !hasMarkup &&
		slices.ContainsFunc(t.content(source), func(o output) bool { return o.property == children })
}

// given returns what a component's tag gives it as a property.
func (t *tag) given(source, property string) []output {
	if property == children {
		return t.content(source)
	}
	source = source[:t.open.End]
	unknown := output{} // It is a variable of the component's own, or has a default.
	for at := t.open.Start + 1 + len(t.name); at < len(source); {
		match := attribute().FindStringSubmatch(source[at:])
		if match != nil {
			at += len(match[0])
		}
		value := document.Range{Start: at, End: at}
		switch {
		case at == len(source):
		case source[at] == '{':
			value.End = afterBraces(source, at)
		case source[at] == '"' || source[at] == '\'':
			value.End = after(source, at+1, source[at:at+1])
		case match == nil:
			value.End++
		}
		at = value.End
		written := source[value.Start:value.End]
		if match == nil {
			if written == "{"+property+"}" || spread().MatchString(written) {
				unknown.property = property
			}
			continue
		}
		name, bound := strings.CutPrefix(strings.TrimPrefix(match[1], "v-bind"), ":")
		if !strings.EqualFold(strings.ReplaceAll(name, "-", ""), property) || len(written) < len(`""`) {
			continue
		}
		inside := document.Range{Start: value.Start + 1, End: value.End - 1}
		switch {
		case bound || written[0] == '{':
			return results(source, inside)
		case strings.Contains(written, "{"):
			return []output{{}}
		}
		return []output{{text: inside}}
	}
	return []output{unknown}
}

// decidesSomething reports whether a file compares a property, or looks something up by it. Its value is then more
// than a wording.
func decidesSomething(source, property string) bool {
	name := propsPrefix + regexp.QuoteMeta(property)
	return regexp.MustCompile(`\b` + name + `\s*[=!]==?\s*['"\w]|[=!]==?\s*` + name + `\b|\w\[` + name + `\]|switch\s*\(` + name + `\)`).
		MatchString(source)
}

// outputs returns what an origin displays of the properties that are wanted.
func (at origin) outputs(wanted []output) []output {
	source := at.doc.Source()
	tags := at.candidates
	if at.tag != nil {
		tags = []*tag{at.tag}
	}
	var outputs []output
	for _, want := range wanted {
		if want.property == "" || len(tags) == 0 {
			outputs = append(outputs, output{})
			continue
		}
		for _, t := range tags {
			found := t.given(source, want.property)
			if want.optional || at.tag == nil {
				optional(found)
			}
			outputs = append(outputs, found...)
		}
	}
	for i, o := range outputs {
		if o.property != "" && o.property != children && decidesSomething(source, o.property) {
			outputs[i].property = ""
		}
	}
	return outputs
}

// A trail follows an element's text outwards, through the components that hand it on.
type trail struct {
	// open is what the origins so far display without spelling it out.
	open []output
}

// newTrail starts at an element, or at a library's component, which is taken to display its children.
func newTrail() *trail { return &trail{[]output{{property: children}}} }

// literal returns the one place at the next origin where the picked text is written out and displayed.
func (tr *trail) literal(at origin, e Element, component bool) (document.Range, bool) {
	source := at.doc.Source()
	if !component {
		*tr = *newTrail()
		if at.tag == nil && len(at.candidates) == 0 {
			optional(tr.open)
			if at.wholeFile {
				return document.Range{}, false
			}
			return phraseIn(source, displayed(at.file, source, wholeTexts(source, at.scope, e.Text)), e)
		}
	}
	outputs := at.outputs(tr.open)
	tr.open = slices.DeleteFunc(slices.Clone(outputs), output.isText)
	var all, certain []document.Range
	for _, o := range outputs {
		// Text that the element does not show is not the picked text, even if it holds the same words.
		if !o.isText() || !shows(e.Text, source[o.text.Start:o.text.End]) {
			continue
		}
		// Where text may be left out, a value beside it could have brought the same words.
		if all = append(all, o.text); !o.optional || len(tr.open) == 0 {
			certain = append(certain, o.text)
		}
		if len(occurrences(source, o.text, e.picked())) > 0 && len(tr.open) > 0 {
			tr.open = []output{{}} // It is this one or none.
		}
	}
	if _, once := phraseIn(source, all, e); !once {
		return document.Range{}, false
	}
	return phraseIn(source, certain, e)
}

var (
	// textAssignment matches the source before a string that becomes an element's text.
	textAssignment = lazy.Regexp("\\.(textContent|innerText|innerHTML)\\s*=\\s*['\"`]\\s*$")
	statementEnd   = lazy.Regexp("^\\s*['\"`][ \\t]*([;,)}\\r\\n]|$)")
	translations   = lazy.Regexp(`(?i)(^|/)(locales?|i18n|l10n|langs?|languages|messages|translations?)[/.].*json$`)
	jsonValue      = lazy.Regexp(`"\s*:\s*"\s*$`)
)

// displayed keeps those whole texts that are plainly for display, with no tag to go by: one between tags, one that is
// assigned as an element's text, and a translation.
func displayed(file, source string, texts []document.Range) []document.Range {
	return slices.DeleteFunc(slices.Clone(texts), func(r document.Range) bool {
		before := source[:r.Start]
		return !strings.HasSuffix(strings.TrimSpace(before), ">") &&
			(!textAssignment().MatchString(before) || !statementEnd().MatchString(source[r.End:])) &&
			(!translations().MatchString(file) || !jsonValue().MatchString(before))
	})
}

// phraseIn finds the picked text in some stretches of source. It must be there once, and once in the element.
func phraseIn(source string, stretches []document.Range, e Element) (document.Range, bool) {
	picked := e.picked()
	var found []document.Range
	for _, r := range stretches {
		found = append(found, occurrences(source, r, picked)...)
	}
	if len(found) != 1 || strings.Count(e.Text, picked) != 1 {
		return document.Range{}, false
	}
	return found[0], true
}
