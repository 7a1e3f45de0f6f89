package git

import (
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
)

// The modes that git gives a file.
const (
	ModeFile       = "100644"
	ModeExecutable = "100755"
	ModeLink       = "120000"
	ModeSubmodule  = "160000"
)

// An Entry is a file that may differ between a commit and the working tree. Git goes by its size and time, so it may also
// read the same.
type Entry struct {
	File string
	// OldMode and OldObject are empty if the commit lacks the file.
	OldMode, OldObject string
	// Mode is empty if the file is gone or untracked. Object is empty unless git knows what is on disk.
	Mode, Object string
	Untracked    bool
}

// Touched returns the files under some paths that may differ from a commit, in order, with the untracked ones that are
// not ignored. With no commit that is every file. It writes nothing, and runs no filter or diff driver.
func (c *Checkout) Touched(commit string, paths ...string) ([]Entry, error) {
	if commit != "" && !isObjectName(commit) {
		return nil, fmt.Errorf("%q is not a commit", commit)
	}
	others := []string{"--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard"}
	if commit == "" {
		others = append(others, "--cached")
	}
	untracked := make(chan string, 1)
	go func() {
		out, _ := c.run("", slices.Concat(others, []string{"--"}, paths)...)
		untracked <- out
	}()
	byFile := map[string]Entry{}
	if commit != "" {
		diff := []string{"--literal-pathspecs", "diff-index", "--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=dirty", commit, "--"}
		out, err := c.command("", slices.Concat(c.withoutFilters(), diff, paths)...).Output()
		if failed, ok := errors.AsType[*exec.ExitError](err); ok {
			err = errors.New(strings.TrimSpace(string(failed.Stderr)))
		}
		if err != nil {
			return nil, fmt.Errorf("git cannot compare with %s: %w", commit, err)
		}
		for fields := split(string(out), 0); len(fields) >= 2; fields = fields[2:] {
			// ":100644 100755 OLD NEW M", with zeros for what is not there or not known.
			facts := strings.Fields(fields[0][1:])
			for i := range facts {
				if strings.Trim(facts[i], "0") == "" {
					facts[i] = ""
				}
			}
			byFile[fields[1]] = Entry{File: fields[1], OldMode: facts[0], Mode: facts[1], OldObject: facts[2], Object: facts[3]}
		}
	}
	for _, name := range split(<-untracked, 0) {
		name = strings.TrimSuffix(name, "/") // A repository inside this one.
		e := byFile[name]
		e.File, e.Untracked = name, true
		byFile[name] = e
	}
	return slices.SortedFunc(maps.Values(byFile), func(a, b Entry) int { return strings.Compare(a.File, b.File) }), nil
}

// withoutFilters returns the options that turn off every filter. Git runs one on a file that is as new as the index.
func (c *Checkout) withoutFilters() []string {
	return once(c, "filters", func() (options []string) {
		for _, name := range c.lines("config", "--name-only", "--get-regexp", `^filter\..*\.(clean|process|required)$`) {
			options = append(options, "--config-env="+name+"="+emptyVariable)
		}
		return options
	})
}
