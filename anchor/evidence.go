package anchor

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// Evidence describes a range, or one end of it, for a search without a
// snapshot. It is about the unit that holds it: a block of prose, a table row or
// a line. docs/anchoring-method.md defines each field.
type Evidence struct {
	// Source is the range's own source, and Before and After some more of the unit's.
	Before string `json:"before,omitempty"`
	Source string `json:"source"`
	After  string `json:"after,omitempty"`
	// Size is the length of the unit, if those three are not all of it.
	Size int `json:"size,omitempty"`
	// Key is a hash of the unit. If Twins other units had it too, this was number Twin, from 0.
	Key   string `json:"key"`
	Twins int    `json:"twins,omitempty"`
	Twin  int    `json:"twin,omitempty"`
	// Above and Below are the nearest source outside the unit.
	Above string `json:"above,omitempty"`
	Below string `json:"below,omitempty"`
	// Section is the key of the heading above, and Parent that of the unit or label that it stands under.
	Section string `json:"section,omitempty"`
	Parent  string `json:"parent,omitempty"`
	// Landmarks lists "KEY:N" for nearby units that had no twin, N units away.
	Landmarks string `json:"landmarks,omitempty"`
	// Rivals lists "KEY:N:S" for look-alikes, N units away, that scored S percent.
	Rivals string `json:"rivals,omitempty"`
}

// How much is kept. More would follow a few more edits in a fresh clone, and
// make every line of a queue longer.
const (
	maxSource     = 600 // bytes of a range, above which its ends are described apart
	maxEnd        = 240 // bytes of each end
	maxAround     = 120 // bytes of the unit on each side
	maxOutside    = 60  // bytes beyond the unit on each side
	landmarksEach = 3   // on each side
	landmarkReach = 40  // units
	maxRivals     = 5
)

func gatherEvidence(l *layout, r document.Range) []Evidence {
	if len(l.units) == 0 {
		return nil
	}
	s := newSearcher(l)
	first, last := l.unitsOf(r)
	if first == last && r.End-r.Start <= maxSource {
		return []Evidence{s.describe(first, r)}
	}
	head, tail := r, r
	head.End = min(int(l.units[first].end), wordEdge(l.source, max(r.Start, int(l.units[first].start))+maxEnd))
	tail.Start = max(int(l.units[last].start), wordEdge(l.source, min(r.End, int(l.units[last].end))-maxEnd))
	head.Start = min(max(head.Start, runeStart(l.source, int(l.units[first].start)-maxEnd)), head.End)
	tail.End = max(min(tail.End, runeStart(l.source, int(l.units[last].end)+maxEnd)), tail.Start)
	return []Evidence{s.describe(first, head), s.describe(last, tail)}
}

// wordEdge returns the start of the word at offset, if that is near.
func wordEdge(source string, offset int) int {
	offset = runeStart(source, offset)
	from := max(offset-16, 0)
	if i := strings.LastIndexAny(source[from:offset], " \n"); i >= 0 && offset < len(source) {
		return from + i + 1
	}
	return offset
}

func (s *searcher) describe(i int, r document.Range) Evidence {
	u, source := s.rangeOf(i), s.source
	from := min(r.Start, max(u.Start, wordEdge(source, r.Start-maxAround)))
	to := max(r.End, min(u.End, wordEdge(source, r.End+maxAround)))
	e := Evidence{
		Before: source[from:r.Start], Source: source[r.Start:r.End], After: source[r.End:to],
		Key: formatKey(s.units[i].key), Above: s.above(i), Below: s.below(i),
	}
	home := s.homeOf(i)
	e.Section, e.Parent = home.section, home.parent
	if from > u.Start || to < u.End {
		e.Size = u.End - u.Start
	}
	if twins := s.withKey(shortKey(s.units[i].key)); len(twins) > 1 {
		e.Twins = len(twins) - 1
		e.Twin, _ = slices.BinarySearch(twins, int32(i))
	}
	var landmarks []string
	for _, step := range [...]int{-1, 1} {
		for j, n := i+step, 0; j >= 0 && j < len(s.units) && n < landmarksEach && (j-i)*step <= landmarkReach; j += step {
			if !s.units[j].repeated {
				landmarks = append(landmarks, fmt.Sprintf("%s:%d", formatKey(s.units[j].key), j-i))
				n++
			}
		}
	}
	e.Landmarks = strings.Join(landmarks, " ")
	e.Rivals = s.rivals(i, e)
	// An anchor outlives its document, which these strings must not keep in memory.
	for _, text := range []*string{&e.Before, &e.Source, &e.After, &e.Above, &e.Below} {
		*text = strings.Clone(*text)
	}
	return e
}

// rivals runs the search on the revision itself, to record who else would answer to it.
func (s *searcher) rivals(self int, e Evidence) string {
	q := s.newQuery(e)
	all := q.score(append(q.twins(), q.lookAlikes()...))
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	var rivals []string
	listed, twins := map[uint64]bool{}, s.withKey(q.key)
	for _, c := range all {
		// The twins on either side are the ones that a deletion brings into its place.
		number, isTwin := slices.BinarySearch(twins, int32(c.unit))
		key, isNext := s.units[c.unit].key, isTwin && (number == e.Twin-1 || number == e.Twin+1)
		if c.unit != self && (isNext || c.likeness >= minRivalLikeness && len(listed) < maxRivals && !listed[key]) {
			listed[key] = true
			rivals = append(rivals, fmt.Sprintf("%s:%d:%.0f", formatKey(key), c.unit-self, math.Ceil(100*c.score)))
		}
	}
	return strings.Join(rivals, " ")
}

// minRivalLikeness leaves out the units that no search would take.
const minRivalLikeness = 0.25

func (l *layout) above(i int) string {
	if i == 0 {
		return ""
	}
	end := int(l.units[i-1].end)
	return l.source[wordEdge(l.source, end-maxOutside):end]
}

func (l *layout) below(i int) string {
	if i+1 == len(l.units) {
		return ""
	}
	start := int(l.units[i+1].start)
	return l.source[start:max(start, wordEdge(l.source, start+maxOutside))]
}

// shortKey folds a unit's key to the 32 bits that an anchor stores.
func shortKey(key uint64) uint32 { return uint32(key>>32) ^ uint32(key) }

func formatKey(key uint64) string { return strconv.FormatUint(uint64(shortKey(key)), 36) }

func (l *layout) parseKey(stored string) uint32 {
	key, _ := strconv.ParseUint(stored, 36, 32)
	return l.readKey(uint32(key))
}

// A sighting is one "KEY:N" or "KEY:N:S" of a list.
type sighting struct {
	key    uint32
	offset int
	score  float64
}

// maxSightings is well above what Describe lists.
const maxSightings = 16

// parseSightings reads a list, skipping what it cannot read.
func (l *layout) parseSightings(list string) []sighting {
	var all []sighting
	for item := range strings.FieldsSeq(list) {
		name, numbers, _ := strings.Cut(item, ":")
		units, percent, _ := strings.Cut(numbers, ":")
		key, keyErr := strconv.ParseUint(name, 36, 32)
		offset, offsetErr := strconv.ParseInt(units, 10, 25)
		score, _ := strconv.ParseUint(percent, 10, 16)
		if keyErr == nil && offsetErr == nil && len(all) < maxSightings {
			all = append(all, sighting{l.readKey(uint32(key)), int(offset), float64(score) / 100})
		}
	}
	return all
}
