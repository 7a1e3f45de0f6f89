package document

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// bareLinkParser links addresses in running text, as GitHub does. goldmark's
// own is asked at every space, which doubles the cost of a parse. This one waits
// for the ":", "." or "@" and takes the start of the address back from the text before.
type bareLinkParser struct {
	takesBackslash bool // as MDX does, so that "\<" after an address is no escape
}

func (bareLinkParser) Trigger() []byte { return []byte(":.@") }

// maxMailbox is the longest part before "@" that mail allows.
const maxMailbox = 64

func (p bareLinkParser) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	line, segment := reader.PeekLine()
	if len(line) < 2 || util.IsSpace(line[1]) || pc.IsInLinkLabel() {
		return nil
	}
	source, at := reader.Source(), segment.Start
	last, ok := parent.LastChild().(*ast.Text)
	if !ok || last.Value.Index().Stop != at {
		return nil
	}
	start, floor := at, max(last.Value.Index().Start, at-maxMailbox)
	for start > floor && (isAlphanumeric(source[start-1]) || line[0] == '@' && bytes.IndexByte([]byte(".-_+"), source[start-1]) >= 0) {
		start--
	}
	if start == at || start > 0 && !util.IsSpace(source[start-1]) && bytes.IndexByte([]byte("*_~(>|"), source[start-1]) < 0 && source[start-1] < 0x80 {
		return nil
	}
	length, scheme := 0, ""
	switch head := string(source[start:at]); {
	case line[0] == '@':
		length, scheme = mailLength(line), "mailto:"
	case line[0] == '.' && head == "www":
		length, scheme = p.addressLength(line, len(".")), "http://"
	case bytes.HasPrefix(line, []byte("://")) && (head == "http" || head == "https" || head == "ftp"):
		length = p.addressLength(line, len("://"))
	}
	if length == 0 {
		return nil
	}
	budgetOf(pc).count(2, at)
	if start == last.Value.Index().Start {
		parent.RemoveChild(last)
	} else {
		last.Value = last.Value.WithStop(start)
	}
	reader.Advance(length)
	label := text.NewSingleLineValueFromIndex(text.NewIndex(start, at+length), text.IdentityDecoder)
	destination := label
	if scheme != "" {
		destination = text.NewSingleLineValueFromString(scheme+label.Str(source), text.IdentityDecoder)
	}
	link := ast.NewAutoLink(destination, label, ast.WithAutoLinkText(label))
	link.SetPos(start)
	return link
}

// mailLength returns how much of line, which starts at "@", is an address, or 0.
func mailLength(line []byte) int {
	const maxDomain = 253
	end := 1
	for end < min(len(line), maxDomain) && (isAlphanumeric(line[end]) || bytes.IndexByte([]byte(".-_"), line[end]) >= 0) {
		end++
	}
	domain := bytes.TrimRight(line[1:end], ".")
	if bytes.IndexByte(domain, '.') <= 0 || !isAlphanumeric(domain[len(domain)-1]) {
		return 0
	}
	return 1 + len(domain)
}

// addressLength returns how much of line is a web address whose host starts at
// host, or 0. Punctuation at its end belongs to the sentence.
func (p bareLinkParser) addressLength(line []byte, host int) int {
	if host >= len(line) || !isAlphanumeric(line[host]) {
		return 0
	}
	stops := "\\ \t\n<，。；、）」"
	if p.takesBackslash {
		stops = stops[1:]
	}
	end := bytes.IndexAny(line, stops)
	if end < 0 {
		end = len(line)
	}
	unopened := bytes.Count(line[:end], []byte(")")) - bytes.Count(line[:end], []byte("("))
	for {
		switch c := line[end-1]; {
		case bytes.IndexByte([]byte(`?!.,:*_~'"`), c) >= 0:
			end--
		case c == ')' && unopened > 0:
			end, unopened = end-1, unopened-1
		case c == ';':
			name := end - 1
			for name > host && isAlphanumeric(line[name-1]) {
				name--
			}
			if end--; line[name-1] == '&' { // an entity
				end = name - 1
			}
		default:
			return end
		}
	}
}
