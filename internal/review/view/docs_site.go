package view

import (
	"errors"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/queue"
)

// KindDocument is the kind of address that a comment on a docs site has in its Markdown.
const KindDocument = "document"

// isOnSite reports whether a thread was made on a docs site. Its edit is made as one in the document itself would be.
func (t Thread) isOnSite() bool { return t.OnApp() && t.Page.AddressKind == KindDocument }

// typewriter undoes what a site generator does to a document's punctuation.
var typewriter = [][2]string{{"‘", "'"}, {"’", "'"}, {"“", `"`}, {"”", `"`}, {"…", "..."}, {"—", "---"}, {"—", "--"}, {"–", "--"}}

// asWritten returns the text that a site showed, and the wording for it, with the punctuation that the document has. A
// heading also loses the sign of its link.
func (t Thread) asWritten() (before, after string) {
	before, after = t.Before, t.After
	for _, pair := range typewriter {
		if !strings.Contains(t.Anchor.Quote, pair[0]) && (len(pair[1]) == 1 || strings.Contains(t.Anchor.Quote, pair[1])) {
			before, after = strings.ReplaceAll(before, pair[0], pair[1]), strings.ReplaceAll(after, pair[0], pair[1])
		}
	}
	for _, sign := range []string{"¶", "#", "\u200b"} {
		if strings.HasSuffix(before, sign) && !strings.HasSuffix(t.Anchor.Quote, sign) {
			before, after = strings.TrimSuffix(before, sign), strings.Replace(after, sign, "", 1)
		}
	}
	return strings.TrimSpace(before), strings.TrimSpace(after)
}

// checkOnSite says why a suggestion on a docs site cannot be made in its document.
func checkOnSite(doc *document.Document, t Thread) error {
	before, _ := t.asWritten()
	block, _ := doc.BlockAt(t.Place.Range)
	text := doc.Text(t.Place.Range)
	switch {
	case t.Page.Untraced || t.Type == queue.Text && !sameWords(before, text):
		return errors.New("the site shows this text otherwise than its document has it")
	case t.Type == queue.Text && block.Kind == "code" && before != text:
		return errors.New("the site does not keep this code's white space; suggest a change within one line")
	}
	return nil
}
