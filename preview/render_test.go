package preview

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

func TestPatchesRebuildTheDocumentAndRenderOnlyWhatIsNew(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chunksOf := func(label string) []document.Chunk {
			blocks := rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "c", "d", "***"})).Draw(t, label)
			return must(document.Parse(document.Markdown, strings.Join(blocks, "\n\n"))).Chunks()
		}
		keysOf := func(chunks []document.Chunk) (keys []string) {
			for _, c := range chunks {
				keys = append(keys, c.Key)
			}
			return keys
		}
		have, want := keysOf(chunksOf("before")), chunksOf("after")
		for more := true; more; {
			p := nextPatch(have, nil, want, 2, document.Chunk.HTML)
			spare := slices.Clone(have[p.Start : p.Start+p.Remove])
			var keys []string
			for _, c := range p.Chunks {
				i := slices.Index(spare, c.Key)
				if (i >= 0) != (c.HTML == nil) {
					t.Fatalf("%+v, when the page can spare %v", c, spare)
				}
				if keys = append(keys, c.Key); i >= 0 {
					spare = slices.Delete(spare, i, i+1)
				}
			}
			have, more = slices.Replace(have, p.Start, p.Start+p.Remove, keys...), p.More
		}
		if !slices.Equal(have, keysOf(want)) {
			t.Fatalf("got %v, want %v", have, keysOf(want))
		}
	})
}

func TestImagesPointIntoTheWorkspace(t *testing.T) {
	f := start(t, Options{}, map[string]string{"my docs/a.md": ""})
	render := f.renderer("my docs/a.md")
	for source, want := range map[string]string{
		"![](b.png)":                       `src="files/K/my%20docs/b.png"`,
		"![](<../é 1.png?raw=true>)":       `src="files/K/%C3%A9%201.png"`,
		"![](/b.svg#icon)":                 `src="files/K/b.svg#icon"`,
		"![](../../../api/send)":           `src="files/K/api/send"`,
		`<img srcset="b.png 1x,c.png 2x">`: `srcset="files/K/my%20docs/b.png 1x, files/K/my%20docs/c.png 2x"`,
		"`<img src=\"b.png\">`":            `img src=&quot;b.png&quot;`,
	} {
		if got := render(must(document.Parse(document.Markdown, source)).Chunks()[0]); !strings.Contains(regexp.MustCompile(`[0-9a-f]{32}`).ReplaceAllString(got, "K"), want) {
			t.Errorf("%s gave %s, want %s", source, got, want)
		}
	}
}

func TestCommentsAreMarkdownWithoutHTML(t *testing.T) {
	for text, want := range map[string]string{
		"use a <div> **here**":      "<p>use a &lt;div&gt; <strong>here</strong></p>",
		"<script>alert(1)</script>": "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"[b](../b.md#c)":            `<p><a href="../b.md#c" rel="noreferrer">b</a></p>`,
		"![a](pasted/../api/send)":  `<p><a href="pasted/../api/send" rel="noreferrer">image: a</a></p>`,
		"[a](b.md#50%) [c](d%20e)":  `<p><a href="b.md#50%25" rel="noreferrer">a</a> <a href="d%20e" rel="noreferrer">c</a></p>`,
		"![a `b`\nc <ftp://d>](e)":  `<p><a href="e" rel="noreferrer">image: a b c ftp://d</a></p>`,
		"[x](javascript:alert(1))":  "<p>x</p>",
		"[x](<JaVa&#83;cript:a>) [y](java&#9;script:a) <vbscript:a> ![z](data:image/png,a)": "<p>x y vbscript:a image: z</p>",
		`[a](b"onclick="c 'd') <e@f.example>`:                                               `<p><a href="b%22onclick=%22c" rel="noreferrer">a</a> <a href="mailto:e@f.example" rel="noreferrer">e@f.example</a></p>`,
		`[a](/?q="><b>&amp;) www.example.com/a`:                                             `<p><a href="/?q=%22%3E%3Cb%3E&amp;" rel="noreferrer">a</a> <a href="http://www.example.com/a" rel="noreferrer noopener" target="_blank">www.example.com/a</a></p>`,
		"![*a* \"&lt;b>](//example.com/c)":                                                  `<p><a href="//example.com/c" rel="noreferrer noopener" target="_blank">image: a &#34;&lt;b&gt;</a></p>`,
		"```a&#32;toast\n<b>&amp;\n```":                                                     "<pre><code>&lt;b&gt;&amp;amp;\n</code></pre>",
		"[1]: not a definition\r\nnext":                                                     "<p>[1]: not a definition<br>\nnext</p>",
		"![dot](https://example.com/a)":                                                     `<p><a href="https://example.com/a" rel="noreferrer noopener" target="_blank">image: dot</a></p>`,
		strings.Repeat(">", 3000) + " <b>":                                                  "<pre>" + strings.Repeat("&gt;", 3000) + " &lt;b&gt;</pre>",
	} {
		if got := strings.TrimSpace(proseHTML(text)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestSpotsCountUTF16(t *testing.T) {
	doc := must(document.Parse(document.Markdown, "😀日本 x\n"))
	x := document.Range{Start: 11, End: 12}
	at := spotOf(doc, x)
	if at.From.Offset16 != 5 || at.To.Offset16 != 6 {
		t.Fatalf("got %+v", at)
	}
	if got, _, err := rangeOf(doc, *at); got != x || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}
