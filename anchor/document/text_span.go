package document

// TextSpan returns where an element's text lies in the rendered text of the whole document, in bytes.
func (d *Document) TextSpan(id int) Range {
	if id < 0 || id >= len(d.nodes) {
		return Range{}
	}
	return d.nodes[id].text.toRange()
}
