package git

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Tracked returns the files in the index. ok is false outside a repository.
func (r Repo) Tracked() (files []string, ok bool) {
	out, ok := r.run("", "ls-files", "-z", "--stage")
	for _, entry := range split(out, 0) {
		if _, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "100") { // not a link or a submodule
			files = append(files, name)
		}
	}
	return slices.Compact(files), ok
}

// IsIgnored reports whether git ignores a file. A tracked file is never ignored.
func (c *Checkout) IsIgnored(file string) bool { return len(c.Ignored(file)) > 0 }

// Ignored returns those of some files that git ignores, in one call. It asks about a file again only when an ignore file
// on the way to it has changed.
func (c *Checkout) Ignored(files ...string) (ignored []string) {
	if c.Dir == "" {
		return nil
	}
	questions := map[string]string{}
	for _, file := range files {
		question := "ignored " + file + c.rulesFor(file)
		if answer, known := c.answers.Load(question); !known {
			questions["./"+file] = question // "./" keeps a name that starts with a colon from being read as a pattern.
		} else if answer.(bool) {
			ignored = append(ignored, file)
		}
	}
	if len(questions) == 0 {
		return ignored
	}
	out, _ := c.run(strings.Join(slices.Collect(maps.Keys(questions)), "\x00")+"\x00", "check-ignore", "-z", "--stdin")
	said := slices.Sorted(slices.Values(split(out, 0)))
	for name, question := range questions {
		if c.answers.Store(question, has(said, name)); has(said, name) {
			ignored = append(ignored, name[len("./"):])
		}
	}
	return ignored
}

// rulesFor returns a text that changes with the ignore files that apply to a file.
func (c *Checkout) rulesFor(file string) (version string) {
	rules := []string{filepath.Join(c.Common, "info", "exclude")}
	for dir := file; dir != path.Dir(dir); {
		dir = path.Dir(dir)
		rules = append(rules, filepath.Join(c.dir, dir, ".gitignore"))
	}
	for _, name := range rules {
		if info, err := os.Stat(name); err == nil {
			version += fmt.Sprint(" ", info.Size(), info.ModTime().UnixNano())
		}
	}
	return version
}

// Attributes returns some attributes of each of some files: "set", "unset" or a value. Those not specified are left out.
func (r Repo) Attributes(files []string, names ...string) map[string]map[string]string {
	all := map[string]map[string]string{}
	if len(files) == 0 {
		return all
	}
	out, _ := r.run("./"+strings.Join(files, "\x00./")+"\x00", append([]string{"check-attr", "-z", "--stdin"}, names...)...)
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if file := strings.TrimPrefix(fields[0], "./"); fields[2] != "unspecified" {
			if all[file] == nil {
				all[file] = map[string]string{}
			}
			all[file][fields[1]] = fields[2]
		}
	}
	return all
}

// Files returns the tracked files, and the untracked ones that are not ignored. A tracked file may have been deleted
// since. ok is false outside a repository.
func (r Repo) Files() (files []string, ok bool) {
	out, ok := r.run("", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return slices.Compact(slices.Sorted(slices.Values(split(out, 0)))), ok
}

// Present is [Repo.Files] without those that have been deleted.
func (r Repo) Present() []string {
	files, _ := r.Files()
	out, _ := r.run("", "ls-files", "-z", "--deleted")
	deleted := slices.Sorted(slices.Values(split(out, 0)))
	return slices.DeleteFunc(files, func(file string) bool { return has(deleted, file) })
}
