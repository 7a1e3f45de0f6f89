package sharing

import (
	"bytes"
	"fmt"
	"path"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/disk"
)

// A generator builds a site from a folder, and copies the files that it does not know.
type generator struct {
	name    string
	configs []string
	cure    string // follows the name of the configuration file
}

const deleteAfterBuild = "has no setting against that, so end its build with: find OUTPUT -name 'feedback-*.jsonl' -delete"

var generators = []generator{
	{"MkDocs", []string{"mkdocs.yml", "mkdocs.yaml"}, "keeps them out with the line: exclude_docs: feedback-*.jsonl"},
	{"Jekyll", []string{"_config.yml", "_config.yaml"}, `keeps them out with the line: exclude: ["feedback-*.jsonl", "*/feedback-*.jsonl"]`},
	{"Hugo", []string{"hugo.toml"}, `keeps them out with the line: ignoreFiles = ['feedback-.*\.jsonl$']`},
	{"Hugo", []string{"hugo.yaml", "hugo.yml"}, `keeps them out with the line: ignoreFiles: ['feedback-.*\.jsonl$']`},
	{"mdBook", []string{"book.toml"}, deleteAfterBuild},
}

// copiedWhole are the folders that Vite, Next.js, Astro, Docusaurus and most others publish as they are.
var copiedWhole = []string{"public", "static"}

// siteAdvice says how to keep a file's queue out of the site that it is part of, or returns "". A configuration is only
// searched for the queues' name, and never run.
func (s Sharing) siteAdvice(file string) string {
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		for _, g := range generators {
			for _, name := range g.configs {
				config := path.Join(dir, name)
				if text, err := disk.Read(s.deps.FS, config, 1<<20); err == nil && bytes.Contains(text, []byte("feedback-")) {
					return ""
				} else if err == nil {
					return fmt.Sprintf("%s publishes the queues beside its pages. %s %s", g.name, config, g.cure)
				}
			}
		}
		if slices.Contains(copiedWhole, path.Base(dir)) {
			return fmt.Sprintf("A site's build publishes all that is in %s, queues too. It %s", dir, deleteAfterBuild)
		}
	}
	return ""
}
