package preview

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// injectScript copies an HTML document, adding a module script as early in its head as it can stand: after the doctype,
// and before a <base> that would change its address. A <meta> policy in the head would block the script, so it is
// dropped. Every other byte is kept, and what has been read is written at once, so a streamed page still streams.
func injectScript(w io.Writer, r io.Reader, src string) error {
	tag := `<script type="module" src="` + html.EscapeString(src) + `"></script>`
	z := html.NewTokenizer(r)
	for inHead, inText := true, false; inHead; {
		kind := z.Next()
		raw := bytes.Clone(z.Raw()) // Reading the token changes these bytes.
		token := z.Token()
		opens := kind == html.StartTagToken || kind == html.SelfClosingTagToken
		blank := kind == html.TextToken && strings.Trim(string(raw), "\ufeff \t\r\n\f") == ""
		leading := blank || kind == html.DoctypeToken || kind == html.CommentToken && bytes.HasSuffix(raw, []byte(">")) && z.Err() == nil ||
			opens && (token.DataAtom == atom.Html || token.DataAtom == atom.Head)

		switch {
		case kind == html.ErrorToken:
			inHead = false
		case opens && !leading:
			inHead = belongsInHead(token.DataAtom)
		case kind == html.TextToken:
			inHead = blank || inText
		}
		inText = opens && token.DataAtom != atom.Meta && token.DataAtom != atom.Link && token.DataAtom != atom.Base && !leading

		if opens && isPolicy(token) {
			raw = nil
		}
		if tag != "" && !leading {
			// A byte order mark counts only at the very start.
			rest := bytes.TrimPrefix(raw, []byte("\ufeff"))
			raw, tag = []byte(string(raw[:len(raw)-len(rest)])+tag+string(rest)), ""
		}
		if _, err := w.Write(raw); err != nil {
			return err
		}
	}
	if err := z.Err(); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	_, err := io.Copy(w, io.MultiReader(bytes.NewReader(z.Buffered()), r))
	return err
}

func belongsInHead(name atom.Atom) bool {
	switch name {
	case atom.Meta, atom.Link, atom.Base, atom.Title, atom.Style, atom.Script, atom.Noscript:
		return true
	}
	return false
}

func isPolicy(token html.Token) bool {
	for _, a := range token.Attr {
		if token.DataAtom == atom.Meta && a.Key == "http-equiv" && strings.EqualFold(strings.TrimSpace(a.Val), "content-security-policy") {
			return true
		}
	}
	return false
}
