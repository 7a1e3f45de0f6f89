package address

import (
	"strings"
	"testing"
)

func TestBlocksOfADocsSite(t *testing.T) {
	const guide = "# Set-up\n\nRun it *twice*, then run it twice more.\n\n## Linux\n\nRestart.\n\n## Windows\n\nRestart.\n"
	w := workspaceOf(t, map[string]string{
		"docs/guide/01-set-up.md": guide, "docs/fr/set-up.md": guide, "docs/a/twin.md": guide, "docs/b/twin.md": guide,
		"docs/renamed.md": "---\ntitle: \"Who we are\"\nslug: about\n---\n\nOne.\n\nTwo.\n\nThree.\n",
		"README.md":       "# Shop\n\nBaked at dawn\n",
		"src/App.jsx":     "<p>Baked at dawn</p>",
		"site.config.js":  "menu = ['Set-up', 'Last updated']",
	})
	near := []string{"Set-up¶", "Linux", "Windows"}
	for name, c := range map[string]struct {
		phrase string
		prose  Prose
		want   string
	}{
		"the route chooses the file":     {"", Prose{Route: "/base/guide/set-up/", Tag: "h1", Text: "Set-up¶", Near: near}, "docs/guide/01-set-up.md:1:3"},
		"a phrase by what comes before":  {"twice", Prose{Route: "/fr/set-up.html", Text: "Run it twice, then run it twice more.", Lead: "Run it twice, then run it", Near: near}, "docs/fr/set-up.md:3:29"},
		"a twin by its number":           {"", Prose{Route: "/fr/set-up", Text: "Restart.", TwinsBefore: 1, Near: near}, "docs/fr/set-up.md:11:1"},
		"a twin by its heading":          {"", Prose{Route: "/fr/set-up", Text: "Restart.", Heading: "Linux", Near: near}, "docs/fr/set-up.md:7:1"},
		"a title, under another route":   {"", Prose{Route: "/about/", Tag: "h1", Text: "Who we are", Near: []string{"One.", "Two.", "Three."}}, "docs/renamed.md:2:9"},
		"an app that a README quotes":    {"", Prose{Route: "/", Text: "Baked at dawn", Near: []string{"Shop"}}, "src/App.jsx:1:4"},
		"two files fit as well":          {"", Prose{Route: "/twin/", Tag: "h1", Text: "Set-up", Near: near}, ""},
		"the page has more twins":        {"", Prose{Route: "/fr/set-up", Text: "Restart.", Heading: "Linux", TwinsAfter: 2, Near: near}, ""},
		"the theme adds it to a page":    {"", Prose{Route: "/fr/set-up", Text: "Last updated", Near: near}, ""},
		"numbers that no page would say": {"", Prose{Route: "/fr/set-up", Text: "Restart.", TwinsBefore: -1, TwinsAfter: 2, Near: near}, ""},
	} {
		got := ""
		if found := Find(t.Context(), w, fetch, Element{Text: strings.TrimSuffix(c.prose.Text, "¶"), Phrase: c.phrase, Prose: &c.prose}); found.Element != nil {
			got = found.Element.String()
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
