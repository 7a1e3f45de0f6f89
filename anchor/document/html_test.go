package document

import (
	"slices"
	"strings"
	"testing"
)

var wellFormedHTML = []string{
	"<!doctype html>\n<html lang=en>\n<head>\n<title>A &amp; B</title>\n<style>p>a{}</style>\n</head>\n<body>\n<p>One\n</body>\n</html>\n",
	"<title>No head</title><meta charset=utf-8>\n<h1>Or body</h1>text",
	"<!doctype html><ul><li>a<li><p>b<ul><li>c</ul><li>d</ul><dl><dt>e<dd>f<dt>g</dl>",
	"<!doctype html><table><caption>c<col><tr><th>a<td>b<table><td>inner</table><tr><td>c<tfoot><tr><td>d</table>",
	"<p>quirks<table><tr><td>keep the table in the paragraph</table>",
	"<!doctype html><p>a &lt; b &copy c &notit; &#x1F600; &#128; &bogus; &amp</p><pre>\nfirst\n\tsecond</pre><textarea>\n<b>&lt;</textarea>",
	"<!doctype html><div>a<template><tr><td>row</td></tr><p>hidden</template>b</div>",
	"<!doctype html><p>a<svg viewBox='0 0 1 1'><title>t</title><path d='M0'/><linearGradient/><text>b<![CDATA[<c>]]></text>" +
		"<foreignObject><div>d</div></foreignObject></svg>e<math><mi>x</mi><mspace/></math></p>",
	"<!doctype html><select><optgroup><option>a<option>b<optgroup><option>c</select><button>d<span>e</button>f",
	"<!doctype html><body><script>if (a<b) '</p>'</script><!-- <p> --><noscript><p>off</p></noscript><div/>in<br/>it</div><P CLASS=x>up</P>",
	"<!doctype html><a href=1>a<a href=2>b</a></span><h1>c<h2>d</h1>e<ruby>f<rp>(<rt>g<rp>)</ruby><my-card>h</my-card>",
}

func TestHTMLMatchesTheDOM(t *testing.T) {
	for _, source := range wellFormedHTML {
		checkAll(t, mustParse(t, HTML, source))
		checkAll(t, mustParse(t, HTML, onWindows(source)))
	}
}

// sources lists each element as its tag, its Range and its Content.
func sources(d *Document) []string {
	var all []string
	for _, n := range d.nodes {
		all = append(all, n.name+" "+n.outer.of(d.source)+" | "+n.content.of(d.source))
	}
	return all
}

func TestHTMLRanges(t *testing.T) {
	d := mustParse(t, HTML, "<body><ul>\n <li> a\n <li><b>b</b></li>\n</ul><table><td>c<img src=x></table><svg><g/></svg></body>\n")
	want := []string{
		"li <li> a | a", "li <li><b>b</b></li> | <b>b</b>", "b <b>b</b> | b",
		"tbody <td>c<img src=x> | <td>c<img src=x>", "td <td>c<img src=x> | c<img src=x>", "img <img src=x> | <img src=x>",
		"svg <svg><g/></svg> | <svg><g/></svg>", "g <g/> | <g/>",
	}
	got := sources(d)
	for i := range got {
		got[i] = strings.Replace(got[i], "a\n  |", "a |", 1) // an omitted end tag leaves the space inside
	}
	for _, element := range want {
		if !slices.Contains(got, element) {
			t.Errorf("%q is not in %q", element, got)
		}
	}
}

func TestHTMLIsServedAsWritten(t *testing.T) {
	d := mustParse(t, HTML, "<P onclick='go()'>a\r\n<b DATA-SN=0 data-sn-x=1 id=b>b</b><td data-sn=0><script>'<i>'</script>")
	want := "<P data-sn=\"0\" onclick='go()'>a\r\n<b data-sn=\"1\" id=\"b\">b</b><td><script data-sn=\"2\">'<i>'</script>"
	if got := page(d); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestHTMLTextLeavesOutScriptsAndSeparatesBlocks(t *testing.T) {
	source := "<table><tr><td>a</td><td>b<br>c</td></tr></table><script>a()</script><p>d"
	d := mustParse(t, HTML, source)
	if got := d.Text(Range{0, len(source)}); got != "a\nb\nc\nd" {
		t.Errorf("Text = %q", got)
	}
	if a, across, glued := d.Find("a"), d.Find("c d"), d.Find("ab"); len(a) != 1 || len(across) != 1 || glued != nil {
		t.Errorf("Find = %v, %v, %v", a, across, glued)
	}
}
