package anchor_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// This file makes up documents of parallel text, and revises them. Each word has
// an id, so what became of it is known and owes nothing to the code under test.

type role int

const (
	boilerplate role = iota
	name             // tells an entry from the others in its section
	value
)

type word struct {
	id   int
	text string
	role role
}

// An entry is a clause, a changelog line, a row, a step or a sentence.
type entry struct {
	id    int
	names string // what it was made from
	words []word
}

type section struct {
	title   string
	genre   *genre
	entries []entry
	// taken holds the names of all the entries that it ever had. They are never used again, since
	// an entry that is deleted and written again the same cannot be told from one that stayed.
	taken map[string]bool
}

// A genre's template has {names}, [values] and boilerplate.
type genre struct {
	name, template, header string
	// lead is what stands before entry i of section s, and gap what stands between entries.
	lead func(s, i int) string
	gap  string
}

func fixed(text string) func(int, int) string { return func(int, int) string { return text } }

const amounts = "[3/5/10/12/20/30/45/90]"

var genres = []*genre{
	{
		name: "clauses", gap: "\n\n", lead: func(s, i int) string { return fmt.Sprintf("%d.%d ", s, i) },
		template: "The {Supplier/Customer/Auditor/Agent/Insurer} shall keep {records/receipts/logs/backups/drawings} for [two/three/five/seven/ten] years .",
	},
	{
		name: "changelog", gap: "\n", lead: fixed("- "),
		template: "Bump {lodash/axios/react/react-dom/vite/eslint/zod/chalk/dayjs/express/ws/yaml/semver/glob} from [1.2.0/1.4.1/2.0.3/4.17.20] to [5.0.0/5.1.2/6.3.0/7.0.1]",
	},
	{
		name: "numbered table", gap: "\n", lead: func(_, i int) string { return fmt.Sprintf("| %d ", i) }, header: "| # | Role | Action | Limit |\n|---|---|---|---|\n",
		template: "| {Admin/Editor/Viewer/Guest/Owner} | may {read/write/delete/share/export} files | " + amounts + " per day |",
	},
	{
		name: "table", gap: "\n", lead: fixed(""), header: "| Service | Replicas | Public |\n|---|---|---|\n",
		template: "| {web/worker/cron/proxy/cache/search/mail/queue/auth/media/billing/chat} | " + amounts + " | [yes/no] |",
	},
	{
		name: "steps", gap: "\n", lead: func(_, i int) string { return fmt.Sprintf("%d. ", i) },
		template: "{Stop/Start/Drain/Check/Upgrade} the {primary/replica/gateway/scheduler} and wait " + amounts + " seconds .",
	},
	{
		name: "headings", gap: "\n\n", lead: func(_, i int) string { return fmt.Sprintf("### Step %d: ", i) },
		template: "{Install/Configure/Verify/Restart/Measure} the {client/server/database/monitor} in " + amounts + " minutes",
	},
	{
		name: "status lines", gap: "\n", lead: fixed("- "),
		template: "{Design/Build/Review/Rollout/Docs/Testing/Legal/Budget} status : [open/done/blocked]",
	},
	{
		name: "sentences", gap: " ", lead: fixed(""),
		template: "The {client/server/proxy/worker/browser} retries {uploads/lookups/logins/writes} [two/three/four/six] times .",
	},
}

var (
	titles   = strings.Fields("Alpha Europe Payments Storage Mobile Identity Network Reports Archive Partners Support Devices Imports Pricing Audit Search")
	asides   = strings.Fields("always also normally then currently only")
	synonyms = map[string]string{"shall": "must", "keep": "retain", "Bump": "Update", "may": "can", "wait": "pause", "retries": "repeats", "status": "state", "in": "within", "per": "each"}
)

// A model is a document as it stands. Its methods revise it.
type model struct {
	*rand.Rand
	sections []*section
	genres   []*genre
	numbered bool // its headings
	titles   []int
	ids      int
	history  []string
}

func newModel(seed uint64) *model {
	m := &model{Rand: rand.New(rand.NewPCG(seed, 13))}
	m.numbered, m.titles = m.IntN(2) == 0, m.Perm(len(titles))
	for range 1 + m.IntN(2) {
		m.genres = append(m.genres, genres[m.IntN(len(genres))])
	}
	for range 3 + m.IntN(3) {
		m.sections = append(m.sections, m.newSection())
	}
	return m
}

func (m *model) id() int { m.ids++; return m.ids }

func (m *model) newTitle() string {
	title := titles[m.titles[0]]
	m.titles = m.titles[1:]
	return title
}

func (m *model) newSection() *section {
	s := &section{title: m.newTitle(), genre: m.genres[m.IntN(len(m.genres))], taken: map[string]bool{}}
	for range 3 + m.IntN(4) {
		s.insert(len(s.entries), m.newEntry(s.genre, nil))
	}
	return s
}

// newEntry fills in a template. If like is given, it copies that entry's choices but for one name.
func (m *model) newEntry(g *genre, like *entry) entry {
	e := entry{id: m.id()}
	var choices []word
	if like != nil {
		choices = slices.DeleteFunc(slices.Clone(like.words), func(w word) bool { return w.role == boilerplate })
	}
	fresh := m.IntN(strings.Count(g.template, "{"))
	for field := range strings.FieldsSeq(g.template) {
		w := word{id: m.id(), text: field, role: map[byte]role{'{': name, '[': value}[field[0]]}
		if w.role != boilerplate {
			options := strings.Split(field[1:len(field)-1], "/")
			if w.text = options[m.IntN(len(options))]; len(choices) > 0 {
				if fresh != 0 {
					w.text = choices[0].text
				}
				choices, fresh = choices[1:], fresh-1
			}
		}
		if w.role == name {
			e.names += w.text + " "
		}
		e.words = append(e.words, w)
	}
	return e
}

func (s *section) insert(at int, e entry) bool {
	if s.taken[e.names] {
		return false
	}
	s.taken[e.names], s.entries = true, slices.Insert(s.entries, at, e)
	return true
}

// revise makes one change, of a kind chosen by chance.
func (m *model) revise() {
	at := m.IntN(len(m.sections))
	s, other := m.sections[at], m.sections[m.IntN(len(m.sections))]
	i, j := m.IntN(len(s.entries)), m.IntN(len(s.entries))
	e := &s.entries[i]
	e.words = slices.Clone(e.words)
	k := m.IntN(len(e.words))
	amount := &e.words[slices.IndexFunc(e.words, func(w word) bool { return w.role == value })]
	changes := []struct {
		name  string
		odds  int
		apply func()
	}{
		{"insert", 2, func() { s.insert(m.IntN(len(s.entries)+1), m.newEntry(s.genre, nil)) }},
		{"insert a look-alike above", 3, func() { s.insert(i, m.newEntry(s.genre, e)) }},
		{"delete", 2, func() { s.remove(i) }},
		{"replace by a look-alike", 1, func() {
			if s.insert(i+1, m.newEntry(s.genre, e)) {
				s.remove(i)
			}
		}},
		{"delete, and write a look-alike elsewhere", 1, func() {
			if other != s && other.genre == s.genre && other.insert(0, m.newEntry(s.genre, e)) {
				s.remove(i)
			}
		}},
		{"swap", 2, func() { s.entries[i], s.entries[j] = s.entries[j], s.entries[i] }},
		{"sort", 1, func() { slices.SortFunc(s.entries, func(a, b entry) int { return strings.Compare(a.names, b.names) }) }},
		{"move to another section", 1, func() {
			if len(s.entries) > 2 && other != s && other.genre == s.genre && other.insert(m.IntN(len(other.entries)+1), *e) {
				s.remove(i)
			}
		}},
		{"add a word", 2, func() {
			if k > 0 && isWord(e.words[k].text) {
				e.words = slices.Insert(e.words, k, word{id: m.id(), text: asides[m.IntN(len(asides))]})
			}
		}},
		{"reword", 2, func() {
			if k := slices.IndexFunc(e.words, func(w word) bool { return synonyms[w.text] != "" }); k >= 0 {
				e.words[k] = word{id: m.id(), text: synonyms[e.words[k].text]}
			}
		}},
		{"change a value", 2, func() { m.setValue(amount, m.newEntry(s.genre, nil)) }},
		{"grow a number", 1, func() {
			if amount.text[0] <= '9' {
				*amount = word{m.id(), fmt.Sprintf([]string{"%s,000", "%s.5", "1.%s", "%s-99", "%s%%"}[m.IntN(5)], amount.text), value}
			}
		}},
		{"trade values with a namesake under another heading", 2, func() {
			for _, other := range m.sections {
				if n := slices.IndexFunc(other.entries, func(o entry) bool { return o.names == e.names }); n >= 0 && other != s {
					was, o := entry{words: slices.Clone(e.words)}, &other.entries[n]
					o.words = slices.Clone(o.words)
					m.setValue(amount, *o)
					m.setValue(&o.words[slices.IndexFunc(o.words, func(w word) bool { return w.role == value })], was)
					return
				}
			}
		}},
		{"insert a section", 1, func() { m.sections = slices.Insert(m.sections, at, m.newSection()) }},
		{"move a section", 1, func() { m.sections = slices.Insert(slices.Delete(m.sections, at, at+1), m.IntN(len(m.sections)), s) }},
		{"delete a section", 1, func() {
			if len(m.sections) > 3 {
				m.sections = slices.Delete(m.sections, at, at+1)
			}
		}},
		{"rename a section", 1, func() { s.title = m.newTitle() }},
	}
	total := 0
	for _, c := range changes {
		total += c.odds
	}
	pick := m.IntN(total)
	for _, c := range changes {
		if pick -= c.odds; pick < 0 {
			m.history = append(m.history, fmt.Sprintf("%s (%s, %s)", c.name, s.title, strings.TrimSpace(e.names)))
			c.apply()
			return
		}
	}
}

func (s *section) remove(i int) {
	if len(s.entries) > 2 {
		s.entries = slices.Delete(s.entries, i, i+1)
	}
}

// setValue gives w the first value of an entry, as a new word.
func (m *model) setValue(w *word, from entry) {
	if text := from.words[slices.IndexFunc(from.words, func(w word) bool { return w.role == value })].text; text != w.text {
		*w = word{m.id(), text, value}
	}
}

func isWord(text string) bool { return !strings.ContainsAny(text[:1], ".:|") }

// A sighting is where a word or an entry stands in one revision.
type sighting struct {
	document.Range
	entry   int
	section *section
}

// A revision is a model written out, with the place of each word and entry by its id.
type revision struct {
	source  string
	places  map[int]sighting
	entries map[int]entry
	order   []int // of the entries
}

func (m *model) write() revision {
	r := revision{places: map[int]sighting{}, entries: map[int]entry{}}
	var out strings.Builder
	out.WriteString("# Handbook\n")
	for n, s := range m.sections {
		if out.WriteString("\n## "); m.numbered {
			fmt.Fprintf(&out, "%d. ", n+1)
		}
		out.WriteString(s.title + "\n\n" + s.genre.header)
		for i, e := range s.entries {
			if i > 0 {
				out.WriteString(s.genre.gap)
			}
			out.WriteString(s.genre.lead(n+1, i+1))
			start := out.Len()
			for k, w := range e.words {
				if k > 0 && w.text != "." && w.text != ":" {
					out.WriteString(" ")
				}
				r.places[w.id] = sighting{document.Range{Start: out.Len(), End: out.Len() + len(w.text)}, e.id, s}
				out.WriteString(w.text)
			}
			r.places[e.id] = sighting{document.Range{Start: start, End: out.Len()}, e.id, s}
			r.entries[e.id], r.order = e, append(r.order, e.id)
		}
		out.WriteString("\n")
	}
	r.source = out.String()
	return r
}
