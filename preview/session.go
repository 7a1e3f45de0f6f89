package preview

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"time"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A session is what one connected page shows, and so what must be pushed to it when the workspace changes.
type session struct {
	*Server
	by      visitor
	file    string // "" on the index
	surface surface
	push    func(message any) error

	have     []string         // the keys of the page's chunks
	sent     []document.Chunk // those chunks, once it has all of a revision
	versions map[string]int   // of assets
	status   statusPush
	progress progressPush
	listed   documentsPush
	counts   countsPush
}

type welcomePush struct {
	Type        string          `json:"type"`
	User        queue.Author    `json:"user"`
	Address     string          `json:"address"` // by which the user is mentioned
	Guest       bool            `json:"guest"`
	Editor      bool            `json:"editor"`
	Audience    queue.Party     `json:"audience"` // of a new comment
	PullRequest int             `json:"pullRequest,omitempty"`
	Workspace   string          `json:"workspace"`
	Libraries   map[string]bool `json:"libraries"`
	Frame       *frameAddress   `json:"frame,omitempty"`
	App         *appAddress     `json:"app,omitempty"`
}

func (s *session) run(ctx context.Context) error {
	changes := s.workspace.Events.Subscribe()
	defer changes.Close()
	defer s.workspace.Text.Hold(s.file)()
	s.versions = s.assets.versions()
	welcome := welcomePush{
		Type: "welcome", User: s.by.Author, Address: s.by.Address(), Guest: s.by.guest, Editor: s.editorOf(s.by) != nil,
		Workspace: filepath.Base(s.workspace.Root()), Libraries: Libraries(), Audience: s.audience(),
	}
	if s.options.Pulled != nil {
		welcome.PullRequest = s.options.Pulled.Number
	}
	s.surface.greet(&welcome)
	if err := s.push(welcome); err != nil {
		return err
	}
	first := event.Change{Files: []string{s.file}, Runs: true}
	if focus := s.unseen.Take().Focus; focus != nil && focus.File == s.file {
		first.Focus = focus
	}
	if err := s.update(first); err != nil {
		return err
	}
	if err := s.pushTotals(); err != nil {
		return err
	}
	if !s.by.guest {
		defer s.workspace.Presence.Show(s.file)()
	}
	if s.file != "" {
		s.workspace.Runs.Look(s.file)
	}
	return s.follow(ctx, changes)
}

// follow pushes the workspace's changes until the page or the server goes.
func (s *session) follow(ctx context.Context, changes *event.Subscription) error {
	var tick <-chan time.Time
	if _, inChange := s.surface.(*changeSurface); inChange {
		ticker := time.NewTicker(rereadEvery)
		defer ticker.Stop()
		tick = ticker.C
	}
	var totalsDue <-chan time.Time
	for {
		var err error
		select {
		case <-tick:
			err = s.update(event.Change{})
		case <-changes.Ready():
			change := changes.Take()
			if err = s.update(change); change.Runs && totalsDue == nil {
				totalsDue = time.After(totalsDelay)
			}
		case <-totalsDue:
			totalsDue, err = nil, s.pushTotals()
		case <-ctx.Done():
			return s.pushStatus()
		}
		if err != nil {
			return err
		}
	}
}

// totalsDelay lets one count of the workspace's threads serve a write and the watcher's echo of it, after the page has
// drawn the write itself. A longer one would be seen as the number on Send lagging behind.
const totalsDelay = 50 * time.Millisecond

// pushTotals pushes what is counted over the whole workspace.
func (s *session) pushTotals() error { return errors.Join(s.pushStatus(), s.pushDocuments()) }

// update pushes what a change means for this page, the document first.
func (s *session) update(change event.Change) error {
	err := s.surface.update(s, change)
	if err == nil {
		err = s.pushAssets(change.Files)
	}
	if err == nil && change.Focus != nil && !s.by.guest {
		err = s.pushFocus(*change.Focus)
	}
	return err
}

// pushChanged pushes a message unless it is the same as the last of its kind.
func pushChanged[Message any](s *session, last *Message, next Message) error {
	if reflect.DeepEqual(*last, next) {
		return nil
	}
	*last = next
	return s.push(next)
}

func (s *session) pushProblem(err error) error {
	return s.push(map[string]string{"type": "problem", "text": err.Error()})
}

func (s *session) pushAssets(files []string) error {
	var changed []string
	for _, file := range files {
		if version := s.assets.version(file); version > s.versions[file] {
			s.versions[file], changed = version, append(changed, file)
		}
	}
	if changed == nil {
		return nil
	}
	return s.push(map[string]any{"type": "assets", "files": changed})
}
