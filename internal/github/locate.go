package github

import (
	"cmp"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/github/api"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A location is the text that a thread was written on.
type location struct {
	view.Target
	lines     document.Range // the whole lines that GitHub has it on
	isPhrase  bool           // Range is where its marker says
	isExcerpt bool           // Doc is only its hunk
}

// locate finds the text that a thread was written on: in its own commit, else in the head, else by its hunk.
func (p *PullRequest) locate(file string, t api.Thread, m marker) location {
	first := t.Comments.Nodes[0]
	var shown hunk
	if hunks := parseHunks(first.DiffHunk); len(hunks) > 0 {
		shown = hunks[len(hunks)-1]
	}
	then, now := linesIn(t, shown)
	if t.IsOnFile() {
		then, now, shown = api.Lines{Side: m.Side, First: m.Lines[0], Last: m.Lines[1]}, api.Lines{}, nil
	}
	s := location{Target: view.Target{File: file}}
	in := func(commit string, at api.Lines) bool {
		if s.Doc = p.text(commit, t.Path); then.Side == api.Left {
			s.Doc, s.Old = p.oldText(commit, t.Path)
		}
		return s.settle(at.First, at.Last, m) && s.agrees(shown, then)
	}
	if in(first.OriginalCommit.OID, then) || in(p.HeadRefOID, now) || p.byHunk(&s, shown, then, m) {
		return s
	}
	empty, _ := p.w.Text.Syntax(file).Parse("") // An empty text cannot fail to parse.
	whole := cmp.Or(p.text(first.OriginalCommit.OID, t.Path), p.text(p.HeadRefOID, t.Path), empty)
	return location{Target: view.Target{File: file, Doc: whole, Whole: true}, isExcerpt: whole == empty}
}

// linesIn returns a thread's lines in its own commit, and in the head. Of a range from one side of the diff to the other,
// that is the part on the side where it ends.
func linesIn(t api.Thread, shown hunk) (then, now api.Lines) {
	then = api.Lines{Side: t.DiffSide, First: t.OriginalStartLine, Last: t.OriginalLine}
	if own := shown.on(t.DiffSide); then.Last == 0 && len(own) > 0 {
		then.Last = own[len(own)-1].number(t.DiffSide) // A hunk ends with its thread's last line.
	}
	if cmp.Or(t.StartDiffSide, t.DiffSide) != t.DiffSide {
		if from := shown.index(t.StartDiffSide, then.First); from >= 0 && len(shown[from:].on(t.DiffSide)) > 0 {
			then.First = shown[from:].on(t.DiffSide)[0].number(t.DiffSide)
		} else {
			then.First = 0
		}
	}
	then.First = min(cmp.Or(then.First, then.Last), then.Last)
	return then, api.Lines{Side: t.DiffSide, First: t.Line - (then.Last - then.First), Last: t.Line}
}

// settle puts the location on some lines of its Doc, if that has them.
func (s *location) settle(first, last int, m marker) (ok bool) {
	if s.Doc == nil {
		return false
	}
	if s.lines, ok = linesRange(s.Doc.Source(), first, last); !ok {
		return false
	}
	s.Range, s.isPhrase = trimmed(s.Doc.Legible(), s.lines), false
	if m.Trim != nil && m.Trim[0] >= 0 && m.Trim[1] >= 0 {
		phrase := document.Range{Start: s.lines.Start + m.Trim[0], End: s.lines.End - m.Trim[1]}
		if s.isPhrase = s.Doc.Check(phrase) == nil; s.isPhrase {
			s.Range = phrase
		}
	}
	return true
}

// agrees reports whether the location ends with the line that GitHub showed, where it is known which that was. A base that
// has moved since can have other text under the same number.
func (s *location) agrees(shown hunk, at api.Lines) bool {
	i := shown.index(at.Side, at.Last)
	text := s.Doc.Source()[s.lines.Start:s.lines.End]
	asShown := func(r rune) bool { return r < ' ' && r != '\t' } // GitHub's client rewrites control characters.
	last := text[strings.LastIndexByte(text, '\n')+1:]
	return i < 0 || last == shown[i].text || strings.ContainsFunc(last, asShown)
}

// byHunk finds a thread whose commit is not here. If its lines are not in today's text for certain, the hunk itself
// becomes the text, and the thread is followed from there as in any clone that lacks a snapshot.
func (p *PullRequest) byHunk(s *location, shown hunk, at api.Lines, m marker) bool {
	shown = shown.on(at.Side)
	if last := shown.index(at.Side, at.Last); last >= 0 {
		shown = shown[:last+1]
	}
	lines, n := shown.texts(), at.Last-at.First+1
	if len(lines) < n {
		return false
	}
	if s.Doc = nil; at.Side == api.Left {
		s.Doc, s.Old = p.oldText(p.git.Commit, s.File)
		s.Base = cmp.Or(s.Base, p.BaseRefOID)
	} else if v, err := p.w.View(s.File); err == nil {
		s.Doc = v.Doc
	}
	if s.Doc != nil {
		if last := findLines(s.Doc.Source(), lines, n); last > 0 {
			return s.settle(last-n+1, last, m)
		}
	}
	excerpt := strings.Join(lines, "\n") + "\n"
	if s.Doc, _ = p.w.Text.Syntax(s.File).Parse(excerpt); s.Doc == nil {
		s.Doc, _ = document.Parse(document.Plain, excerpt) // Part of a notebook is no notebook.
	}
	s.isExcerpt = true
	return s.settle(len(lines)-n+1, len(lines), m)
}

// propose turns a suggestion for the location's lines into a proposal, and fits the location's range to that. It returns nil for
// one that Accept could not make.
func (s *location) propose(suggestion string) *queue.Proposal {
	if s.Whole || s.IsOld() || store.CheckText("suggestion", suggestion) != nil {
		return nil
	}
	source, r := s.Doc.Source(), s.lines
	text := strings.TrimSuffix(suggestion, "\n")
	if r.Start == len(plaintext.BOM) && strings.HasPrefix(source, plaintext.BOM) {
		text = plaintext.TrimBOM(text)
	}
	inner, starts := strings.CutPrefix(text, plaintext.CRLFToLF(source[r.Start:s.Range.Start]))
	inner, ends := strings.CutSuffix(inner, plaintext.CRLFToLF(source[s.Range.End:r.End]))
	switch {
	case suggestion == "":
		r = withLineEnd(source, r)
	case starts && ends:
		r, text = s.Range, inner
	}
	want, err := s.Doc.Reparse(source[:r.Start] + text + source[r.End:])
	if err != nil {
		return nil
	}
	text = want.Excerpt(document.Range{Start: r.Start, End: r.Start + len(text)}) // In a notebook, the cell's text and not its JSON.
	if edits, _ := s.Doc.Replace(r, text); len(edits) == 0 || plaintext.CRLFToLF(document.Apply(source, edits)) != plaintext.CRLFToLF(want.Source()) {
		return nil
	}
	s.Range = r
	return &queue.Proposal{Source: text, Replaces: s.Doc.Excerpt(r), Revision: s.Doc.Revision()}
}
