package literal

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// XML is a file such as an SVG.
var XML = &Language{name: "XML", fields: xmlFields, parse: parseXML}

func parseXML(source string) error {
	decoder := xml.NewDecoder(strings.NewReader(source))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	decoder.Entity = map[string]string{}
	for _, declared := range xmlEntity().FindAllStringSubmatch(source, -1) {
		decoder.Entity[declared[1]] = ""
	}
	for {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

var (
	xmlEntity = lazy.Regexp(`<!ENTITY\s+(\S+)`)
	xmlPiece  = lazy.Regexp(`(?s:<!--.*?-->|<!\[CDATA\[.*?\]\]>)|<(?:[^>"']|"[^"]*"|'[^']*')*>|[^<\s](?:[^<\r\n]*[^<\s])?`)
	xmlValue  = lazy.Regexp(`"[^"]*"|'[^']*'`)
	ampersand = lazy.Regexp(`&(?:#?\w+;)?`)
)

func escapeAmpersands(text string) string {
	return ampersand().ReplaceAllStringFunc(text, func(match string) string {
		if match == "&" {
			return "&amp;"
		}
		return match
	})
}

func xmlFields(source string) (fields []field) {
	for _, at := range xmlPiece().FindAllStringIndex(source, -1) {
		switch piece := source[at[0]:at[1]]; {
		case piece[0] != '<':
			fields = append(fields, field{start: at[0], end: at[1], spell: func(text string, _ bool) string {
				if text = escapeAmpersands(text); parseXML("<a>"+text+"</a>") != nil {
					return strings.ReplaceAll(text, "<", "&lt;")
				}
				return text
			}})
		case piece[1] != '!' && piece[1] != '?':
			for _, value := range xmlValue().FindAllStringIndex(piece, -1) {
				quote := piece[value[0] : value[0]+1]
				escape := strings.NewReplacer("<", "&lt;", quote, map[string]string{`"`: "&quot;", "'": "&apos;"}[quote])
				fields = append(fields, field{start: at[0] + value[0] + 1, end: at[0] + value[1] - 1, quote: 1, spell: func(text string, _ bool) string {
					return quote + escape.Replace(escapeAmpersands(text)) + quote
				}})
			}
		}
	}
	return fields
}
