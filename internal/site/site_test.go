package site_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/site"
)

func write(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheNearestSiteDecides(t *testing.T) {
	root := t.TempDir()
	write(t, root, map[string]string{
		".git/HEAD": "", "mkdocs.yml": "site_name: x\n", "docs/index.md": "", "docs/clone/.git/HEAD": "",
		"docs/vue/.vitepress/config.ts": "",
		"tags/mkdocs.yaml":              "\ufeffdocs_dir: ./pages/\r\nx: !!python/name:a.b\r\ny: !ENV [A, b]\r\n", "tags/pages/a.md": "",
		"broken/mkdocs.yml":        "a: [",
		"web/docusaurus.config.ts": "throw new Error('never run')",
		"old/docusaurus.config.js": "export default { markdown: { format: 'detect' } }",
	})
	var sites site.Sites
	for file, want := range map[string]document.Dialect{
		"README.md": document.GitHub, "docs/index.md": document.MkDocs, "docs/deep/er/PAGE.MD": document.MkDocs,
		"docs/page.MDX": document.MDX, "docs/page.html": document.GitHub, "docs/clone/a.md": document.GitHub,
		"docs/vue/guide/a.md": document.VitePress, "tags/pages/a.md": document.MkDocs, "tags/docs/a.md": document.GitHub,
		"broken/a.md": document.MkDocs, "web/docs/a.md": document.MDX, "web/README.md": document.GitHub,
		"old/docs/a.md": document.GitHub, "old/docs/a.mdx": document.MDX,
	} {
		if got := sites.SyntaxOf(filepath.Join(root, file)).Dialect; got != want {
			t.Errorf("%s is in dialect %d, want %d", file, got, want)
		}
	}
}

func TestAConfigurationComesChangesAndGoes(t *testing.T) {
	root := t.TempDir()
	write(t, root, map[string]string{".git/HEAD": "", "docs/a.md": "", "other/a.md": ""})
	var sites site.Sites
	expect := func(when string, want document.Dialect) {
		t.Helper()
		if got := sites.SyntaxOf(filepath.Join(root, "docs", "a.md")).Dialect; got != want {
			t.Errorf("%s the dialect is %d, want %d", when, got, want)
		}
	}
	expect("at first", document.GitHub)
	write(t, root, map[string]string{"mkdocs.yml": "docs_dir: other\n"})
	expect("outside docs_dir", document.GitHub)
	write(t, root, map[string]string{"mkdocs.yml": "site_name: x\n"})
	expect("inside docs_dir", document.MkDocs)
	if err := os.Remove(filepath.Join(root, "mkdocs.yml")); err != nil {
		t.Fatal(err)
	}
	expect("at last", document.GitHub)
}
