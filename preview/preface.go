package preview

import (
	"cmp"
	"fmt"
	"html"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/redline"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
)

// prefaceOf says what a change did to a file, where its text does not show that. It is HTML, or "".
func (s *Server) prefaceOf(page *comparison, c *change.Change, how manner) string {
	var sentences []string
	pictures := ""
	if f := page.file; f == nil {
		sentences = []string{whyUnmarked(page, c)}
	} else {
		sentences, pictures = append(fileFacts(f), whyNoDifference(page, how)), s.picturePair(f)
	}
	var out strings.Builder
	for _, sentence := range sentences {
		if sentence != "" {
			out.WriteString("<p>" + sentence + "</p>")
		}
	}
	if out.WriteString(pictures); out.Len() == 0 {
		return ""
	}
	return `<div class="preface">` + out.String() + `</div>`
}

func codeHTML(text string) string { return "<code>" + html.EscapeString(text) + "</code>" }

// buttonHTML returns a button that web/change/bar.js acts on.
func buttonHTML(action, label string) string {
	return `<button type="button" data-action="` + action + `">` + label + "</button>"
}

// whyUnmarked is the sentence for a file that is not one of the change's, or "".
func whyUnmarked(page *comparison, c *change.Change) string {
	switch {
	case c.Base.Name == lostText:
		return "The text that you saw is no longer kept, so what has changed cannot be marked."
	case len(page.page.Blocks) == 0 && textRevision(page.id) != "":
		return "This file is the same as in " + html.EscapeString(c.Base.Name) + "."
	}
	return ""
}

// fileFacts returns a sentence for each change to a file's name, mode and kind.
func fileFacts(f *change.File) (facts []string) {
	switch f.Status {
	case change.Renamed:
		facts = append(facts, "Renamed from "+codeHTML(f.OldName)+".")
	case change.Deleted:
		facts = append(facts, "This file was deleted.")
	}
	if f.ModeChanged() {
		now := "no longer"
		if f.Mode == git.ModeExecutable {
			now = "now"
		}
		facts = append(facts, "It is "+now+" executable: its mode went from "+codeHTML(f.OldMode)+" to "+codeHTML(f.Mode)+".")
	}
	for _, side := range []struct{ when, mode, text string }{{"It was", f.OldMode, f.Before}, {"It is", f.Mode, f.After}} {
		switch {
		case side.mode == git.ModeLink:
			facts = append(facts, side.when+" a symbolic link to "+codeHTML(side.text)+".")
		case side.mode == git.ModeSubmodule:
			facts = append(facts, side.when+" a submodule at the commit "+codeHTML(side.text[:min(len(side.text), 12)])+".")
		case side.mode != "" && (f.Opaque == change.Link || f.Opaque == change.Submodule):
			facts = append(facts, side.when+" an ordinary file.")
		}
	}
	return facts
}

// whyNoDifference is the sentence for a changed file whose page marks nothing, or "".
func whyNoDifference(page *comparison, how manner) string {
	switch f := page.file; {
	case f.Opaque == change.Binary:
		return "A binary file: " + sizes(f) + "."
	case f.Opaque == change.Undecodable:
		return "It is not UTF-8, so it is not compared as text: " + sizes(f) + "."
	case f.Opaque == change.LFS:
		return "It is kept in Git LFS, so the base has only a pointer to it."
	case f.Opaque == change.Large:
		return "It is too large to compare. The limit is 16 MB for a file, and 256 MB for a change."
	case f.Opaque == change.Unreadable:
		return "One side of it cannot be read, as in a partial clone or a sparse checkout."
	case f.Opaque != "": // A link or a submodule, which fileFacts describes.
	case !how.unfolded:
		return "This is a lock file, or one that a program wrote. " + buttonHTML("unfold", "Show its change")
	case f.Before == "" && f.After == "":
		return "It is empty."
	case len(page.page.Blocks) > 0 || f.Before == f.After:
	case page.page.Doc(redline.New).Format() != document.Plain:
		return "It reads the same: only its source differs. " + buttonHTML("source", "Show the source")
	case how.IgnoreSpace:
		return "Only its white space differs. " + buttonHTML("space", "Show white space")
	}
	return ""
}

// picturePair shows a picture before and after, and is "" for any other file.
func (s *Server) picturePair(f *change.File) string {
	if !strings.HasPrefix(assetType(f.Name), "image/") || f.Opaque != "" && f.Opaque != change.Binary && f.Opaque != change.LFS {
		return ""
	}
	figure := func(diff, caption, src string) string {
		return fmt.Sprintf(`<figure data-diff="%s"><figcaption>%s</figcaption><img alt="%[2]s" src="%s"></figure>`, diff, caption, html.EscapeString(src))
	}
	figures := ""
	if f.OldMode != "" && f.Opaque != change.LFS && f.Before != f.After {
		figures += figure("removed", "Before", s.oldURL(f))
	}
	if f.Mode != "" {
		figures += figure("added", "After", s.fileURL(f.Name)+"?"+f.Summary().Version)
	}
	return `<div class="pictures">` + figures + `</div>`
}

func sizes(f *change.File) string {
	size := func(data string) string {
		if len(data) < 10<<10 {
			return fmt.Sprint(len(data), " bytes")
		}
		return fmt.Sprint(len(data)>>10, " KB")
	}
	if f.OldMode == "" || f.Mode == "" || f.Before == f.After {
		return size(cmp.Or(f.After, f.Before))
	}
	return size(f.Before) + " before, and " + size(f.After) + " now"
}
