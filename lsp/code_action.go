package lsp

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/edits"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// CodeAction offers commands, never edits: editors do not check an edit's version, so it is built when it is chosen.
func (s *server) CodeAction(ctx context.Context, p *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	m := menu{server: s, uri: p.TextDocument.URI, actions: []protocol.CommandOrCodeAction{}}
	if only := p.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return m.actions, nil
	}
	s.mu.Lock()
	s.guessCursor(s.buffers[m.uri], &p.Range.Start)
	s.mu.Unlock()
	var err error
	if m.snapshot, err = s.query(ctx, m.uri); m.snapshot == nil {
		return m.actions, err
	}
	selection := m.fromProtocol(p.Range)
	threads := m.at(selection)
	// In code, the light bulb and the preferred fix belong to the language's own server.
	m.modest = m.Doc.Format() == document.Plain
	if len(threads) == 0 && m.modest && p.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic {
		return m.actions, nil
	}
	if len(threads) == 0 { // anywhere on a comment's line is near enough
		threads = slices.DeleteFunc(m.shown(), func(t *view.Thread) bool { return m.line(place(t).Start) != m.line(selection.Start) })
	}
	threads = threads[:min(len(threads), maxThreadsAtOnce)]
	m.several = len(threads) > 1
	for _, t := range threads {
		m.addEdit(t)
	}
	if n := len(m.withEdits()); n > 1 && slices.ContainsFunc(threads, func(t *view.Thread) bool { return t.HasEdit() }) {
		m.add(nil, fmt.Sprintf("Apply all %d suggestions in this file", n), commandApplyAll, arguments{})
	}
	for _, t := range threads {
		m.addThread(t)
	}
	m.addAttach(selection)
	return m.actions, nil
}

// A menu collects the code actions for one place.
type menu struct {
	*snapshot
	server  *server
	uri     documentURI
	modest  bool // no action is the preferred one
	several bool // threads are here, so a title must say which it means
	actions []protocol.CommandOrCodeAction
}

func (m *menu) add(t *view.Thread, title, name string, args arguments) *protocol.CodeAction {
	action := &protocol.CodeAction{Title: title, Kind: new(protocol.CodeActionKindQuickFix)}
	if t != nil {
		args.ID = t.ID
		action.Diagnostics = []protocol.Diagnostic{m.diagnostic(m.uri, t)}
	}
	action.Command = command(title, name, m.uri, args)
	m.actions = append(m.actions, action)
	return action
}

// title names the thread when there is a choice.
func (m *menu) title(t *view.Thread, title string) string {
	if m.several {
		return title + ": " + gist(t)
	}
	return title
}

func (m *menu) addEdit(t *view.Thread) {
	if !t.HasEdit() {
		return
	}
	title := "Apply " + editName(t) + ": " + gist(t)
	if len(t.Places) > 0 && t.Proposal == nil {
		title += fmt.Sprintf(" in %d places", 1+len(t.Places))
	}
	if _, err := m.Edits(*t); err == nil {
		m.add(t, title, commandApply, arguments{Wording: t.Wording()}).IsPreferred = new(!m.modest)
	} else if m.server.can.disabledActions {
		m.add(t, title, commandApply, arguments{}).Disabled.Reason = inert(err.Error())
	}
}

func (m *menu) addThread(t *view.Thread) {
	for _, candidate := range t.Place.Candidates[:min(len(t.Place.Candidates), maxThreadsAtOnce)] {
		at := m.Doc.Position(candidate.Start)
		m.add(t, m.title(t, fmt.Sprintf("Attach to line %d, column %d", at.Line, at.Column)), commandMove, m.target(candidate))
	}
	if len(m.server.settings.AgentCommand) > 0 && t.Comment != "" && !t.HasEdit() && t.Placed() && !t.IsWhole() {
		m.add(t, m.title(t, "Ask the agent to apply this comment"), commandAskAgent, arguments{})
	}
	if t.HasEdit() {
		m.add(t, m.title(t, "Reject "+editName(t)), commandReject, arguments{})
	}
	m.add(t, m.title(t, "Resolve comment"), commandResolve, arguments{})
	if t.For == queue.Human {
		m.add(t, m.title(t, "Hand to the agent"), commandHandOver, arguments{For: queue.Agent})
	} else {
		m.add(t, m.title(t, "Send to the agent now"), commandSend, arguments{})
		m.add(t, m.title(t, "Hand to a human"), commandHandOver, arguments{For: queue.Human})
	}
	m.add(t, m.title(t, "Show in the preview"), commandOpenPreview, arguments{})
}

// addAttach offers the selection to the nearest comments that have lost their place.
func (m *menu) addAttach(selection document.Range) {
	// In Helix the cursor itself is a selection of one character.
	if _, size := utf8.DecodeRuneInString(m.text[selection.Start:]); selection.End-selection.Start <= size {
		return
	}
	threads := slices.DeleteFunc(m.shown(), func(t *view.Thread) bool { return !t.IsAdrift() })
	distance := func(t *view.Thread) int { return max(t.Place.Near-selection.Start, selection.Start-t.Place.Near) }
	slices.SortStableFunc(threads, func(a, b *view.Thread) int { return distance(a) - distance(b) })
	for _, t := range threads[:min(len(threads), maxThreadsAtOnce)] {
		m.add(t, "Attach "+gist(t)+" to the selection", commandMove, m.target(selection))
	}
}

// target names a range so that it means the same text after the buffer has changed.
func (s *snapshot) target(r document.Range) arguments {
	return arguments{Range: new(s.toProtocol(r)), Revision: s.Doc.Revision()}
}

// withEdits returns the shown threads that have a suggestion or a proposal.
func (s *snapshot) withEdits() (all []edits.Shown) {
	for _, t := range s.shown() {
		if t.HasEdit() {
			all = append(all, edits.Shown{Key: t.Key()})
		}
	}
	return all
}
