package git

import (
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A Repo is the repository, if any, that a folder lies in. Files are named relative to that folder, with slashes.
type Repo struct{ dir string }

// At returns the repository of a folder. It runs nothing yet.
func At(dir string) Repo { return Repo{dir} }

// settings go with every call. Without them git runs a program that the repository names, and rewrites the index,
// which a server watches.
var settings = []string{
	"-c", "core.fsmonitor=false", "-c", "diff.autoRefreshIndex=false", "-c", "safe.bareRepository=explicit", "-c", "log.showSignature=false",
}

// redirections are variables that git sets for a hook. They would point every call at that hook's repository.
var redirections = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

// emptyVariable is in the environment of every call, for --config-env to clear a setting with.
const emptyVariable = "SIDENOTE_EMPTY"

func (r Repo) command(stdin string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", slices.Concat(settings, args)...)
	cmd.Dir = r.dir
	cmd.Env = slices.DeleteFunc(append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", emptyVariable+"="), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(redirections, name)
	})
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	return cmd
}

// run returns a command's output, and whether it succeeded.
func (r Repo) run(stdin string, args ...string) (string, bool) {
	out, err := r.command(stdin, args...).Output()
	return string(out), err == nil
}

// line returns what a command prints as its one line, or "".
func (r Repo) line(args ...string) string { return strings.Join(r.lines(args...), "") }

// lines returns the lines that a command prints.
func (r Repo) lines(args ...string) []string {
	out, _ := r.run("", args...)
	return split(out, '\n')
}

func split(out string, separator rune) []string {
	return strings.FieldsFunc(out, func(c rune) bool { return c == separator })
}

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}
