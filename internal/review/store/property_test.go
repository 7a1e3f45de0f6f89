package store_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/store"
)

var seeds = flag.Int("seeds", 8, "how many random histories to try")

// A model is what the reviewer was told was saved, and a way to do everyday work.
type model struct {
	repo
	random  *rand.Rand
	threads map[string]*told
	serial  int
	log     []string
}

// told is a thread's last acknowledged state. doc is the first line of its file, which no rename or edit changes.
type told struct {
	doc               string
	replies           int
	resolved, deleted bool
}

func (m *model) next(prefix string) string {
	m.serial++
	return prefix + strconv.Itoa(m.serial)
}

func (m *model) paragraph() string {
	return "\n" + m.next("w") + " " + m.next("w") + " " + m.next("w") + " " + m.next("w") + ".\n"
}

func (m *model) documents() (files []string) {
	m.OK(fs.WalkDir(os.DirFS(m.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name != "." && strings.HasPrefix(entry.Name(), ".") && entry.IsDir() {
			return fs.SkipDir
		} else if path.Ext(name) == ".md" {
			files = append(files, name)
		}
		return err
	}))
	return files
}

func (m *model) docOf(file string) string {
	first, _, _ := strings.Cut(m.Read(file), "\n")
	return first
}

func pick[T any](m *model, from []T) T { return from[m.random.IntN(len(from))] }

// try runs git, which may refuse, as it would a person.
func (m *model) try(args ...string) bool {
	_, err := m.TryGit(args...)
	m.log = append(m.log, fmt.Sprint("git ", args, " ", err))
	return err == nil
}

func (m *model) step() {
	file := pick(m, m.documents())
	listed := fixture.Must(m.All())
	slices.SortFunc(listed, func(a, b store.Thread) int { return a.Created.Compare(b.Created) })
	action := pick(m, strings.Fields("add add add reply reply resolve delete share edit commit commit stash pop switch switch branch merge rename rename folder discard"))
	m.log = append(m.log, action+" "+file)
	switch action {
	case "add":
		m.threads[m.on(file, pick(m, strings.Fields(m.Read(file))[2:])).ID] = &told{doc: m.docOf(file)}
	case "reply", "resolve", "delete":
		if len(listed) > 0 {
			m.act(action, pick(m, listed))
		}
	case "share":
		m.share(file)
	case "edit":
		m.Put(file, m.Read(file)+m.paragraph())
	case "commit":
		m.CommitAll()
	case "stash":
		m.try("stash", pick(m, []string{"-u", "-a"}))
	case "pop":
		if m.Git("status", "--porcelain") == "" && !m.try("stash", "pop") {
			m.Git("reset", "-q", "--hard")
			m.Git("clean", "-qfd")
		}
	case "switch":
		m.CommitAll()
		m.try("checkout", pick(m, strings.Fields(m.Git("branch", "--format=%(refname:short)"))))
	case "branch":
		m.try("checkout", "-b", m.next("b"))
	case "merge":
		if m.CommitAll(); !m.try("merge", pick(m, strings.Fields(m.Git("branch", "--format=%(refname:short)")))) {
			m.try("merge", "--abort")
		}
	case "rename":
		m.move(file, path.Join(pick(m, []string{".", path.Dir(file)}), m.next("f")+".md"))
		if m.random.IntN(2) == 0 {
			m.CommitAll()
		}
	case "folder":
		if path.Dir(file) != "." {
			m.move(path.Dir(file), m.next("d"))
			m.CommitAll()
		}
	case "discard":
		m.Git("reset", "-q", "--hard")
		m.Git("clean", "-qfdx")
	}
}

func (m *model) act(action string, t store.Thread) {
	m.log = append(m.log, "  "+describe(t))
	switch was := m.threads[t.ID]; action {
	case "reply":
		m.answer(t.Key())
		was.replies++
	case "resolve":
		m.resolve(t.Key())
		was.resolved = true
	case "delete":
		m.remove(t.Key())
		was.deleted = true
	}
}

// check compares a store with what the reviewer was told.
func (m *model) check(s repo) error {
	seen, listed := map[string]bool{}, map[string]bool{}
	for _, t := range fixture.Must(s.Ever()) {
		want := m.threads[t.ID]
		if seen[t.ID] = true; !t.IsListed() {
			if t.Deleted && !want.deleted {
				return fmt.Errorf("%s counts as deleted", describe(t))
			}
			continue
		}
		switch {
		case listed[t.ID]:
			return fmt.Errorf("%s is listed twice", describe(t))
		case want.deleted || t.Resolved != want.resolved || len(t.Replies) != want.replies:
			return fmt.Errorf("%s should be %+v", describe(t), *want)
		case m.Has(t.File()) && m.docOf(t.File()) != want.doc:
			return fmt.Errorf("%s is on the wrong file", describe(t))
		case !m.Has(t.File()) && m.count(want.doc) == 1:
			return fmt.Errorf("%s has lost its file", describe(t))
		}
		listed[t.ID] = true
	}
	for id, want := range m.threads {
		if !seen[id] {
			return fmt.Errorf("%+v is lost", *want)
		}
	}
	return nil
}

func (m *model) count(doc string) int {
	return len(slices.DeleteFunc(m.documents(), func(file string) bool { return m.docOf(file) != doc }))
}

// Every thread that was acknowledged is listed or set aside, once, in its last state, and on its own file.
func TestNoMixOfWorkLosesAThread(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := &model{repo: newRepo(t), random: rand.New(rand.NewPCG(seed, 12)), threads: map[string]*told{}}
			m.Put(".gitattributes", "feedback-*.jsonl merge=union\n")
			for _, file := range []string{"plan.md", "docs/a.md", "docs/b.md"} {
				blocks := []string{"# " + m.next("doc") + "\n"}
				for range 12 {
					blocks = append(blocks, m.paragraph())
				}
				m.Put(file, strings.Join(blocks, ""))
			}
			m.CommitAll()
			for i := range 40 {
				m.step()
				if err := m.check([]repo{m.repo, m.at(m.Dir)}[i%2]); err != nil {
					t.Fatalf("%v, after:\n%s", err, strings.Join(m.log, "\n"))
				}
			}
		})
	}
}
