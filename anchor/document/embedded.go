package document

import (
	"fmt"

	"github.com/sidenote-lsp/sidenote/anchor/internal/literal"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// dataAt returns the stretch of another language that r lies in: front matter, a diagram, or an XML file.
func (d *Document) dataAt(r Range) (Range, *literal.Language) {
	if d.format == Plain {
		if all := d.withoutBOM(Range{0, len(d.source)}); startsXML().MatchString(d.source[all.Start:]) {
			return all, literal.XML
		}
		return Range{}, nil
	}
	id := d.within(r, func(n *node) bool { return n.name == "pre" && !n.written })
	switch language := d.Attribute(id, "language"); {
	case id < 0 || !d.nodes[id].content.holds(r):
	case language == "mermaid":
		return d.nodes[id].content.toRange(), literal.Mermaid
	case d.nodes[id].tag == tagFrontSource && language == "toml":
		return d.nodes[id].content.toRange(), literal.TOML
	case d.nodes[id].tag == tagFrontSource:
		return d.nodes[id].content.toRange(), literal.YAML
	}
	return Range{}, nil
}

var startsXML = lazy.Regexp(`^\s*(?:<!--(?s:.*?)-->\s*)*<(?:\?xml|svg|!DOCTYPE svg)[\s>]`)

// applyIn returns what edits, which lie in a range, make of it.
func (d *Document) applyIn(r Range, edits []Edit) string {
	result := Apply(d.source, edits)
	return result[r.Start : len(result)-(len(d.source)-r.End)]
}

// fitted quotes or escapes the new text of edits for r, where it stands in another language.
func (d *Document) fitted(r Range, edits []Edit) ([]Edit, error) {
	edited, _ := extent(r, edits)
	if data, language := d.dataAt(edited); language != nil && checkSize(data, language) == nil {
		source := language.Fit(d.source[data.Start:data.End], d.applyIn(data, edits), edited.Start-data.Start, edited.End-data.Start)
		edits = d.minimal(data, source)
		for i := range edits {
			edits[i].Text = d.escapeForeign(edits[i].Text)
		}
	}
	if size := len(Apply(d.source, edits)); size > MaxSize {
		return nil, fmt.Errorf("the result could not be read: %w", ErrTooLarge)
	}
	if err := d.checkData(edits); err != nil {
		return nil, err
	}
	return edits, nil
}

// checkData refuses edits that make valid data invalid, or that the file's encoding cannot hold.
func (d *Document) checkData(edits []Edit) error {
	if len(edits) == 0 {
		return nil
	}
	edited, _ := extent(edits[0].Range, edits)
	if data, language := d.dataAt(edited); language != nil {
		if err := checkSize(data, language); err != nil {
			return err
		}
		if err := language.Check(d.source[data.Start:data.End], d.applyIn(data, edits)); err != nil {
			return err
		}
	}
	return d.checkCharset(edits)
}

// maxFrontMatter bounds the front matter that can be edited. Checking YAML for repeated keys takes quadratic time.
const maxFrontMatter = 256 << 10

func checkSize(data Range, language *literal.Language) error {
	if (language == literal.YAML || language == literal.TOML) && data.End-data.Start > maxFrontMatter {
		return fmt.Errorf("the front matter is over the limit of %d KB, so an edit to it cannot be checked", maxFrontMatter>>10)
	}
	return nil
}
