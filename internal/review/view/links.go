package view

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// A Link leads to a heading that an edit rewords or removes.
type Link struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Mended is false if the heading goes, or if the link's file cannot be edited.
	Mended bool `json:"mended"`

	by store.Key
}

// Spellings returns the files that a link's path may mean, the likeliest first. Site generators
// let "guide", "guide/" and "guide.html" stand for guide.md.
func Spellings(name string) []string {
	return []string{
		name, strings.TrimSuffix(name, ".html") + ".md", path.Join(name, "README.md"), path.Join(name, "index.md"), path.Join(name, "index.html"),
		strings.TrimSuffix(name, ".html") + ".mdx", path.Join(name, "index.mdx"),
	}
}

// Destination returns where an address in a file leads, as a path from the root and a fragment. It
// reports false for one that leaves the workspace.
func Destination(from, address string) (name, fragment string, ok bool) {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "" || u.Host != "":
		return "", "", false
	case u.Path == "":
		name = from
	case strings.HasPrefix(u.Path, "/"):
		name = path.Clean("." + u.Path)
	default:
		name = path.Join(path.Dir(from), u.Path)
	}
	return name, u.Fragment, name != ".." && !strings.HasPrefix(name, "../")
}

// idPrefix is what GitHub puts before the ids in a document, and a link may too.
const idPrefix = "user-content-"

// mendLinks adds to patches the edits that keep links on the headings whose ids they change.
func mendLinks(files Files, patches map[string]*Patch) (links []Link) {
	renamed, ids := map[string]map[string]renaming{}, []string{}
	for file, p := range patches {
		maps.DeleteFunc(p.headings, func(id string, now renaming) bool { return id == now.id || id == "" })
		renamed[file], ids = maps.Clone(p.headings), slices.AppendSeq(ids, maps.Keys(p.headings))
	}
	if len(ids) == 0 {
		return nil
	}
	linking := slices.Concat(files.Linking(ids), slices.Collect(maps.Keys(patches)))
	slices.Sort(linking)
	for _, file := range slices.Compact(linking) {
		p := patches[file]
		if v, err := files.View(file); p == nil && err == nil {
			p = newPatch(v)
		} else if p == nil {
			continue
		}
		if links = append(links, p.mendLinks(files, renamed)...); len(p.steps) > 0 {
			patches[file] = p
		}
	}
	return links
}

func (p *Patch) mendLinks(files Files, renamed map[string]map[string]renaming) (links []Link) {
	doc, file := p.Result, p.View.File
	mends := map[document.Range]step{} // Links that share a definition share its edit.
	for _, link := range doc.Links() {
		name, fragment, ok := Destination(file, link.Address)
		if !ok || fragment == "" {
			continue
		}
		spellings := Spellings(name)
		i := slices.IndexFunc(spellings, files.Exists)
		if i < 0 {
			continue
		}
		id, prefixed := strings.CutPrefix(fragment, idPrefix)
		now, changes := renamed[spellings[i]][id]
		if !changes {
			if now, changes = renamed[spellings[i]][strings.ToLower(id)]; !changes {
				continue
			}
		}
		element, _ := doc.Element(link.Element)
		mended := now.id != "" && link.Fragment.Start < link.Fragment.End && files.Writable(file) == nil
		links = append(links, Link{file, doc.Position(element.Range.Start).Line, doc.Wording(element.Range), mended, now.by})
		if !mended {
			continue
		}
		if strings.Contains(slice(doc, link.Fragment), "%") {
			now.id = url.PathEscape(now.id)
		}
		if prefixed {
			now.id = idPrefix + now.id
		}
		mends[link.Fragment] = step{of: now.by, edits: []document.Edit{{Range: link.Fragment, Text: now.id}}}
	}
	for _, r := range slices.SortedFunc(maps.Keys(mends), func(a, b document.Range) int { return b.Start - a.Start }) {
		_ = p.take(mends[r], r) // Another fragment cannot make a file unreadable.
	}
	return links
}
