package preview

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/internal/charset"
	"github.com/sidenote-lsp/sidenote/internal/disk"
	"github.com/sidenote-lsp/sidenote/internal/review/consent"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/internal/review/text"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// An HTML file is somebody's program, and may send what it reads anywhere. So each has keys of its own to the frame's
// origin, by which the server knows who is asking. It reads a data file at once only if both are committed, it equals its
// committed version, and the data lies at or below its folder. Any other waits for the owner to allow it.

// dataTypes are what a page's script may be allowed to fetch.
var dataTypes = map[string]string{
	".json": "application/json", ".geojson": "application/geo+json",
	".csv": "text/csv; charset=utf-8", ".tsv": "text/tab-separated-values; charset=utf-8",
}

// A program is an HTML file that a reviewer has opened, under one of its two keys.
type program struct {
	file      string
	sandboxed bool
}

// maxWanted bounds the refused files that are remembered for one program, and so put before the owner at once.
const maxWanted = 5

// programs holds the opened HTML files. It is safe for concurrent use.
type programs struct {
	mu     sync.Mutex
	byKey  map[string]program
	wanted map[string][]string // by file: the data that it was refused
}

// open returns a program's key.
func (ps *programs) open(k keys, p program) string {
	key := derive([]byte(k.frame), fmt.Sprint(p.sandboxed, p.file))
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.byKey == nil {
		ps.byKey, ps.wanted = map[string]program{}, map[string][]string{}
	}
	ps.byKey[key] = p
	return key
}

func (ps *programs) find(key string) (program, bool) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	p, ok := ps.byKey[key]
	return p, ok
}

// refuse notes that a program has asked for data that it may not read.
func (ps *programs) refuse(file, data string) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if wanted := ps.wanted[file]; len(wanted) < maxWanted && !slices.Contains(wanted, data) {
		ps.wanted[file] = append(wanted, data)
	}
}

// grant takes data off the list of what a program was refused.
func (ps *programs) grant(file, data string) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.wanted[file] = slices.DeleteFunc(ps.wanted[file], func(other string) bool { return other == data })
}

func (ps *programs) refused(file string) []string {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return slices.Clone(ps.wanted[file])
}

// isCommitted reports whether a file reads as it does in the trusted commit.
func (s *Server) isCommitted(file string) bool {
	v, err := s.workspace.View(file)
	return err == nil && slices.ContainsFunc(s.workspace.Git.Now().In(s.trusted(), file), func(committed string) bool {
		committed, _, err := charset.Decode(file, committed)
		return err == nil && text.Same(committed, v.Doc.Source())
	})
}

func (s *Server) mayRead(p program, data string) bool {
	return s.workspace.Reach.Has(consent.Data, p.file+"\x00"+data) ||
		tree.Within(data, path.Dir(p.file)) && s.workspace.Git.Now().Holds(s.trusted(), data) && s.isCommitted(p.file)
}

// typeFor returns the type that a file is served to a program as, or "" to refuse it. The page hears of refused data.
func (s *Server) typeFor(p program, file string) string {
	kind := dataTypes[strings.ToLower(path.Ext(file))]
	if kind == "" {
		if s.files.isIgnoredAsset(file) && !s.isNamedIn(p.file, file) {
			return ""
		}
		return assetType(file)
	}
	if s.mayRead(p, file) {
		return kind
	}
	if _, err := disk.Regular(s.files.root, file); err == nil {
		s.programs.refuse(p.file, file)
		s.workspace.Events.Publish(event.Change{Files: []string{p.file}})
	}
	return ""
}

// isNamedIn reports whether an HTML file names an ignored file, or an ignored folder that it lies in, such as "dist/".
func (s *Server) isNamedIn(page, file string) bool {
	source, _ := s.workspace.Text.Disk(page) // What cannot be read names nothing.
	for name, suffix := file, ""; name != "." && s.workspace.Git.Now().IsIgnored(name); name, suffix = path.Dir(name), "/" {
		if base := path.Base(name); strings.Contains(source, base+suffix) || strings.Contains(source, escapePath(base)+suffix) {
			return true
		}
	}
	return false
}

// stillWanted returns the data that a program was refused, and may not read now either.
func (s *Server) stillWanted(file string) []string {
	wanted := []string{}
	for _, data := range s.programs.refused(file) {
		if s.mayRead(program{file: file}, data) {
			s.programs.grant(file, data)
		} else {
			wanted = append(wanted, data)
		}
	}
	return wanted
}

// mayRunAs reports whether an HTML file may run under a program's key, as in its <iframe>. A new file must not gain what
// a committed one may read.
func (s *Server) mayRunAs(p program, file string) bool {
	return file == p.file || s.isCommitted(file) || !s.isCommitted(p.file)
}

type allowRequest struct {
	Host  string   // of pictures
	Files []string // that the page's HTML file has asked for
}

// allow remembers the owner's answer to what a document has asked to load.
func (s *Server) allow(c call, r allowRequest) (_ any, err error) {
	if r.Host != "" {
		err = s.workspace.Reach.Allow(consent.Host, r.Host)
	}
	for _, data := range r.Files {
		err = cmp.Or(err, s.workspace.Reach.Allow(consent.Data, c.file+"\x00"+data))
	}
	s.workspace.Events.Publish(event.Change{Files: []string{c.file}})
	return nil, err
}
