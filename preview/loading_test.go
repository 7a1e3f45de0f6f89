package preview

import (
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	testfolder "github.com/sidenote-lsp/sidenote/internal/fixture"
)

func (s *Server) keyOf(file string, sandboxed bool) string {
	return s.programs.open(s.keys, program{file, sandboxed})
}

func TestARemotePictureLoadsOnlyIfCommittedOrAllowed(t *testing.T) {
	const badge = "![](https://badges.example/b?x&y)"
	f := start(t, Options{}, map[string]string{"a.md": badge})
	testfolder.Folder{T: t, Dir: f.workspace.Root()}.CommitAll()
	must(f.allow(call{}, allowRequest{Host: "trusted.example"}))
	for source, want := range map[string]string{
		badge:                                                                  `src="https://badges.example/b?x&amp;y"`,
		"![](https://Trusted.example/any)":                                     `src="https://Trusted.example/any"`,
		"![](data:image/png;base64,AA)":                                        `src="data:image/png;base64,AA"`,
		"![](https://badges.example/b?x&y=secret)":                             `data-held="badges.example"`,
		"![](//new.example/p)":                                                 `data-held="new.example"`,
		"![](https://trusted.example@new.example/p)":                           `data-held="new.example"`,
		"![](http:new.example/p)":                                              `data-held=""`,
		`<img srcset="a.png 1x,https://new.example/p">`:                        `data-held="new.example"`,
		`<img srcset="data:image/png,A 1x, https://new.example/p 2x">`:         `data-held="new.example"`,
		"<picture><source srcset=\"a.png,\thttps://new.example/p\"></picture>": `data-held="new.example"`,
	} {
		got := f.renderer("a.md")(must(document.Parse(document.Markdown, source)).Chunks()[0])
		if !strings.Contains(got, want) || strings.Contains(got, "new.example/") {
			t.Errorf("%s gave %s, want %s", source, got, want)
		}
	}
}

func TestAnHTMLFileReadsDataOnlyIfCommittedOrAllowed(t *testing.T) {
	f := start(t, Options{}, map[string]string{"site/report.html": "Report", "site/data/a.json": "1", "top.csv": "2"})
	folder := testfolder.Folder{T: t, Dir: f.workspace.Root()}
	folder.CommitAll()
	folder.Put("site/download.html", "Download")
	folder.Put("site/private.json", "3")
	expect := func(page, data string, status int) {
		t.Helper()
		if got := get(f.frame + f.keyOf(page, false) + "/" + data); got.status != status {
			t.Errorf("%s reading %s: %d, want %d", page, data, got.status, status)
		}
	}
	expect("site/report.html", "site/data/a.json", 200)
	expect("site/report.html", "site/private.json", 404)
	expect("site/report.html", "top.csv", 404)
	expect("site/download.html", "site/data/a.json", 404)
	expect("site/download.html", "site/private.json", 404)
	if linked := get(f.frame+f.keyOf("site/report.html", false)+"/site/download.html", "Accept", "text/html"); strings.Contains(linked.body, "Download") {
		t.Error("a new file ran under a committed one's key")
	}

	await(t, f.connect(f.keys.owner, "site/download.html"), `["site/data/a.json","site/private.json"]`)
	must(f.allow(call{file: "site/download.html"}, allowRequest{Files: []string{"site/private.json"}}))
	expect("site/download.html", "site/private.json", 200)
	expect("site/download.html", "site/data/a.json", 404)
	expect("site/report.html", "site/private.json", 404)

	folder.Put("site/report.html", "Report, changed")
	expect("site/report.html", "site/data/a.json", 404)
}
