package document

import (
	"cmp"
	"encoding/base64"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/anchor/internal/ipynb"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// How much of one output is shown. A training log or a table of every row would otherwise be most of the page.
const (
	maxOutputText   = 32 << 10
	maxOutputMarkup = 256 << 10
)

// An output is the form of a bundle that is shown, ready to be added.
type output struct {
	start int
	write func()
}

// pictureTypes are in the order of preference.
var pictureTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"}

func (r *notebookReader) outputs(bundles []ipynb.Bundle) (all []output) {
	for _, forms := range bundles {
		if address, key := r.picture(forms); address != "" {
			all = append(all, output{key.Start, func() { r.writePicture(address, key, forms["text/plain"]) }})
		} else if o, ok := r.markup(forms); ok {
			all = append(all, o)
		} else {
			all = append(all, r.plain(forms))
		}
	}
	return all
}

// picture returns a bundle's picture as a data address, or "", and the place of its media type.
func (r *notebookReader) picture(forms ipynb.Bundle) (string, ipynb.Span) {
	for _, kind := range pictureTypes {
		if form, ok := forms[kind]; ok {
			data := form.Text(r.source, "").Value
			if kind == "image/svg+xml" && strings.Contains(data, "<") {
				data = base64.StdEncoding.EncodeToString([]byte(data))
			}
			return "data:" + kind + ";base64," + plaintext.WithoutSpace(data), form.Key
		}
	}
	return "", ipynb.Span{}
}

// writePicture gives a picture the range of its media type, which stays while its data changes.
func (r *notebookReader) writePicture(address string, key ipynb.Span, caption ipynb.Form) {
	id := r.push(tagOutput, key.Start)
	r.push(tagImage, key.Start)
	r.attribute("src", address)
	alt, _, _ := strings.Cut(caption.Text(r.source, "").Value, "\n")
	r.attribute("alt", cmp.Or(alt, "Output"))
	r.close(id, key.End)
	copy(r.legible[key.Start:], r.source[key.Start:key.End]+"\n")
}

// markup reads HTML, Markdown or a formula, through the same sanitiser as any Markdown. It reports false if that
// leaves nothing to see, as of a chart that a script draws.
func (r *notebookReader) markup(forms ipynb.Bundle) (output, bool) {
	for _, kind := range []string{"text/html", "text/markdown", "text/latex"} {
		form, ok := forms[kind]
		if !ok || form.Size() > maxOutputMarkup {
			continue
		}
		text := form.Text(r.source, "")
		shown, err := r.parse(Markdown, text, kind == "text/html")
		if err != nil || !shown.showsAnything() {
			continue
		}
		return output{text.Start(0), func() {
			id := r.push(tagOutput, text.Start(0))
			r.keep(text, 0, len(text.Value))
			graft{r, shown, text, nil, true}.all()
			r.close(id, r.at)
		}}, true
	}
	return output{}, false
}

func (d *Document) showsAnything() bool {
	return slices.ContainsFunc(d.nodes, func(n node) bool { return n.tag == tagImage }) ||
		slices.ContainsFunc(d.runs, func(r run) bool {
			return (r.node < 0 || d.nodes[r.node].tag != tagUnpublished) && !isBlank(r.text.of(d.text))
		})
}

// plain reads an output as a terminal would leave it.
func (r *notebookReader) plain(forms ipynb.Bundle) output {
	for _, kind := range []string{"error", "reason", "stream", "text/plain"} {
		t, between := tagOutputText, ""
		if kind == "error" || kind == "reason" {
			t, between = tagOutputFail, "\n"
		}
		text := forms[kind].Text(r.source, between)
		if isBlank(text.Value) {
			continue
		}
		return output{text.Start(0), func() {
			id, size := r.push(t, text.Start(0)), 0
			for visible := range onTerminal(text.Value) {
				end := min(visible.End, visible.Start+maxOutputText-size)
				end = visible.Start + len(strings.ToValidUTF8(text.Value[visible.Start:end], ""))
				r.keep(text, visible.Start, end)
				r.addText(text, visible.Start, text.Value[visible.Start:end], run{})
				if size += end - visible.Start; end < visible.End {
					r.out = append(r.out, "\n… The rest of this output is not shown."...)
					break
				}
			}
			r.close(id, r.at)
		}}
	}
	return output{}
}

// onTerminal yields the parts of a text without its colour codes, and of a line that a progress bar has drawn many
// times only the last.
func onTerminal(text string) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		at := 0
		for line := range strings.Lines(text) {
			end := at + len(line)
			at += strings.LastIndexByte(strings.TrimRight(line, "\r\n"), '\r') + 1
			for at < end {
				stop := end
				if i := strings.IndexAny(text[at:end], "\x00\x1b\r\b"); i >= 0 {
					stop = at + i
				}
				if !yield(Range{at, stop}) {
					return
				}
				at = stop + controlLength(text[stop:end])
			}
		}
	}
}

// controlLength returns the length of the control character that starts a text, or of the whole of a code such as "\x1b[31m".
func controlLength(text string) int {
	code, isCode := strings.CutPrefix(text, "\x1b[")
	if !isCode {
		return min(len(text), 1)
	}
	rest := strings.TrimLeft(code, "0123456789;?")
	if rest != "" && rest[0] < utf8.RuneSelf {
		rest = rest[1:] // its final letter
	}
	return len(text) - len(rest)
}
