package preview

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const byteOrderMark = "\ufeff"

// headElements are those that do not end the head, and textElements the ones among them that hold text.
var (
	textElements = []atom.Atom{atom.Title, atom.Style, atom.Script, atom.Noscript}
	headElements = append([]atom.Atom{atom.Meta, atom.Link, atom.Base}, textElements...)
)

// injectScript copies an HTML document, adding a module script as early in its head as it can stand: after the doctype,
// and before a <base> that would change its address. A <meta> policy in the head would block the script, so it is
// dropped. Every other byte is kept, and what has been read is written at once, so a streamed page still streams.
func injectScript(w io.Writer, r io.Reader, src string) error {
	return injectTag(w, r, `<script type="module" src="`+html.EscapeString(src)+`"></script>`, nil)
}

// injectTag is injectScript for any tag. With admit, a <meta> policy stays, as that function changes it.
func injectTag(w io.Writer, r io.Reader, tag string, admit func(policy string) string) error {
	z := html.NewTokenizer(r)
	for inHead, inText := true, false; inHead; {
		z.Next()
		raw := string(z.Raw())
		token := z.Token()
		leads, opens := isPreamble(token, raw), isStartTag(token)
		switch {
		case token.Type == html.ErrorToken:
			inHead = false
		case token.Type == html.TextToken:
			inHead = leads || inText
		case opens:
			inHead = leads || slices.Contains(headElements, token.DataAtom)
		}
		inText = opens && slices.Contains(textElements, token.DataAtom)

		if opens && isPolicy(token) {
			raw = admitted(token, admit)
		}
		if tag != "" && !leads {
			rest := strings.TrimPrefix(raw, byteOrderMark) // It counts only at the very start.
			raw, tag = raw[:len(raw)-len(rest)]+tag+rest, ""
		}
		if _, err := io.WriteString(w, raw); err != nil {
			return err
		}
	}
	if err := z.Err(); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	_, err := io.Copy(w, io.MultiReader(bytes.NewReader(z.Buffered()), r))
	return err
}

func admitted(meta html.Token, admit func(string) string) string {
	if admit == nil {
		return ""
	}
	for i, a := range meta.Attr {
		if a.Key == "content" {
			meta.Attr[i].Val = admit(a.Val)
		}
	}
	return meta.String()
}

func isStartTag(token html.Token) bool {
	return token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken
}

// isPreamble reports whether a token may come before the script.
func isPreamble(token html.Token, raw string) bool {
	switch token.Type {
	case html.TextToken:
		return strings.Trim(strings.TrimPrefix(raw, byteOrderMark), " \t\r\n\f") == ""
	case html.DoctypeToken, html.CommentToken: // Unless it is never closed, and would swallow the script.
		return strings.HasSuffix(raw, "-->") || strings.HasSuffix(raw, ">") && !strings.HasPrefix(raw, "<!--")
	}
	return isStartTag(token) && (token.DataAtom == atom.Html || token.DataAtom == atom.Head)
}

func isPolicy(token html.Token) bool {
	for _, a := range token.Attr {
		if token.DataAtom == atom.Meta && a.Key == "http-equiv" && strings.EqualFold(strings.TrimSpace(a.Val), "content-security-policy") {
			return true
		}
	}
	return false
}
