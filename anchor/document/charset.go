package document

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

var (
	charsetParameter = lazy.Regexp(`(?i)charset\s*=\s*["']?([\w:.-]+)`)
	xmlEncoding      = lazy.Regexp(`^<\?xml[^>]*encoding\s*=\s*["']([\w:.-]+)`)
)

// legacyCharset returns the encoding that an HTML or XML file declares, unless that is Unicode.
func (d *Document) legacyCharset() string {
	if d.format == Markdown || strings.HasPrefix(d.source, plaintext.BOM) {
		return ""
	}
	declared := xmlEncoding().FindStringSubmatch(d.source)
	for id := 0; d.format == HTML && declared == nil && id < len(d.nodes); id++ {
		if n := &d.nodes[id]; n.name == "meta" && (d.Attribute(id, "charset") != "" || d.Attribute(id, "http-equiv") != "") {
			declared = charsetParameter().FindStringSubmatch(n.outer.of(d.source))
		}
	}
	if declared == nil || strings.HasPrefix(strings.ToLower(declared[1]), "utf") { // A browser takes a <meta> that says UTF-16 for UTF-8.
		return ""
	}
	return declared[1]
}

func isNonASCII(r rune) bool { return r >= utf8.RuneSelf }

// foreign returns a test for the characters that may not be written as themselves. Those are all but ASCII in a file
// that has no others so far, since an editor would take it for UTF-8.
func (d *Document) foreign() func(rune) bool {
	charset := d.legacyCharset()
	if charset == "" {
		return func(rune) bool { return false }
	}
	declared, err := htmlindex.Get(charset)
	if err != nil || d.format != HTML || !strings.ContainsFunc(d.source, isNonASCII) {
		return isNonASCII
	}
	return func(r rune) bool {
		_, err := declared.NewEncoder().String(string(r))
		return err != nil
	}
}

// escapeForeign writes "→" as "&#8594;" where the file's encoding has no such character.
func (d *Document) escapeForeign(text string) string {
	if !strings.ContainsFunc(text, isNonASCII) {
		return text
	}
	var out strings.Builder
	isForeign := d.foreign()
	for _, r := range text {
		if isForeign(r) {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// checkCharset refuses edits that the file's encoding cannot hold.
func (d *Document) checkCharset(edits []Edit) error {
	isForeign := d.foreign()
	for _, e := range edits {
		if i := strings.IndexFunc(e.Text, isForeign); i >= 0 {
			r, _ := utf8.DecodeRuneInString(e.Text[i:])
			return fmt.Errorf("the file declares the encoding %s, so write %c as &#%d;", d.legacyCharset(), r, r)
		}
	}
	return nil
}
