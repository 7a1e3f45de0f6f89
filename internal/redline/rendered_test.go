package redline

import (
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/fixture"
)

const (
	budget = "The budget is small, and finance has signed it off."
	launch = "Nobody owns the launch until the board has met."
	risks  = "Risks are listed in a register that is read weekly."
)

func TestRendered(t *testing.T) {
	for name, c := range map[string]struct{ before, after, shows, lists string }{
		"a word": {
			"We ship in spring, with luck.\n", "We ship in March, with luck.\n",
			`<p data-diff="edited">We ship in <del>spring</del><ins>March</ins>, with luck.</p>`,
			"edited 1<1: We ship in spring, with luck. => We ship in March, with luck.",
		},
		"wrapping, markers and line ends": {
			"We ship in\nspring.\n\n* one\n* two\n\n__Bold__ 我们\n发布\n", "\ufeffWe ship\r\nin spring.\r\n\r\n- one\r\n\r\n- two\r\n\r\n**Bold** 我们发布\r\n", "<p>We ship\nin spring.</p>", "",
		},
		"a figure is one word": {
			"It isn't 62,000 a day.\n", "It won't 88,000 a day.\n", "<del>isn't 62,000</del><ins>won't 88,000</ins>", "edited 1<1: It isn't 62,000 a day. => It won't 88,000 a day.",
		},
		"a link's target": {
			"See [the guide](old.md) first.\n", "See [the guide](new.md) first.\n",
			`<a href="new.md"><span>the guide</span></a><small>was linked to old.md</small> first.`,
			"markup 1<1: See the guide first. => See the guide first. (was linked to old.md)",
		},
		"a link's definition": {
			"See [it].\n\n[it]: /a\n", "See [it].\n\n[it]: /b\n", "was linked to /a", "markup 1<1: See it. => See it. (was linked to /a)",
		},
		"a word out of a link": {
			"Read [the long guide](a.md) now.\n", "Read [the guide](a.md) now.\n", `<a href="a.md">the <del>long </del>guide</a>`,
			"edited 1<1: Read the long guide now. => Read the guide now.",
		},
		"a heading's level": {
			"## Risks\n", "### Risks\n", `<h3 data-diff="markup">Risks<small>was a level 2 heading</small></h3>`,
			"markup 1<1: Risks => Risks (was a level 2 heading)",
		},
		"a picture": {
			"![Chart](a.png)\n", "![Chart](b.png)\n", `<del><img src="a.png" alt="Chart"></del><ins><img src="b.png" alt="Chart"></ins>`,
			"markup 1<1:  =>  (was the picture a.png, with the alt “Chart”)",
		},
		"a task":  {"- [ ] Ship it\n", "- [x] Ship it\n", "was not ticked", "markup 1<1: Ship it => Ship it (was not ticked)"},
		"a quote": {budget + "\n", "> " + budget + "\n", "was a paragraph", "markup 1<1: " + budget + " => " + budget + " (was a paragraph)"},
		"items": {
			"- apples\n- ripe pears\n  - small\n- plums\n", "- ripe green pears\n  - small\n- plums\n- figs\n",
			`<li data-diff="removed"><del>apples</del></li><li><span data-diff="edited">ripe <ins>green </ins>pears</span>`,
			"removed 1<1: apples => \nedited 1<2: ripe pears => ripe green pears\nadded 4<4:  => figs",
		},
		"a cell and a row": {
			"| Item | Cost |\n|--|--|\n| Tea | 3 |\n| Jam | 4 |\n| Oil | 9 |\n", "| Item | Cost |\n|---|---|\n| Tea  | 5 |\n| Oil | 9 |\n",
			`<td>Tea</td><td data-diff="edited"><del>3</del><ins>5</ins></td></tr><tr data-diff="removed">`,
			"edited 3<3: 3 => 5\nremoved 4<4: Jam | 4 => ",
		},
		"a column goes, and a row comes": {
			"| Item | Who | Cost |\n|-|-|-|\n| Tea | Ada | 3 |\n", "| Item | Cost |\n|-|-|\n| Tea | 3 |\n| Jam | 4 |\n",
			`<tr data-diff="added"><td><ins>Jam</ins></td><td></td><td><ins>4</ins></td></tr>`,
			"removed 1<1: Who => \nremoved 3<3: Ada => \nadded 4<3:  => Jam | 4",
		},
		"code": {
			"```go\nx := f(1)\n\tgo run()\n```\n", "```go\nx := f(2)\n\t\tgo run()\nstop()\n```\n",
			"x := f(<del>1</del><ins>2</ins>)\n<del>\t</del><ins>\t\t</ins>go run()\n<ins>stop()\n</ins>",
			"edited 1<1: x := f(1)\n\tgo run() => x := f(2)\n\t\tgo run()\nstop()",
		},
		"a diagram": {
			"```mermaid\ngraph LR; A-->B\n```\n", "```mermaid\ngraph LR; A-->C\n```\n",
			`<pre data-diff="removed"><small>before</small><code class="language-mermaid">graph LR; A--&gt;B`,
			"edited 1<1: graph LR; A-->B => graph LR; A-->C",
		},
		"a move with an edit": {
			budget + "\n\n" + launch + "\n\n" + risks + "\n", launch + "\n\n" + risks + "\n\n" + strings.Replace(budget, "small", "large", 1) + "\n",
			`<p data-diff="moved"><small>moved from line 1</small>The budget is <del>small</del><ins>large</ins>,`,
			"moved 5<1: " + budget + " => " + strings.Replace(budget, "small", "large", 1),
		},
		"an item moves to another list": {
			"- " + budget + "\n- " + launch + "\n\nLater:\n\n- " + risks + "\n", "- " + launch + "\n\nLater:\n\n- " + risks + "\n- " + budget + "\n",
			`<li data-diff="moved-from"><small>moved to line 6</small>`, "moved 6<1: " + budget + " => " + budget,
		},
		"a rewrite is not woven": {
			budget + "\n", launch + "\n", "<del>" + budget + "</del><ins>" + launch + "</ins>", "edited 1<1: " + budget + " => " + launch,
		},
		"front matter opens":             {"---\ntitle: A\n---\n\nText\n", "---\ntitle: B\n---\n\nText\n", `open=""`, "edited 2<2: title: A => title: B"},
		"a document cannot forge a mark": {"Text\n", "Text\n\n<p data-diff=\"removed\" class=\"was\">x</p>\n", `<p data-diff="added"><ins>x</ins></p>`, "added 3<1:  => x"},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := markdown(c.before), markdown(c.after)
			if got := shown(Rendered(before, after, nil)); !strings.Contains(got, c.shows) {
				t.Errorf("the page is\n%s\nwithout\n%s", got, c.shows)
			}
			if got := listed(before, after); got != c.lists {
				t.Errorf("the blocks are\n%s\nwant\n%s", got, c.lists)
			}
		})
	}
}

func TestNoChangeIsLeftInAFoldedBox(t *testing.T) {
	box := "<details><summary>More</summary>\n\n" + budget + "\n\n</details>\n"
	for name, c := range map[string]struct {
		before, after string
		open          int
	}{
		"added":     {"Text\n", "Text\n\n" + box, 1},
		"removed":   {"Text\n\n" + box, "Text\n", 1},
		"nested":    {"Text\n", "Text\n\n" + strings.Replace(box, budget, box, 1), 2},
		"unchanged": {"Text\n\n" + box, "More text\n\n" + box, 0},
	} {
		if got := shown(Rendered(markdown(c.before), markdown(c.after), nil)); strings.Count(got, `open=""`) != c.open {
			t.Errorf("%s: want %d open in %s", name, c.open, got)
		}
	}
}

func TestUnchangedStretchesFoldUnderTheirHeadings(t *testing.T) {
	long := strings.Repeat(risks+"\n\n", 12)
	got := shown(Rendered(markdown("# A\n\n"+long+"# B\n\n"+budget+"\n"), markdown("# A\n\n"+long+"# B\n\n"+budget+" Soon.\n"), nil))
	if !strings.HasPrefix(got, `<div class="quiet heading"><h1>A</h1></div><div class="quiet"><p>`) || !strings.Contains(got, "</div><h1>B</h1><p data-diff") {
		t.Error(got)
	}
}

func TestALongListOrTableFoldsAroundItsChange(t *testing.T) {
	for row, want := range map[string]string{
		"- " + risks + "\n":   `<li class="skip"><button type="button">19 unchanged items</button></li><li data-quiet="">`,
		"| " + risks + " |\n": `<tr class="skip"><td colspan="1"><button type="button">19 unchanged rows</button></td></tr><tr data-quiet="">`,
	} {
		before := "| Risk |\n|-|\n" + strings.Repeat(row, 20)
		if got := shown(Rendered(markdown(before), markdown(before+strings.Replace(row, risks, budget, 1)), nil)); !strings.Contains(got, want) {
			t.Error(got)
		}
	}
}

func TestHTMLIsListedAsItReads(t *testing.T) {
	parse := func(text string) *document.Document { return fixture.Must(document.Parse(document.HTML, text)) }
	got := listed(parse("<main>\n<h1>Our old prices</h1>\n<p class=a>Cheap\ntea</p></main>"), parse("<main>\n<h1>Our new prices</h1>\n<p class=b>Cheap tea</p></main>"))
	if want := "edited 2<2: Our old prices => Our new prices\nmarkup 3<3: Cheap tea => Cheap tea (was <p class=a>)"; got != want {
		t.Error(got)
	}
}

func TestADialectsSyntaxIsToldAsItWasWritten(t *testing.T) {
	parse := func(text string) *document.Document { return fixture.Must(document.SyntaxOf("a.mdx").Parse(text)) }
	const page = "<Aside type=\"caution\" title=\"Back up\">\n  Take a copy.\n</Aside>\n\n<Card icon=\"star\" title=\"Plans\">\n  Pay monthly.\n</Card>\n"
	for old, want := range map[string]string{
		"caution": `markup 1<1: Back up\nTake a copy. => Back up\nTake a copy. (was <Aside type="caution" title="Back up">)`,
		"star":    `markup 5<5: Plans\nPay monthly. => Plans\nPay monthly. (was <Card icon="star" title="Plans">)`,
		"Plans":   "edited 5<5: Plans => note",
	} {
		if got := listed(parse(page), parse(strings.Replace(page, old, "note", 1))); got != strings.ReplaceAll(want, `\n`, "\n") {
			t.Errorf("%s: %s", old, got)
		}
	}
}

func TestANotebookIsComparedByItsCells(t *testing.T) {
	parse := func(count, limit, printed string) *document.Document {
		return fixture.Must(document.Parse(document.Notebook, `{"cells": [
{"cell_type": "code", "execution_count": `+count+`, "metadata": {"took": `+count+`}, "outputs": [], "source": ["import os"]},
{"cell_type": "code", "execution_count": `+count+`, "outputs": [{"output_type": "stream", "text": ["`+printed+` rows\n"]}],
 "source": ["rows = load()\n", "print(rows[:`+limit+`])"]}], "metadata": {"run": `+count+`}, "nbformat": 4}`))
	}
	before := parse("1", "5", "5")
	if got := listed(before, parse("7", "5", "5")); got != "" {
		t.Errorf("running it again is %s", got)
	}
	after := parse("7", "9", "9")
	if got := listed(before, after); got != "edited 3<3: 5 rows => 9 rows\nedited 4<4: rows = load()\nprint(rows[:5]) => rows = load()\nprint(rows[:9])" {
		t.Error(got)
	}
	if got := shown(Rendered(before, after, nil)); !strings.Contains(got, `<span class="line">print(rows[:<del>5</del><ins>9</ins>])</span>`) {
		t.Error(got)
	}
}

func TestSelectionsMapToTheirSide(t *testing.T) {
	before, after := markdown("We *ship* in spring, with luck.\n"), markdown("We *ship* in March, with luck.\n")
	p := Rendered(before, after, nil)
	for selected, want := range map[string]string{"spring": "old spring", "March": "new March", "ship in springMarch,": "new ship* in March,", "in spring": "new in "} {
		at := strings.Index(p.ElementText(0), selected)
		side, r, err := p.Source(document.Spot{From: document.Point{Offset: at}, To: document.Point{Offset: at + len(selected)}})
		if got := []string{"old ", "new "}[side] + p.Doc(side).Source()[r.Start:r.End]; err != nil || got != want {
			t.Errorf("%q is %q, %v", selected, got, err)
		}
	}
}

func TestABlockIsListedBeforeTheEditsInsideIt(t *testing.T) {
	parse := func(text string) *document.Document { return fixture.Must(document.SyntaxOf("a.mdx").Parse(text)) }
	blocks := Blocks(parse("<Aside type=\"tip\" title=\"A\">\n  Take a copy.\n</Aside>\n"), parse("<Aside type=\"note\" title=\"A\">\n  Take a fresh copy.\n</Aside>\n"), LineOptions{})
	if len(blocks) != 2 || blocks[0].Kind != Markup || blocks[1].After != "Take a fresh copy." {
		t.Errorf("got %d blocks, the first %+v", len(blocks), blocks[0])
	}
}

func TestAHugeParagraphIsComparedLineByLine(t *testing.T) {
	long := strings.Repeat("Some words that stay.\n", maxSplit/20)
	got := shown(Rendered(markdown(long+"We ship in spring."), markdown(long+"We ship in March."), nil))
	if want := "<del>We ship in spring.</del><ins>We ship in March.</ins></p>"; !strings.HasSuffix(got, want) {
		t.Errorf("it ends with %s", got[len(got)-len(want):])
	}
}
