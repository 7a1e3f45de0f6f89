package queue

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// A Mention names a person in a comment, as @[label](mailto:email). It notifies and never routes.
type Mention struct {
	Label string `json:"label"`
	Email string `json:"email"`
}

// NoMail is the domain of the addresses that stand in for people who have no email.
const NoMail = "@sidenote.invalid"

// Address returns what a mention of the author holds: their email, or else one made of their name, such as
// "ada.lovelace@sidenote.invalid". The agent, and someone without a name, get no made-up one.
func (a Author) Address() string {
	words := strings.FieldsFunc(strings.ToLower(a.Name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	if a.Email != "" || a.Kind == Agent || len(words) == 0 {
		return a.Email
	}
	return strings.Join(words, ".") + NoMail
}

var mention = lazy.Regexp(`@\[([^\[\]\n]+)\]\(mailto:([^\s()@]+@[^\s()@]+)\)`)

// PlainMentions returns a text with each mention as a person reads it: @label.
func PlainMentions(text string) string { return mention().ReplaceAllString(text, "@$1") }

// ReplaceMentions returns a text with each mention as write gives it.
func ReplaceMentions(text string, write func(Mention) string) string {
	return mention().ReplaceAllStringFunc(text, func(whole string) string {
		m := mention().FindStringSubmatch(whole)
		return write(Mention{Label: m[1], Email: m[2]})
	})
}

// Mentions returns the people named in the comment and its replies, each once.
func (t Thread) Mentions() []Mention {
	var found []Mention
	scan := func(text string) {
		if !strings.Contains(text, "@") { // Then the pattern need not even be compiled.
			return
		}
		for _, m := range mention().FindAllStringSubmatch(text, -1) {
			if !slices.ContainsFunc(found, func(seen Mention) bool { return strings.EqualFold(seen.Email, m[2]) }) {
				found = append(found, Mention{Label: m[1], Email: m[2]})
			}
		}
	}
	scan(t.Comment)
	for _, reply := range t.Replies {
		scan(reply.Comment)
	}
	return found
}
