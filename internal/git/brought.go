package git

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A Step is a file's text before and after git changed it.
type Step struct{ Before, After string }

// A Moment is a time, and HEAD's commit then. The reflog counts whole seconds, so the commit tells apart two moves in the
// same second.
type Moment struct {
	Time time.Time
	Head string
}

// Head returns the commit that is checked out, or "".
func (r Repo) Head() string {
	return r.line("rev-parse", "--verify", "--quiet", "HEAD")
}

// maxMoves and maxBranches bound how far Brought looks. Past them, git's text is taken for an edit.
const (
	maxMoves    = 200
	maxBranches = 50
)

// Brought returns what git, and not an editor, has done to a file since a moment. The file then read as was, and now
// reads as is. It knows of a merge, pull, rebase, reset or checkout that moved HEAD, of a merge in progress, and of a
// file that was taken whole from a branch, as by `git checkout -- FILE` or `git merge --squash`.
func (r Repo) Brought(file string, since Moment, was, is string) (steps []Step) {
	moves := r.movesSince(since)
	tips := append(r.lines("for-each-ref", "--sort=-committerdate", "--count="+strconv.Itoa(maxBranches), "--format=%(objectname)",
		"refs/heads", "refs/remotes"), "HEAD")
	commits := append(slices.Clone(tips), "MERGE_HEAD")
	for _, m := range moves {
		commits = append(commits, m.from, m.to)
	}
	texts := r.Texts(file, slices.Compact(slices.Sorted(slices.Values(commits)))...)
	isNow := func(commit string) bool {
		text, ok := texts[commit]
		return ok && plaintext.CRLFToLF(text) == plaintext.CRLFToLF(is)
	}
	committedHere := false
	for _, m := range moves {
		switch {
		case texts[m.from] == texts[m.to]:
		case m.isCommit:
			committedHere = committedHere || texts[m.to] != was
		default:
			steps = append(steps, Step{texts[m.from], texts[m.to]})
		}
	}
	if theirs, merging := texts["MERGE_HEAD"]; merging {
		steps = append(steps, Step{texts["HEAD"], theirs})
	}
	if !committedHere && slices.ContainsFunc(tips, isNow) {
		return []Step{{was, is}}
	}
	return steps
}

// A move is HEAD going from one commit to another.
type move struct {
	from, to string
	isCommit bool // it recorded the work that was in the folder
}

// movesSince returns HEAD's moves, oldest first. Git's own moves in a row count as one, so that a rebase, which takes
// commits away and puts them back, brings only what is new.
func (r Repo) movesSince(since Moment) (moves []move) {
	at := ""
	for _, line := range slices.Backward(r.lines("reflog", "show", "--date=unix", "--max-count="+strconv.Itoa(maxMoves), "--format=%H %gd %gs", "HEAD", "--")) {
		commit, rest, _ := strings.Cut(line, " HEAD@{")
		digits, subject, _ := strings.Cut(rest, "} ")
		seconds, _ := strconv.ParseInt(digits, 10, 64)
		m := move{at, commit, strings.HasPrefix(subject, "commit") && !strings.HasPrefix(subject, "commit (merge)")}
		switch last := len(moves) - 1; {
		case seconds < since.Time.Unix() || at == "" && !m.isCommit:
		case seconds == since.Time.Unix() && commit == since.Head:
			moves = nil
		case last >= 0 && !m.isCommit && !moves[last].isCommit:
			moves[last].to = commit
		default:
			moves = append(moves, m)
		}
		at = commit
	}
	return moves
}
