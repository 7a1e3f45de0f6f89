package change

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/git"
)

type repo struct{ fixture.Folder }

func TestMain(m *testing.M) {
	_ = os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	m.Run()
}

// newRepo has one commit on a branch, with a.md.
func newRepo(t *testing.T, branch string) repo {
	t.Parallel()
	r := repo{fixture.NewFolder(t)}
	r.Git("init", "-q", "-b", branch)
	r.commit("a.md", fixture.Plan)
	return r
}

func (r repo) commit(file, text string) {
	r.Put(file, text)
	r.CommitAll()
}

func (r repo) in(dir string) repo { return repo{fixture.Folder{T: r.T, Dir: r.Path(dir)}} }

func (r repo) changes() Changes {
	return New(Deps{
		FS: r.FS(), Git: git.Track(r.Dir), Documents: func() ([]string, error) { return fs.Glob(os.DirFS(r.Dir), "*.md") },
		Parse: func(file, text string) (*document.Document, error) { return document.SyntaxOf(file).Parse(text) },
	})
}

func (r repo) has(base, want string) {
	r.T.Helper()
	c, err := r.changes().Read(Spec{Base: base}, nil)
	r.OK(err)
	r.lists(c, want)
}

// lists checks a change, as "main: modified a.md +1-1, renamed b.md c.md".
func (r repo) lists(c *Change, want string) {
	r.T.Helper()
	var files []string
	for _, f := range c.Files {
		size := strings.TrimPrefix(fmt.Sprintf("+%d-%d", f.Summary().Added, f.Summary().Removed), "+0-0")
		facts := fmt.Sprintln(f.Status, f.OldName, f.Name, f.Opaque, size, map[bool]string{true: f.Mode}[f.ModeChanged()], map[bool]string{true: "generated"}[f.Generated])
		files = append(files, strings.Join(strings.Fields(facts), " "))
	}
	if got := c.Base.Name + ": " + strings.Join(files, ", "); got != want {
		r.T.Errorf("got  %s\nwant %s", got, want)
	}
}

func (r repo) refuses(base, says string) {
	r.T.Helper()
	_, err := r.changes().Read(Spec{Base: base}, nil)
	r.Fails(err, says)
}

func TestABranchIsComparedWithWhereItForked(t *testing.T) {
	r := newRepo(t, "main")
	r.Git("switch", "-qc", "work")
	r.commit("ours.txt", "1\n")
	r.Git("switch", "-q", "main")
	r.commit("theirs.txt", "2\n")
	r.has("", "HEAD: ")
	r.Git("switch", "-q", "work")
	r.Put("untracked.txt", "3\n")
	r.has("", "main: added ours.txt +1-0, added untracked.txt +1-0")
	r.has("HEAD", "HEAD: added untracked.txt +1-0")
	r.Git("switch", "-q", "--detach")
	r.has("", "main: added ours.txt +1-0, added untracked.txt +1-0")
	r.Git("merge", "--no-commit", "main")
	r.has("", "main: added ours.txt +1-0, added untracked.txt +1-0")
	r.refuses("nope", `the base "nope" is not a branch`)
	r.refuses("--output=x", `the base "--output=x" is not a branch`)
	r.refuses("^main", "is not a branch")
}

func TestAConflictIsShownAsItStands(t *testing.T) {
	r := newRepo(t, "main")
	r.Git("switch", "-qc", "work")
	r.commit("a.md", "ours\n")
	r.Git("switch", "-q", "main")
	r.commit("a.md", "theirs\n")
	r.Git("switch", "-q", "work")
	_, _ = r.TryGit("merge", "main")
	r.has("", "main: modified a.md +4-0")
}

func TestTheDefaultBranchNeedNotBeMain(t *testing.T) {
	r := newRepo(t, "production")
	r.has("", "HEAD: ")
	r.Git("worktree", "add", "-q", "-b", "side", ".git/side")
	side := r.in(".git/side")
	side.commit("side.txt", "1\n")
	side.has("", "production: added side.txt +1-0")
	r.Git("switch", "-qc", "work")
	r.commit("b.txt", "1\n")
	r.has("", "production: added b.txt +1-0")

	r.Git("switch", "-q", "production")
	r.Git("clone", "-q", ".", ".git/clone")
	clone := r.in(".git/clone")
	r.commit("later.txt", "1\n")
	clone.Git("fetch", "-q")
	clone.Git("switch", "-qc", "mine", "origin/production") // The local default branch is behind.
	clone.commit("mine.txt", "1\n")
	clone.has("", "production: added mine.txt +1-0")

	r.Git("clone", "-q", "--depth=1", "--no-single-branch", "file://"+r.Dir, ".git/shallow")
	shallow := r.in(".git/shallow")
	shallow.has("", "HEAD: ")
	shallow.refuses("HEAD~1", "git fetch --unshallow")
	shallow.Git("switch", "-q", "work")
	shallow.refuses("", "no commit in common; this is a shallow clone")
}

func TestWithoutACommitEveryFileIsNew(t *testing.T) {
	r := repo{fixture.NewFolder(t)}
	r.refuses("", "not in a git repository")
	r.Git("init", "-q")
	r.Put("staged.md", "1\n")
	r.Git("add", ".")
	r.Put("b.md", "1\n")
	r.has("", "HEAD: added b.md +1-0, added staged.md +1-0")
}

func TestEachKindOfFileIsNamed(t *testing.T) {
	r := newRepo(t, "main")
	for file, text := range map[string]string{"run.sh": "ls\n", "gone.txt": "bye\n", "p.png": "\x89\x00", "same.txt": "x\n", "go.sum": "a\n", "kept.txt": "k\n", ".gitattributes": "made.txt linguist-generated\n"} {
		r.Put(file, text)
	}
	r.Put("sub/x", "1")
	r.in("sub").CommitAll()
	r.CommitAll()
	r.in("sub").commit("x", "2")
	r.OK(os.Chmod(r.Path("run.sh"), 0o755))
	r.OK(os.Remove(r.Path("gone.txt")))
	r.OK(os.Remove(r.Path("a.md")))
	r.OK(os.Symlink("/etc/passwd", r.Path("link")))
	r.Git("rm", "-q", "--cached", "kept.txt")
	for file, text := range map[string]string{
		"docs/b.md": fixture.Plan + "More.\n", "p.png": "\x89\x00\x01", "same.txt": "x\n", "go.sum": "b\n", "made.txt": "m\n", "latin.txt": "caf\xe9\n",
		":odd [1]\n*é.txt": "1\n", "huge.txt": strings.Repeat("x", document.MaxSize+1),
	} {
		r.Put(file, text)
	}
	r.has("", "HEAD: added :odd [1] *é.txt +1-0, renamed a.md docs/b.md +1-0, modified go.sum +1-1 generated, deleted gone.txt +0-1, added huge.txt large, "+
		"added latin.txt not UTF-8, added link link, added made.txt +1-0 generated, modified p.png binary, modified run.sh 100755, modified sub submodule")
	for _, name := range []string{"a.md", "docs/b.md"} {
		if old, err := r.changes().Old("", name); err != nil || old.Name != "docs/b.md" || old.OldName != "a.md" || old.Doc.Source() != fixture.Plan {
			t.Errorf("%s: got %+v, %v", name, old, err)
		}
	}
}

func TestWhatGitConvertsIsNoDifference(t *testing.T) {
	r := newRepo(t, "main")
	pointer := func(content string) string {
		return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256([]byte(content)), len(content))
	}
	r.Put("same.bin", pointer("model"))
	r.Put("other.bin", pointer("model"))
	r.Put("b.txt", "1\n2\n")
	r.commit(".gitattributes", "*.bin filter=lfs\n")
	r.Put("same.bin", "model")
	r.Put("other.bin", "retrained")
	r.Put("a.md", strings.ReplaceAll(fixture.Plan, "\n", "\r\n"))
	r.Put("b.txt", "1\r\n3\r\n")
	r.has("", "HEAD: modified a.md +7-7, modified b.txt +2-2, modified other.bin lfs")
	r.Git("config", "core.autocrlf", "true")
	r.has("", "HEAD: modified b.txt +1-1, modified other.bin lfs")
}

func TestReadingWritesAndRunsNothing(t *testing.T) {
	r := newRepo(t, "main")
	r.commit(".gitattributes", "*.md diff=x filter=x\n")
	for _, name := range []string{"diff.x.command", "diff.x.textconv", "diff.external", "filter.x.clean", "filter.x.process", "core.fsmonitor"} {
		r.Git("config", name, "touch .git/ran; cat")
	}
	r.Git("config", "filter.x.required", "true")
	// With an index as old as this, git trusts no file's time, and reads them all.
	r.OK(os.Chtimes(r.Path(".git/index"), time.Unix(1, 0), time.Unix(1, 0)))
	index := r.Read(".git/index")
	r.has("", "HEAD: ")
	r.Replace("a.md", "spring", "autumn")
	r.has("", "HEAD: modified a.md +1-1")
	if r.Has(".git/ran") || r.Read(".git/index") != index {
		t.Error("git ran a program, or wrote its index")
	}
}

func TestACheckpointIsTheWorkingTreeAsItWas(t *testing.T) {
	r := newRepo(t, "main")
	r.Put("gone.txt", "bye\n")
	r.commit(".gitignore", "notes.md\n")
	r.OK(os.Remove(r.Path("gone.txt")))
	r.Replace("a.md", "spring", "autumn")
	r.Put("notes.md", "1\n")
	r.Put("big.txt", strings.Repeat("x\n", maxCheckpoint))
	r.Put("draft.txt", "1\n")
	since := func(in repo, checkpoint, want string) {
		c, err := in.changes().Read(Spec{Since: &Earlier{Name: "then", Checkpoint: checkpoint}}, nil)
		in.OK(err)
		in.lists(c, want)
	}
	kept := fixture.Must(r.changes().Checkpoint("notes.md"))
	since(r, kept, "then: ")
	r.Git("checkout", "a.md")
	r.Put("notes.md", "2\n")
	r.Put("big.txt", "small\n")
	r.commit("new.txt", "other\n")
	since(r, kept, "then: modified a.md +1-1, modified big.txt large, added new.txt +1-0, modified notes.md +1-1")

	plain := repo{fixture.NewFolder(t)}
	plain.Put("a.md", "1\n")
	kept = fixture.Must(plain.changes().Checkpoint())
	plain.Put("a.md", "2\n")
	plain.Put("b.md", "3\n")
	since(plain, kept, "then: modified a.md +1-1, added b.md +1-0")
	if next := fixture.Must(plain.changes().Checkpoint()); !strings.HasSuffix(next, "}\n2\n3\n") {
		t.Errorf("only a checkpoint that has the files' own lines can be kept as a delta, not %q", next)
	}
}

func TestTooManyFilesAreRefusedUnread(t *testing.T) {
	entries := make([]git.Entry, MaxFiles+1)
	for i := range entries {
		entries[i] = git.Entry{File: fmt.Sprint(i), Untracked: true}
	}
	_, err := Changes{}.compare(nil, git.Base{}, entries, nil, nil)
	fixture.Folder{T: t}.Fails(err, "10001 files, and the limit is 10000")
}

func TestADocumentWithTooManyElementsIsComparedAsLines(t *testing.T) {
	c := newRepo(t, "main").changes()
	for rows, want := range map[int]document.Format{10: document.Markdown, 70_000: document.Plain} {
		before, after := c.Documents(&File{Name: "a.md", Before: "Short.\n", After: "a|b\n-|-\n" + strings.Repeat("1|2\n", rows)})
		if before.Format() != want || after.Format() != want {
			t.Errorf("%d rows are compared as %v and %v", rows, before.Format(), after.Format())
		}
	}
}
