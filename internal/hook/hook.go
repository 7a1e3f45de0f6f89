// Package hook reviews the plan that a coding agent hands to a hook, and answers in that agent's format. Each agent has a
// file that says where its plan is and how it is told.
//
// Only a verdict is ever printed. With no output an agent goes on to its own prompt, so that is what every failure gives.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/plans"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
)

// An agent is one coding agent's hook format.
type agent struct {
	title string
	// read returns the plan in a hook's input, or nil if the call is not about one.
	read     func(input []byte) (*Plan, error)
	sendBack func(reason string) any
	// approve gets the plan's final text, which only an agent that decides is handed.
	approve func(p *Plan, text string) any
	// decides says that a hook's yes is final, and can carry the plan with notes. Any other agent asks the user again.
	decides bool
}

// MaxInput bounds a hook's input, and a line of a transcript. It holds the largest plan, escaped.
const MaxInput = 40 << 20

var agents = map[string]agent{"claude": claude, "gemini": gemini, "codex": codex, "copilot": copilot}

// Agents returns the names that [Read] takes.
func Agents() []string { return slices.Sorted(maps.Keys(agents)) }

// A Plan is what an agent wants a verdict on.
type Plan struct {
	// Folder is where the agent works.
	Folder string

	agent, session, text string
	toolInput            map[string]json.RawMessage
}

// Read returns the plan in an agent's hook input, or nil if the call is not about one.
func Read(name string, input []byte) (*Plan, error) {
	a, known := agents[name]
	if !known {
		return nil, fmt.Errorf("%q has no plan hook; give one of %s", name, strings.Join(Agents(), ", "))
	}
	p, err := a.read(input)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the plan from %s: %w", a.title, err)
	case p == nil:
		return nil, nil
	case p.session == "":
		return nil, errors.New("the hook's input names no session")
	}
	p.agent = name
	return p, nil
}

// An Asker shows files to the reviewer, and hands their verdict to deliver.
type Asker func(ctx context.Context, ask runs.Ask, deliver func(*handoff.Batch) error) error

// Review stores the plan, waits for the verdict, and prints the agent's answer.
func (p *Plan) Review(ctx context.Context, w *review.Workspace, ask Asker, out io.Writer) error {
	a, file, encoder := agents[p.agent], p.fileIn(w), json.NewEncoder(out)
	if !a.decides && w.Runs.LastApproved(file) == document.Revision(p.text) { // It is back, having been given the notes.
		return encoder.Encode(a.approve(p, p.text))
	}
	if err := w.Plans.Put(ctx, file, p.text); err != nil {
		return err
	}
	return ask(ctx, runs.Ask{Files: []string{file}, Agent: a.title, AsksAgain: !a.decides}, func(batch *handoff.Batch) error {
		return encoder.Encode(p.answer(a, batch, w.Plans.Text(file)))
	})
}

// fileIn returns the plan's document. A conversation keeps to one until that is approved and a plan with another title comes.
func (p *Plan) fileIn(w *review.Workspace) string {
	name := p.agent + "-" + document.Revision(p.session)[:8]
	file := plans.FileFor(name)
	for n := 2; ; n++ {
		next := plans.FileFor(fmt.Sprint(name, "-", n))
		if w.Plans.Text(next) == "" {
			if w.Runs.LastApproved(file) != "" && plans.Title(w.Plans.Text(file)) != plans.Title(p.text) {
				return next
			}
			return file
		}
		file = next
	}
}

const (
	changesLead = "The user reviewed your plan and asks for changes. Revise the plan to answer each point, keep its title, and present it again. " +
		"Line numbers are those of the plan.\n\n"
	notesLead = "The user approved your plan, with the notes below. Present the same plan again, unchanged, so that they can confirm it. " +
		"Then follow these notes as you carry it out.\n\n"
	notesHeading = "\n\n## Notes from the user, who approved this plan\n\nFollow them as you carry it out.\n\n"
)

// answer puts a verdict into the agent's format. text is the plan as the reviewer left it.
func (p *Plan) answer(a agent, batch *handoff.Batch, text string) any {
	switch said := batch.Feedback(); {
	case batch.Verdict != runs.Approved:
		return a.sendBack(changesLead + said)
	case said == "":
		return a.approve(p, text)
	case a.decides:
		return a.approve(p, strings.TrimRight(text, "\r\n")+notesHeading+said+"\n")
	default: // Its yes carries no words, so the notes must go as a refusal.
		return a.sendBack(notesLead + said)
	}
}

type object = map[string]any
