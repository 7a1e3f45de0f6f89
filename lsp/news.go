package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review/runs"
	"github.com/sidenote-lsp/sidenote/queue"
)

// news is what a workspace has to tell the person, and has told.
type news struct {
	told     map[string]bool // mentions, warnings and runs
	mentions []string        // not told yet
}

// tell shows a message in the editor.
func (s *server) tell(kind protocol.MessageType, text string) {
	// It fails only when the editor is gone.
	_ = s.client.ShowMessage(s.lifetime, &protocol.ShowMessageParams{Type: kind, Message: inert(text)})
}

// first reports whether key is new.
func (n *news) first(key string) bool {
	told := n.told[key]
	n.told[key] = true
	return !told
}

func (w *workspace) tellOnce(warning string) {
	if w.news.first(warning) {
		w.server.tell(protocol.MessageTypeWarning, warning)
	}
}

// noteDamage tells of bad lines in the queue.
func (w *workspace) noteDamage(snap *snapshot) {
	if n := len(snap.Warnings); n == 1 {
		w.tellOnce(snap.Warnings[0])
	} else if n > 1 {
		w.tellOnce(fmt.Sprintf("%s (and %d more: run sidenote list)", snap.Warnings[0], n-1))
	}
}

// noteMentions looks for new mentions of the person by someone else.
func (w *workspace) noteMentions(snap *snapshot) {
	for _, t := range snap.shown() {
		note := func(n int, by queue.Author, text string) {
			if w.mentionsUser(by, text) && w.news.first(fmt.Sprint(t.ID, " ", n)) {
				w.news.mentions = append(w.news.mentions, fmt.Sprintf("%s mentioned you at %s:%d: %s",
					name(by), snap.File, snap.line(place(t).Start)+1, shorten(queue.PlainMentions(text), 2*quoteWidth)))
			}
		}
		note(0, t.Author, t.Comment)
		for i, reply := range t.Replies {
			note(i+1, reply.Author, reply.Comment)
		}
	}
}

func (w *workspace) mentionsUser(by queue.Author, text string) bool {
	if !strings.Contains(text, "@") {
		return false
	}
	user := w.People.User().Address()
	return user != "" && (by.Kind == queue.Agent || !strings.EqualFold(by.Address(), user)) &&
		slices.ContainsFunc(queue.Thread{Comment: text}.Mentions(), func(m queue.Mention) bool { return strings.EqualFold(m.Email, user) })
}

// tellMentions makes one message of those that arrived together.
func (w *workspace) tellMentions() {
	switch mentions := w.news.mentions; len(mentions) {
	case 0:
	case 1:
		w.server.tell(protocol.MessageTypeInfo, mentions[0])
	default:
		w.server.tell(protocol.MessageTypeInfo, fmt.Sprintf("%s (and %s)", mentions[0], count(len(mentions)-1, "more mention", "more mentions")))
	}
	w.news.mentions = nil
}

// maxNamedRounds is how many files a run's line may name. More would push its outcome out of a notification.
const maxNamedRounds = 2

// noteRun remembers the last run that ended and, if it is new and tell is set, says how it went.
func (w *workspace) noteRun(tell bool) error {
	all, err := w.Runs.List()
	if len(all) == 0 {
		return err
	}
	last := slices.MaxFunc(all, func(a, b runs.Run) int { return a.ClosedAt.Compare(b.ClosedAt) })
	if last.ClosedAt.IsZero() || !w.news.first("run "+last.ID) || !tell {
		return nil
	}
	kind := protocol.MessageTypeInfo
	if last.State == runs.Failed {
		kind = protocol.MessageTypeWarning
	}
	if len(last.Rounds) > maxNamedRounds {
		last.Rounds = nil
	}
	line := last.Line()
	if answer := last.Answer; answer != "" { // It comes first, since an editor may have room for one short line.
		last.Answer = ""
		line = "The agent says: " + strings.Join(strings.Fields(answer), " ") + " · " + last.Line()
	}
	w.server.tell(kind, line)
	return nil
}
