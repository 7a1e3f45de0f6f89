package handoff

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Short phrases that every face words alike.

// Count writes a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// ShortID returns enough of an id to tell it from a hundred thousand others, most of the time.
func ShortID(id string) string {
	if short, _, cut := strings.Cut(id, "-"); cut && len(short) == 8 {
		return short
	}
	return id
}

// Location writes where a thread is as path:line:column, which editors and terminals can follow.
func Location(path string, t ThreadJSON) string {
	switch {
	case t.File == "" && t.Page != nil:
		return "app " + t.Page.Route
	case t.Anchor.SpanJSON == nil:
		return fmt.Sprintf("%s:%d:1", path, t.Anchor.NearLine)
	}
	return fmt.Sprintf("%s:%d:%d", path, t.Anchor.Line, t.Anchor.Column)
}

// Gist returns a thread's comment, or what it suggests when it has none.
func Gist(t ThreadJSON) string {
	switch {
	case t.Comment != "" || t.After == nil:
		return t.Comment
	case t.AfterSource != nil:
		return "Change the source to " + quoted(*t.AfterSource)
	case *t.Before == "" && t.Anchor.Quote == "" && t.Page == nil:
		return "Insert " + quoted(*t.After)
	case *t.After == "":
		return "Remove " + quoted(excerpt(*t.Before))
	}
	return "Change to " + quoted(*t.After)
}

func nameOf(author queue.Author) string { return cmp.Or(author.Name, string(author.Kind)) }

// excerpt returns as much of the start of a text as fits in maxExcerpt characters.
func excerpt(text string) string { return excerptFrom(text, 0) }

// excerptFrom is excerpt from a later character on. A text that fits stays whole.
func excerptFrom(text string, from int) string {
	runes := []rune(text)
	if len(runes) <= maxExcerpt {
		return text
	}
	from = min(from, len(runes)-maxExcerpt)
	shown := runes[from : from+maxExcerpt]
	if from > 0 {
		shown[0] = '…'
	}
	if from+maxExcerpt < len(runes) {
		shown[maxExcerpt-1] = '…'
	}
	return string(shown)
}

// explain says why a file cannot be read and, if it is gone, what to do.
func explain(problem error) string {
	if errors.Is(problem, fs.ErrNotExist) {
		return problem.Error() + ". " + review.RenameHint
	}
	return problem.Error() + "."
}
