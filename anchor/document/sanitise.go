package document

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/util"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// Markdown is sanitised by construction: the page is written from the tables,
// which hold only allowed tags, and an attribute is written only if this file
// has a rule for it.

// idPrefix keeps a document's ids and names apart from the page's own.
const idPrefix = "user-content-"

// plainAttributes are harmless whatever their value.
var plainAttributes = strings.Fields(`abbr align alt border cellpadding cellspacing checked colspan datetime dir
	height lang media open reversed rowspan scope span start title valign value width`)

func (d *Document) writeSafeAttributes(out *strings.Builder, id int) {
	n := &d.nodes[id]
	if n.class != "" {
		writeAttribute(out, "class", n.class)
	}
	if n.has(heading) && d.Attribute(id, "id") == "" {
		if name := d.headingID(id); name != "" {
			writeAttribute(out, "id", idPrefix+name)
		}
	}
	if n.tag == tagUnpublished {
		writeAttribute(out, "title", "Other renderers hide this, or take it for markup")
	}
	if n.name == "input" {
		out.WriteString(` type="checkbox" disabled="" aria-label="Task"`)
	}
	for _, a := range d.attributesOf(id) {
		if safe, ok := sanitise(n, a); ok {
			writeAttribute(out, safe.name, safe.value)
		}
	}
}

func sanitise(n *node, a attribute) (attribute, bool) {
	ok := false
	switch a.name {
	case "id", "name":
		ok = a.value != "" && (a.name == "id" || n.tag == tagLink)
		a.value = idPrefix + strings.TrimPrefix(a.value, idPrefix)
	case "href":
		a.value = escapeAddress(a.value)
		ok = n.tag == tagLink && slices.Contains(linkSchemes, schemeOf(a.value))
	case "src":
		a.value = escapeAddress(a.value)
		ok = n.tag == tagImage && isImageAddress(a.value)
	case "srcset":
		ok = n.tag == tagImage || n.name == "source"
		for candidate := range strings.SplitSeq(a.value, ",") {
			address, _, _ := strings.Cut(strings.TrimSpace(candidate), " ")
			ok = ok && isImageAddress(escapeAddress(address))
		}
	case "style":
		return safeStyle(a.value)
	case "language":
		return attribute{"class", "language-" + a.value}, n.tag == tagCode && !n.written && !strings.ContainsAny(a.value, blanks)
	case "aria-label":
		ok = !n.written
	case "type":
		ok = n.name == "ol" || n.name == "ul" || n.name == "source"
	default:
		ok = slices.Contains(plainAttributes, a.name)
	}
	return a, ok
}

// linkSchemes are those that a link may have; "" is a relative address.
var linkSchemes = []string{"", "http", "https", "mailto", "tel", "ftp", "irc", "ircs", "xmpp"}

// escapeAddress percent-encodes spaces and control characters, which a browser
// would otherwise skip when it looks for the scheme.
func escapeAddress(address string) string {
	// URLEscape also escapes "&" for HTML, which writeAttribute does again.
	return strings.ReplaceAll(string(util.URLEscape([]byte(strings.Trim(address, blanks)))), "&amp;", "&")
}

func schemeOf(address string) string {
	if i := strings.IndexAny(address, ":/?#"); i >= 0 && address[i] == ':' {
		return strings.ToLower(address[:i])
	}
	return ""
}

func isImageAddress(address string) bool {
	scheme := schemeOf(address)
	return scheme == "" || scheme == "http" || scheme == "https" || scheme == "data" && strings.HasPrefix(address[len("data:"):], "image/")
}

// styleProperties let text be coloured, aligned and sized, but never placed:
// with position, margin or transform a document could cover the page's controls.
var styleProperties = strings.Fields(`background-color border-collapse border-radius color float font-style
	font-weight height list-style-type max-height max-width text-align text-decoration vertical-align white-space width`)

// styleValue matches keywords, numbers and colours. It has no room for an escape, a string, a comment or any other
// function, so a value can neither load anything nor end its declaration. The browser drops one that makes no sense.
var styleValue = lazy.Regexp(`^(?:(?:[a-z0-9#%./-]+|(?:rgb|hsl)a?\([a-z0-9%.,/ -]*\))(?: +|$))+$`)

func safeStyle(style string) (attribute, bool) {
	var kept []string
	for declaration := range strings.SplitSeq(strings.ToLower(style), ";") {
		property, value, _ := strings.Cut(strings.Join(strings.Fields(declaration), " "), ":")
		property, value = strings.TrimSpace(property), strings.TrimSpace(strings.TrimSuffix(value, "!important"))
		if slices.Contains(styleProperties, property) && styleValue().MatchString(value) {
			kept = append(kept, property+": "+value)
		}
	}
	return attribute{"style", strings.Join(kept, "; ")}, len(kept) > 0
}
