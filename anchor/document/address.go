package document

import (
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

var (
	// addressParts cuts an address into a scheme, what a link's text would show, and what it may leave out.
	addressParts = lazy.Regexp(`(?i)^((?:https?|ftp)://|mailto:|tel:|sms:)([^?]*?)(/?(?:\?.*)?)$`)
	webAddress   = lazy.Regexp(`^[\pL\pN-]+(?:(?:\.[\pL\pN-]+)+|:\d+)(?:[:/?#]\S*)?$`)
	mailAddress  = lazy.Regexp(`^[^\s@:]+@[^\s@]+$`)
	phoneNumber  = lazy.Regexp(`^\+?[\d\s\p{Zs}()./-]*\d{2}[\d\s\p{Zs}()./-]*$`)
	notDialled   = lazy.Regexp(`[^\d+]`)
)

// showsAddress reports whether a node is a link whose text is its address.
func (d *Document) showsAddress(id int) bool {
	href, text := d.Attribute(id, "href"), plaintext.OneLine(d.ElementText(id))
	parts := addressParts().FindStringSubmatch(href)
	if d.nodes[id].tag != tagLink || parts == nil {
		return false
	}
	if isPhone(parts[1]) {
		// "020 7946 0000" is shown for +442079460000.
		digits := strings.TrimLeft(notDialled().ReplaceAllString(text, ""), "+0")
		return digits != "" && phoneNumber().MatchString(strings.TrimPrefix(text, parts[1])) && strings.HasSuffix(notDialled().ReplaceAllString(parts[2], ""), digits)
	}
	bare := func(address string) string {
		return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(address), strings.ToLower(parts[1])), "www."), "/")
	}
	return bare(text) == bare(href) || bare(text) == bare(parts[2])
}

func isPhone(scheme string) bool {
	return strings.EqualFold(scheme, "tel:") || strings.EqualFold(scheme, "sms:")
}

// addressFor returns where a link that showed its address leads once it reads as text, or "" if text is no address.
func (d *Document) addressFor(id int, text string) string {
	parts, old := addressParts().FindStringSubmatch(d.Attribute(id, "href")), plaintext.OneLine(d.ElementText(id))
	scheme, unshown := parts[1], ""
	switch {
	case addressParts().MatchString(text) && !strings.Contains(text, " "):
		return text
	case isPhone(scheme) && phoneNumber().MatchString(text):
		dialled := notDialled().ReplaceAllString(text, "")
		if strings.HasPrefix(dialled, "+") {
			return scheme + dialled
		}
		shown := strings.TrimLeft(notDialled().ReplaceAllString(old, ""), "0")
		country := strings.TrimSuffix(notDialled().ReplaceAllString(parts[2], ""), shown)
		if strings.Trim(country, "0") != "" {
			dialled = country + strings.TrimLeft(dialled, "0")
		}
		return scheme + dialled
	case mailAddress().MatchString(text):
		if strings.EqualFold(scheme, "mailto:") && !strings.Contains(old, "?") {
			unshown = parts[3] // "?subject=Hello"
		}
		return "mailto:" + text + unshown
	case webAddress().MatchString(text) && strings.HasSuffix(scheme, "//"):
		return scheme + text
	}
	return ""
}

// mendLink fits a link's markers to its new text.
func (w *draft) mendLink(opening, closing *part, text string) {
	id := opening.node
	n, href, target := &w.nodes[id], w.Attribute(id, "href"), ""
	if w.showsAddress(id) {
		target = w.addressFor(id, plaintext.OneLine(text))
		w.targets[id] = target
	}
	switch {
	case target == "" && opening.source == "<":
		opening.source, closing.source = "[", "]("+destination(href)+")"
	case target == "" && (closing.source == "]" || closing.source == "][]"):
		closing.source = "][" + n.content.of(w.Document.source) + "]" // Its text was its label.
	case target == "" || opening.source == "<":
	case n.written:
		opening.source = hrefAttribute().ReplaceAllStringFunc(opening.source, func(attribute string) string {
			return attribute[:1] + `href="` + escaper.Replace(target) + `"`
		})
	case strings.HasPrefix(closing.source, "](") && strings.Contains(closing.source, href):
		closing.source = strings.Replace(closing.source, href, destination(target), 1)
	default: // Other links may share its definition.
		closing.source = "](" + destination(target)
		if title := w.Attribute(id, "title"); title != "" {
			closing.source += ` "` + escaper.Replace(title) + `"`
		}
		closing.source += ")"
	}
}

var hrefAttribute = lazy.Regexp(`(?i)\shref\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)`)

// destination writes an address for a Markdown link.
var destination = strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`).Replace
