package setup

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/browser"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
)

// A Severity is how serious a finding is.
type Severity string

// The severities.
const (
	OK    Severity = "ok"
	Note  Severity = "note"  // a feature is not set up
	Fault Severity = "fault" // comments cannot be read or saved
)

// A Finding is the result of one check, and how to mend it.
type Finding struct {
	Severity          Severity
	Topic, Says, Mend string
}

// Examine checks a workspace and the machine's set-up. It changes nothing. libraries says which of
// the browser libraries this build has.
func Examine(ws *review.Workspace, libraries map[string]bool) []Finding {
	return slices.Concat(
		checkRoot(ws), checkQueues(ws), []Finding{checkBrowser(), checkLibraries(libraries), checkPath(), checkEditors()}, checkAgents(ws),
	)
}

func checkRoot(ws *review.Workspace) []Finding {
	findings := []Finding{{OK, "root", ws.Root(), ""}}
	if _, err := os.Lstat(ws.Abs(".git")); err != nil {
		findings[0] = Finding{Note, "root", ws.Root() + " is not a git repository", "Run commands from this folder or below it, or pass --root."}
	}
	if err := probe(ws.Root()); err != nil {
		findings = append(findings, Finding{Fault, "root", "it cannot be written: " + err.Error(), "Free some space, or make the folder writable."})
	}
	if dir := ws.Git.Now().Common; dir != "" && probe(dir) != nil {
		findings = append(findings, Finding{Note, "journal", dir + " cannot be written", "Until it can, `git clean -x` can remove comments that are not committed."})
	}
	if err := ws.Runs.Check(); err != nil {
		findings = append(findings, Finding{Fault, "state", err.Error(), "Mend only that: .sidenote also holds the private comments."})
	}
	return findings
}

// probe writes and syncs about as much as one comment and its snapshot take. An empty file fits on a full disk.
func probe(dir string) error {
	f, err := os.CreateTemp(dir, ".sidenote-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if _, err = f.Write(make([]byte, 64<<10)); err == nil {
		err = f.Sync()
	}
	return cmp.Or(err, f.Close())
}

func checkQueues(ws *review.Workspace) []Finding {
	listing, err := handoff.List(ws, handoff.Filter{})
	if err != nil {
		return []Finding{{Fault, "queues", err.Error(), "Make the folder readable."}}
	}
	findings := []Finding{{OK, "queues", handoff.Count(len(listing.Threads), "open comment"), ""}}
	for _, problem := range ws.Store.Problems() {
		findings = append(findings, Finding{Fault, "queues", problem, "Mend or delete that line, or put a real file in the link's place."})
	}
	lost := slices.DeleteFunc(listing.Threads, func(t handoff.ThreadJSON) bool { return !t.IsAdrift() })
	if len(lost) > 0 {
		says := fmt.Sprintf("%d detached or ambiguous, such as %s in %s", len(lost), handoff.ShortID(lost[0].ID), lost[0].File)
		findings = append(findings, Finding{Note, "queues", says, "Place each with `sidenote move`, or resolve it."})
	}
	return findings
}

func checkBrowser() Finding {
	opener := browser.Opener()[0]
	if _, err := exec.LookPath(opener); err != nil {
		return Finding{Note, "browser", opener + " was not found", "Set BROWSER to your browser's command, or open the printed address yourself."}
	}
	return Finding{OK, "browser", "opens with " + opener, ""}
}

func checkLibraries(libraries map[string]bool) Finding {
	all := slices.Sorted(maps.Keys(libraries))
	missing := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return libraries[name] })
	if len(missing) > 0 {
		return Finding{
			Note, "libraries", "this build lacks " + strings.Join(missing, ", "),
			"For diagrams, math and screenshots, use a release archive or run `make install`.",
		}
	}
	return Finding{OK, "libraries", strings.Join(all, ", "), ""}
}

func checkPath() Finding {
	found, err := exec.LookPath("sidenote")
	if err != nil {
		self, _ := os.Executable() // The advice stands without it.
		return Finding{Note, "PATH", "editors and agents will not find sidenote", "Add " + filepath.Dir(self) + " to PATH."}
	}
	return Finding{OK, "PATH", found, ""}
}

// checkEditors looks for signs of Sidenote where each editor keeps its set-up.
func checkEditors() Finding {
	home, _ := os.UserHomeDir() // Without one, nothing is found.
	config := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	var found []string
	for editor, patterns := range map[string][]string{
		"VS Code": {home + "/.vscode*/extensions/*sidenote*", home + "/.local/share/code-server/extensions/*sidenote*"},
		"Neovim":  {config + "/nvim/init.*", config + "/nvim/*/*.lua", config + "/nvim/*/*/*.lua", config + "/nvim/*/*/*/*.lua"},
		"Helix":   {config + "/helix/languages.toml"},
		"Emacs":   {config + "/emacs/init.el", home + "/.emacs.d/init.el", home + "/.emacs"},
	} {
		if slices.ContainsFunc(patterns, mentionsSidenote) {
			found = append(found, editor)
		}
	}
	if slices.Sort(found); len(found) == 0 {
		return Finding{
			Note, "editor", "none seems to be set up",
			"VS Code: `code --install-extension sidenote.vsix`. Neovim: require('sidenote').setup(). See docs/editors.md.",
		}
	}
	return Finding{OK, "editor", strings.Join(found, ", "), ""}
}

func mentionsSidenote(pattern string) bool {
	paths, _ := filepath.Glob(filepath.FromSlash(pattern)) // A pattern that is not valid matches nothing.
	return slices.ContainsFunc(paths, func(path string) bool {
		text, _ := os.ReadFile(path) // A folder has none.
		return strings.Contains(filepath.Base(path)+string(text), "sidenote")
	})
}

// checkAgents checks what serves any agent, and then each that the repository uses or the machine has.
func checkAgents(ws *review.Workspace) []Finding {
	r := repo{ws}
	check := func(topic, says, mend string, steps []step) Finding {
		updates, err := r.updates(steps)
		if err != nil {
			return Finding{Note, topic, err.Error(), "Mend that file, then run `" + mend + "`."}
		}
		var files []string
		for _, update := range updates {
			files = append(files, update.File)
		}
		if len(files) > 0 {
			return Finding{Note, topic, "not set up, or out of date, in " + strings.Join(files, ", "), "Run `" + mend + "`."}
		}
		return Finding{OK, topic, says, ""}
	}
	findings := []Finding{check("agent", "instructions, MCP server and merge rule are in place", "sidenote init", append(r.basics(), mergeRule))}
	for _, a := range agents {
		if !a.isInstalled() && !r.uses(a) {
			continue
		}
		mend := "sidenote init --agent " + a.name
		found := check(a.name, a.title+" has the instructions and the MCP server", mend, append(r.basics(), a.steps(r)...))
		if hook := check(a.name, "", "", a.hook); found.Severity == OK && hook.Severity != OK {
			found.Mend = "To review its plans too, run `" + mend + " --hooks`."
		} else if found.Severity == OK && a.hasHook() {
			found.Says = a.title + " has the instructions, the MCP server and the plan hook"
		}
		findings = append(findings, found)
	}
	return findings
}
