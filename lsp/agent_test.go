//go:build unix

package lsp

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review"
)

const askAgent = "Ask the agent to apply this comment"

// withAgent opens the plan, with a comment, in an editor whose agent command is a script. $1 is a folder of its own.
func withAgent(t *testing.T, script string, timeout float64) (p project, e *fakeEditor, id, dir string) {
	p, _ = planProject(t)
	id, dir = p.comment("docs/plan.md", "Monday", "Later; $(touch no) <please>"), t.TempDir()
	options := map[string]any{"agentCommand": []string{"sh", "-c", script, "agent", dir}, "agentTimeout": timeout}
	return p, p.edit(session{options: options}, "docs/plan.md"), id, dir
}

func TestAgentRewritesTheBlock(t *testing.T) {
	for name, c := range map[string]struct{ answer, proposal string }{
		"inside the range":  {"We ship the **first** draft on *Friday*, whatever happens.", "*Friday*"},
		"outside the range": {"The draft ships when it is ready.", "The draft ships when it is ready."},
	} {
		t.Run(name, func(t *testing.T) {
			p, e, id, dir := withAgent(t, `cat > "$1/stdin"; ls -A > "$1/cwd"; echo '`+c.answer+`'`, 60)
			u := p.uri("docs/plan.md")
			check(t, e.choose(u, "Monday", askAgent))

			var asked review.Rewrite
			stdin, err := os.ReadFile(filepath.Join(dir, "stdin"))
			check(t, err)
			check(t, json.Unmarshal(stdin, &asked))
			const block = "We ship the **first** draft on Monday, whatever happens."
			equal(t, []string{asked.Comment, asked.Quote, asked.Source}, []string{"Later; $(touch no) <please>", "Monday", block})
			cwd, err := os.ReadFile(filepath.Join(dir, "cwd"))
			check(t, err)
			equal(t, string(cwd), "")

			equal(t, e.text(u), strings.Replace(plan, block, c.answer, 1))
			equal(t, p.thread(id).Proposal.Source, c.proposal)
			e.awaitHeard(protocol.MethodProgress, `"end"`)
			e.shows(u)
			e.save(u)
			await(t, func() bool { return p.thread(id).Resolved }, true)
		})
	}
}

func TestAgentFailureChangesNothing(t *testing.T) {
	for _, c := range []struct {
		script, want string
		timeout      float64
	}{
		{`echo half an answer; echo out of credit >&2; exit 3`, "exit status 3: out of credit", 60},
		{`true`, "printed nothing", 60},
		{`printf '\377'`, "not UTF-8", 60},
		{`yes`, "more than 1 MB", 60},
		{`sleep 600`, "no answer within 50ms", 0.05},
		{`echo 'We ship the **first** draft on Monday, whatever happens.'`, "left the text as it was", 60},
	} {
		p, e, id, _ := withAgent(t, c.script, c.timeout)
		u := p.uri("docs/plan.md")
		fails(t, e.choose(u, "Monday", askAgent), c.want)
		e.awaitHeard(protocol.MethodWindowShowMessage, c.want)
		equal(t, e.text(u), plan)
		equal(t, p.thread(id).HasEdit(), false)
	}
}

func TestTypingWhileTheAgentWorks(t *testing.T) {
	p, e, id, dir := withAgent(t, `touch "$1/started"; while [ ! -e "$1/go" ]; do sleep 0.01; done; echo Rewritten.`, 60)
	u := p.uri("docs/plan.md")
	ask, result := e.action(u, "Monday", askAgent), make(chan error)
	go func() { _, err := e.server.ExecuteCommand(t.Context(), ask); result <- err }()
	await(t, func() bool { return exists(filepath.Join(dir, "started")) }, true)
	e.replace(u, "We ship", "They ship")
	contains(t, e.hover(u, "Monday"), "Later")
	check(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o644))
	fails(t, <-result, "changed while the agent worked")
	equal(t, p.thread(id).HasEdit(), false)
}

func TestCancellingTheAgent(t *testing.T) {
	for name, cancel := range map[string]func(*fakeEditor, context.CancelFunc){
		"the request": func(_ *fakeEditor, cancelRequest context.CancelFunc) { cancelRequest() },
		"the progress": func(e *fakeEditor, _ context.CancelFunc) {
			var p protocol.WorkDoneProgressCancelParams
			check(e.t, protocol.Unmarshal([]byte(e.heard(protocol.MethodWindowWorkDoneProgressCreate)[0]), &p))
			check(e.t, e.server.WorkDoneProgressCancel(e.t.Context(), &p))
		},
		"the editor": func(e *fakeEditor, _ context.CancelFunc) { check(e.t, e.server.Exit(e.t.Context())) },
	} {
		t.Run(name, func(t *testing.T) {
			// The script's child holds the pipe open for as long as it lives.
			p, e, _, dir := withAgent(t, `sleep 600 9<"$1/pipe" & wait`, 600)
			check(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
			u := p.uri("docs/plan.md")
			ctx, cancelRequest := context.WithCancel(t.Context())
			defer cancelRequest()
			ask, result := e.action(u, "Monday", askAgent), make(chan error)
			go func() { _, err := e.server.ExecuteCommand(ctx, ask); result <- err }()
			pipe, err := os.OpenFile(filepath.Join(dir, "pipe"), os.O_WRONLY, 0) // waits for the child
			check(t, err)
			defer pipe.Close()

			cancel(e, cancelRequest)
			fails(t, <-result)
			await(t, func() bool { _, err := pipe.WriteString("."); return err != nil }, true)
			equal(t, e.text(u), plan)
			equal(t, e.heard(protocol.MethodWindowShowMessage), nil)
		})
	}
}

func TestWorkspaceSettingsNameNoCommand(t *testing.T) {
	p, u := planProject(t)
	id := p.comment("docs/plan.md", "Monday", "Later")
	e := p.edit(session{}, "docs/plan.md")
	const settings = `{"agentCommand":["echo","x"],"sidenote":{"agentCommand":["echo","x"]}}`
	check(t, e.server.DidChangeConfiguration(t.Context(), &protocol.DidChangeConfigurationParams{Settings: []byte(settings)}))
	_, actions := e.actions(u, e.find(u, "Monday"))
	equal(t, actions[askAgent].Title, "")
	ask := command("", commandAskAgent, u, arguments{ID: id})
	_, err := e.server.ExecuteCommand(t.Context(), &protocol.ExecuteCommandParams{Command: ask.Command, Arguments: ask.Arguments})
	fails(t, err, "no agent command")
	equal(t, e.heard(protocol.MethodWorkspaceConfiguration), nil)
}
