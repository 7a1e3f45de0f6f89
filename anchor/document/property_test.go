package document

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

var rounds = flag.Int("rounds", 3000, "how many random documents each property test tries")

// fragments are pieces of markup. Strung together at random they reach corners that random bytes do not.
var fragments = strings.Split("a¦word¦é日¦ ¦  ¦    ¦\t¦\n¦\n¦\n\n¦\r\n¦\x00¦\f¦\v¦\r¦\u00a0¦*¦**¦_¦~¦~~¦`¦``¦```¦~~~¦[¦]¦![¦](x)¦](<y> \"t\")¦[]¦[r]¦[r]: u¦(¦)¦!¦^¦\\¦\\|¦&amp;¦&#10;¦&¦"+
	"> ¦>¦- ¦1. ¦- [ ] ¦# ¦===¦---¦|¦|-|¦|a|b|\n|-|-|\n¦[^1]¦[^1]: ¦[^2]¦[^2]: ¦$¦$$¦[!NOTE]¦:+1:¦http://a.bc¦<a@b.c>¦<¦<!--¦-->¦"+
	"<div>¦</div>¦<p>¦</p>¦<b>¦</b>¦<a href=x>¦<a>¦</a>¦<br>¦<pre>¦</pre>¦<table>¦</table>¦<tr>¦<td>¦</td>¦<col>¦<caption>¦<li>¦</li>¦<ul>¦</ul>¦<dd>¦"+
	"<h1>¦</h2>¦<details>¦</details>¦<summary>¦<ruby>¦<rt>¦<span\n¦<script>¦</script>¦<svg>¦<title>¦<textarea>¦<template>¦</body>¦<img src=javascript:x onerror=y>¦<i data-sn=9 id=z>", "¦")

func jumble(random *rand.Rand) string {
	var source strings.Builder
	for range 1 + random.IntN(14) {
		source.WriteString(fragments[random.IntN(len(fragments))])
	}
	return source.String()
}

func TestAnyMarkupKeepsItsSourceMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	failures := 0
	for range *rounds {
		source := jumble(random)
		for _, format := range []Format{Markdown, HTML} {
			d, err := Parse(format, source)
			if err == nil {
				err = checkTables(d)
			}
			if err == nil && format == Markdown {
				if err = checkDOM(d); err == nil {
					err = checkSafe(page(d))
				}
			}
			if err != nil {
				t.Errorf("format %d, %q: %v", format, source, err)
				if failures++; failures > 10 {
					return
				}
			}
		}
	}
}

func randomRange(random *rand.Rand, d *Document) Range {
	for {
		start := random.IntN(len(d.source) + 1)
		if r := (Range{start, min(start+random.IntN(40), len(d.source))}); d.Check(r) == nil {
			return r
		}
	}
}

func TestAcceptedEditsChangeOnlyTheirTarget(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	accepted := 0
	for range *rounds {
		d := mustParse(t, Format(random.IntN(2)), jumble(random)+jumble(random))
		r, text := randomRange(random, d), ""
		edits, err := d.Remove(r)
		if random.IntN(3) > 0 {
			text = "x" + strings.ReplaceAll(fragments[random.IntN(len(fragments))], "\r", "") + lastHalf(d.Text(r))
			edits, err = d.Reword(r, text)
		}
		if err == nil {
			accepted++
			if err := checkEdit(d, r, text, edits); err != nil {
				t.Fatalf("format %d, %q, %v to %q: %v", d.format, d.source, r, text, err)
			}
		}
	}
	if accepted < *rounds/4 {
		t.Errorf("only %d of %d edits were accepted", accepted, *rounds)
	}
}

func lastHalf(text string) string {
	runes := []rune(text)
	return string(runes[len(runes)/2:])
}

// A refusal is always safe, so this holds the other side: in ordinary prose
// there is an edit for adding, dropping or changing any word.
func TestOrdinaryRewordingIsNotRefused(t *testing.T) {
	d := mustParse(t, Markdown, "# A *fine* title\n\nPlain **bold words** and `some code` with [a link](x),\nwrapped &amp; ~~struck out~~ here.\n\n"+
		"> - Quoted ***item that*** runs\n>   over lines\n\n| A head | B |\n| - | - |\n| one _two three_ | four \\| five |\n")
	for _, n := range d.nodes {
		r := n.content.toRange()
		words := strings.Fields(d.Text(r))
		if n.kind != "paragraph" && n.kind != "heading" && n.kind != "listItem" && n.kind != "tableCell" {
			continue
		}
		for i, word := range words {
			for _, replacement := range []string{"", "new", word + " more", "more " + word, "*", "a|b", "<i>", "[x]"} {
				text := plaintext.OneLine(strings.Join(words[:i], " ") + " " + replacement + " " + strings.Join(words[i+1:], " "))
				edits, err := d.Reword(r, text)
				if err == nil {
					err = checkEdit(d, r, text, edits)
				}
				if err != nil {
					t.Errorf("%q to %q: %v", d.Text(r), text, err)
				}
			}
		}
	}
}
