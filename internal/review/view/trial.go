package view

import (
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Trial is what accepting one thread would do, for a person to see first.
type Trial struct {
	Refusal  string   `json:"refusal,omitempty"`
	Warnings []string `json:"warnings"`
	Sites    []Site   `json:"sites"`
	Links    []Link   `json:"links"`
	// Elsewhere is a digest of Links. An Accept that gives it is refused if they have changed.
	Elsewhere string `json:"elsewhere"`
	// AsWording and AsSource are the result at the thread's own place, in the two forms of a suggestion.
	AsWording string `json:"asWording"`
	AsSource  string `json:"asSource"`

	// Result is the thread's file afterwards, and Edited the place in it. Result is nil if nothing changes there.
	Result *document.Document `json:"-"`
	Edited document.Range     `json:"-"`
}

// Try works out the trial of a thread that is placed in one of files' views.
func Try(files Files, t Thread) Trial {
	set := Prepare(files, []Thread{t})
	trial := Trial{Warnings: append([]string{}, set.Dropped(t)...), Sites: []Site{}, Links: set.LinksOf(t), Elsewhere: set.Elsewhere(t)}
	if len(set.Refused) > 0 {
		trial.Refusal = set.Refused[0].Reason
	}
	for _, p := range set.Patches {
		for i, s := range slices.Backward(p.steps) {
			if !s.isOwn {
				trial.Sites = append(trial.Sites, s.Site)
				continue
			}
			trial.Sites = slices.Insert(trial.Sites, 0, s.Site)
			trial.Result, trial.Edited = p.Result, p.final(i, s.shown)
			trial.AsWording = p.Result.Wording(trial.Edited)
			source := p.View.Doc.WithMarkup(t.Place.Range)
			for _, each := range p.steps {
				source = each.carry(source, each.isOwn)
			}
			trial.AsSource = p.Result.Excerpt(source)
			trial.Warnings = append(trial.Warnings, surprises(t, p.View.Doc, s.Site, trial.AsWording)...)
		}
	}
	return trial
}

// surprises names what a wording asks for that its edit does not give. reads is the result.
func surprises(t Thread, doc *document.Document, site Site, reads string) (warnings []string) {
	if t.Type != queue.Text || t.Proposal != nil || t.Markup != nil || t.After == "" {
		return nil
	}
	if len(typedMarkup().FindAllString(site.After, -1)) > len(typedMarkup().FindAllString(site.Before, -1)) {
		warnings = append(warnings, "its markup will show as it is typed; suggest it as source to make it work")
	}
	// A wording for wrapped text may be wrapped too, and means nothing by it.
	isWrapped := strings.Count(t.Before, "\n") > strings.Count(doc.Wording(t.Place.Range), "\n")
	if !isWrapped && !sameLines(reads, t.After) {
		warnings = append(warnings, "it keeps the lines as they are: only a blank line starts a new paragraph")
	}
	return warnings
}

// typedMarkup is a code span, bold or a link that an edit has escaped.
var typedMarkup = lazy.Regexp("\\\\`|\\\\\\*\\\\\\*|\\\\\\]\\(")

func sameLines(a, b string) bool {
	count := func(text string) int {
		return len(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" }))
	}
	return count(a) == count(b)
}
