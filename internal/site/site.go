// Package site tells which dialect of Markdown a file is in, from the nearest configuration of a site generator.
// A configuration is read as data and never run.
package site

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// A config is what a folder says about the files below it.
type config struct {
	dialect document.Dialect
	// covers reports whether a file, named from the folder with "/", is one of the site's pages. It is nil without a site.
	covers func(file string) bool
	isTop  bool // the folder is the top of a repository
	stamps disk.Stamps
}

// A generator is known by the name of its configuration. read may name further paths on which its answer depends.
type generator struct {
	names []string
	read  func(path string) (c config, dependsOn []string)
}

var generators = []generator{
	{[]string{"mkdocs.yml", "mkdocs.yaml"}, readMkDocs},
	{[]string{"docusaurus.config.js", "docusaurus.config.ts", "docusaurus.config.mjs", "docusaurus.config.cjs"}, readDocusaurus},
	{[]string{".vitepress"}, func(string) (config, []string) { return config{dialect: document.VitePress, covers: everything}, nil }},
}

func everything(string) bool { return true }

// IsConfig reports whether a file or folder with this base name decides the dialect of the files beside and below it.
func IsConfig(name string) bool {
	return slices.ContainsFunc(generators, func(g generator) bool { return slices.Contains(g.names, name) })
}

// Sites remembers each folder's configuration for as long as the disk is unchanged. The zero value is ready, and safe for
// concurrent use.
type Sites struct{ folders sync.Map }

// SyntaxOf returns the syntax of the file at an absolute path. It looks no higher than the top of the file's repository.
func (s *Sites) SyntaxOf(path string) document.Syntax {
	syntax := document.SyntaxOf(path)
	if syntax != (document.Syntax{Format: document.Markdown}) {
		return syntax
	}
	for dir, below := filepath.Dir(path), path; dir != below; dir, below = filepath.Dir(dir), dir {
		c := s.configOf(dir)
		if file, err := filepath.Rel(dir, path); err == nil && c.covers != nil && c.covers(filepath.ToSlash(file)) {
			syntax.Dialect = c.dialect
			break
		}
		if c.isTop {
			break
		}
	}
	return syntax
}

func (s *Sites) configOf(dir string) config {
	if kept, ok := s.folders.Load(dir); ok && kept.(config).stamps.Hold() {
		return kept.(config)
	}
	c := config{stamps: disk.StampsOf(dir)}
	for _, g := range generators {
		for _, name := range g.names {
			if path := filepath.Join(dir, name); c.covers == nil && exists(path) {
				var more []string
				c, more = g.read(path)
				c.stamps = disk.StampsOf(append(more, dir, path)...)
			}
		}
	}
	c.isTop = exists(filepath.Join(dir, ".git"))
	s.folders.Store(dir, c)
	return c
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// maxConfig is the size in bytes above which a configuration is not read. It then counts as one with no settings.
const maxConfig = 1 << 20

func textOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxConfig {
		return nil
	}
	text, _ := os.ReadFile(path) // What cannot be read has no settings.
	return text
}

// readMkDocs covers the files in docs_dir, so that the README beside mkdocs.yml still reads as on GitHub. Without that
// folder it covers everything.
func readMkDocs(path string) (config, []string) {
	var settings struct {
		Docs string `yaml:"docs_dir"`
	}
	_ = yaml.Unmarshal(textOf(path), &settings) // A broken file is still the sign of a site.
	docs := filepath.Clean(cmp.Or(settings.Docs, "docs"))
	c, folder := config{dialect: document.MkDocs, covers: everything}, filepath.Join(filepath.Dir(path), docs)
	if docs != "." && exists(folder) {
		c.covers = func(file string) bool { return strings.HasPrefix(file, filepath.ToSlash(docs)+"/") }
	}
	return c, []string{folder}
}

// keepsCommonMark finds the setting with which Docusaurus no longer reads ".md" as MDX.
var keepsCommonMark = lazy.Regexp(`\bformat['"]?\s*:\s*['"](?:detect|md)['"]`)

// readDocusaurus covers the folders that hold its content by default, and those named like "versioned_docs".
func readDocusaurus(path string) (config, []string) {
	c := config{dialect: document.MDX, covers: func(file string) bool {
		top, _, inFolder := strings.Cut(file, "/")
		return inFolder && (strings.Contains(top, "docs") || top == "blog" || top == "src" || top == "i18n")
	}}
	if keepsCommonMark().Match(textOf(path)) {
		c.dialect = document.GitHub
	}
	return c, nil
}
