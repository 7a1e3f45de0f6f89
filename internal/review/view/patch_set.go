package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

// Files is a workspace as it is at one moment. It gives the same view of a file each time.
type Files interface {
	View(file string) (*View, error)
	// Writable says why a file cannot be edited now, or returns nil.
	Writable(file string) error
	// Exists reports whether there is such a file.
	Exists(file string) bool
	// Linking returns the documents that may have a link to one of some fragments.
	Linking(fragments []string) []string
}

// A Refusal says why a thread was not applied.
type Refusal struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// A PatchSet is all that accepting some threads does. Each thread is carried out everywhere or nowhere.
type PatchSet struct {
	Patches []*Patch // by file; some may have no edits
	Made    []Thread // those that stand once the patches are carried out, by file and position
	Refused []Refusal
	Links   []Link
}

// Prepare works out the patch set for some threads, which are from the views of files.
func Prepare(files Files, threads []Thread) *PatchSet {
	set := &PatchSet{}
	refused := map[store.Key]error{}
	sites := map[string][]site{}
	for _, t := range threads {
		found, err := sitesOf(files, t)
		if refused[t.Key()] = err; err == nil {
			for _, s := range found {
				sites[s.File] = append(sites[s.File], s)
			}
		}
	}
	patches := map[string]*Patch{}
	// A thread that fails at one site is taken out of the patches that have its others, which are then made again.
	for todo := slices.Sorted(maps.Keys(sites)); len(todo) > 0; {
		for _, file := range todo {
			v, _ := files.View(file) // Its sites came from it.
			patches[file] = newPatch(v)
			live := slices.DeleteFunc(slices.Clone(sites[file]), func(s site) bool { return refused[s.of] != nil })
			patches[file].add(live, func(s site, err error) { refused[s.of] = cmp.Or(refused[s.of], s.blame(v, err)) })
		}
		todo = slices.DeleteFunc(slices.Sorted(maps.Keys(patches)), func(file string) bool {
			return !slices.ContainsFunc(patches[file].steps, func(s step) bool { return refused[s.of] != nil })
		})
	}
	for _, t := range threads {
		if err := refused[t.Key()]; err != nil {
			set.Refused = append(set.Refused, Refusal{t.ID, err.Error()})
			continue
		}
		if set.Made = append(set.Made, t); patches[t.File] == nil {
			v, _ := files.View(t.File)
			patches[t.File] = newPatch(v)
		}
	}
	slices.SortStableFunc(set.Made, func(a, b Thread) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Offset()-b.Offset()) })
	set.Links = mendLinks(files, patches)
	for _, file := range slices.Sorted(maps.Keys(patches)) {
		set.Patches = append(set.Patches, patches[file])
	}
	return set
}

// Fail refuses all the threads that the set would have carried out.
func (set *PatchSet) Fail(err error) {
	for _, t := range set.Made {
		set.Refused = append(set.Refused, Refusal{t.ID, err.Error()})
	}
	set.Patches, set.Made, set.Links = nil, nil, nil
}

// sitesOf returns the places of a thread that are still to be edited.
func sitesOf(files Files, t Thread) (sites []site, err error) {
	if t.File == "" {
		return nil, errNoAddress
	}
	placed := []Thread{t}
	if t.Proposal == nil { // A proposal is for the thread's own range alone.
		others, err := Elsewhere(files.View, t)
		if err != nil {
			return nil, err
		}
		placed = append(placed, others...)
	}
	for i, at := range placed {
		v, err := files.View(at.File)
		if err != nil {
			return nil, err
		}
		s := site{Thread: at, of: t.Key(), isOwn: i == 0}
		done, err := v.applicable(at)
		if !done && err == nil {
			s.r, err = v.rangeOf(at), files.Writable(at.File)
			sites = append(sites, s)
		}
		if err != nil {
			return nil, s.blame(v, err)
		}
	}
	return sites, nil
}

// blame names the place of a fault, unless that is the thread's own.
func (s site) blame(v *View, err error) error {
	if s.isOwn {
		return err
	}
	return fmt.Errorf("at %s:%d, %w", s.File, v.Doc.Position(s.Offset()).Line, err)
}

// Dropped returns a phrase for each piece of markup that a thread's new wording takes away.
func (set *PatchSet) Dropped(t Thread) (phrases []string) {
	if t.Proposal == nil && t.After == "" {
		return nil // A removal is meant to.
	}
	for _, p := range set.Patches {
		for _, s := range slices.Backward(p.steps) {
			for _, loss := range s.dropped {
				if s.of == t.Key() && s.isOwn {
					phrases = append(phrases, "it drops "+loss.String())
				} else if s.of == t.Key() {
					phrases = append(phrases, fmt.Sprintf("it drops %s at %s:%d", loss, s.File, s.Line))
				}
			}
		}
	}
	return phrases
}

// Elsewhere returns a digest of the links that a thread's edit mends or breaks.
func (set *PatchSet) Elsewhere(t Thread) string { return digest(set.LinksOf(t)) }

// LinksOf returns the links to the headings that a thread's edit changes.
func (set *PatchSet) LinksOf(t Thread) []Link {
	return slices.DeleteFunc(append([]Link{}, set.Links...), func(l Link) bool { return l.by != t.Key() })
}
