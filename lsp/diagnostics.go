package lsp

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
)

// methodChangedOnDisk tells a plugin that a buffer with no unsaved edits no longer matches its file.
const methodChangedOnDisk = "sidenote/changedOnDisk"

// A publication is what the editor was last told about a file, as hashes.
type publication struct {
	sent     map[documentURI]uint64 // of each notification
	messages uint64                 // of the diagnostics without their positions
	encoder  *encoder
}

var seed = maphash.MakeSeed()

// publish brings a file's diagnostics up to date.
func (w *workspace) publish(reader review.Reader, file string) error {
	closed, mine := w.claim(file)
	if !mine || w.isUncommentedCode(reader, file) {
		return w.send(file, nil, "")
	}
	snap, err := w.snapshotBy(reader, file)
	if errors.Is(err, protocol.ErrContentModified) {
		return nil // the edit that overtook this one has marked the file again
	} else if err != nil {
		w.tellOnce(err.Error())
		return err
	}
	messages := w.published[file].messages
	if err := w.send(file, snap, closed); err != nil {
		return err
	}
	if w.noteDamage(snap); w.published[file].messages != messages {
		w.noteMentions(snap)
	}
	return w.reportStale(snap)
}

// claim reports whether w is the one to publish a file, and gives the file's URI when it is not open. The file of a
// nested repository is handed to that repository's workspace.
func (w *workspace) claim(file string) (closed documentURI, mine bool) {
	s := w.server
	s.mu.Lock()
	defer s.mu.Unlock()
	if dropped := s.workspaces[w.Root()] != w; dropped || len(w.buffers[file]) > 0 {
		return "", !dropped
	}
	if owner, name, err := s.locate(w.Abs(file)); err == nil && owner != w {
		owner.touch(name)
		return "", false
	}
	return s.uriOf(w.Abs(file)), true
}

// A recipient is one of the names under which the editor knows a file.
type recipient struct {
	uri     documentURI
	version protocol.Optional[int32]
}

// recipients returns the snapshot's buffers, or else the URI of its closed file, if that is known.
func (s *snapshot) recipients(closed documentURI) (all []recipient) {
	for _, b := range s.buffers {
		all = append(all, recipient{b.uri, protocol.NewOptional(b.version)})
	}
	if len(all) == 0 && closed != "" {
		all = append(all, recipient{uri: closed})
	}
	return all
}

// send publishes a snapshot's diagnostics where they say something new, and clears the file's other URIs. snap may be nil.
func (w *workspace) send(file string, snap *snapshot, closed documentURI) error {
	s, before := w.server, w.published[file]
	now := publication{sent: map[documentURI]uint64{}, encoder: before.encoder}
	var threads []*view.Thread
	if snap != nil {
		threads = snap.shown()
	}
	if len(threads) > 0 {
		if now.encoder == nil {
			now.encoder = new(encoder)
		}
		for _, to := range snap.recipients(closed) {
			params, messages, err := now.encoder.encode(snap, to, threads)
			if now.sent[to.uri] = maphash.Bytes(seed, params); err == nil && now.sent[to.uri] != before.sent[to.uri] {
				err = s.conn.Notify(s.lifetime, protocol.MethodTextDocumentPublishDiagnostics, jsonrpc2.RawMessage(params))
			}
			if now.messages += messages; err != nil {
				return err
			}
		}
		if len(snap.buffers) == 0 {
			now.encoder = nil // A closed file gets no keystrokes, so its encoding is not worth its memory.
		}
	}
	for u := range before.sent {
		if _, kept := now.sent[u]; !kept {
			if err := s.client.PublishDiagnostics(s.lifetime, &protocol.PublishDiagnosticsParams{URI: u, Diagnostics: []protocol.Diagnostic{}}); err != nil {
				return err
			}
		}
	}
	if now.messages != before.messages {
		wake(s.stale)
	}
	if w.published[file] = now; len(now.sent) == 0 {
		delete(w.published, file)
	}
	return nil
}

func (s *snapshot) diagnostic(u documentURI, t *view.Thread) protocol.Diagnostic {
	d := protocol.Diagnostic{
		Range:    s.toProtocol(place(t)),
		Severity: protocol.DiagnosticSeverityInformation,
		Code:     protocol.String(t.ID),
		Source:   protocol.NewOptional("sidenote"),
		Message:  protocol.String(message(t)),
	}
	if errors.Is(s.Problem, fs.ErrNotExist) && !t.IsOld() {
		d.Message = protocol.String(message(t) + "\nThe file is gone. " + review.RenameHint)
	}
	if t.IsAdrift() {
		d.Severity = protocol.DiagnosticSeverityWarning
	}
	for n, candidate := range t.Place.Candidates {
		d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{
			Location: protocol.Location{URI: u, Range: s.toProtocol(candidate)},
			Message:  fmt.Sprintf("Possible place %d of %d", n+1, len(t.Place.Candidates)),
		})
	}
	return d
}

// reportStale tells a plugin to reload a buffer that another program has overtaken. Neovim does not notice by itself.
func (w *workspace) reportStale(snap *snapshot) error {
	s := w.server
	if !s.settings.Plugin || len(snap.buffers) == 0 || snap.Unsaved {
		return nil
	}
	disk, err := w.View(snap.File)
	if err != nil || disk.Unsaved || disk.Problem != nil || disk.Doc.Source() == snap.Doc.Source() {
		return err
	}
	for _, b := range snap.buffers {
		err = errors.Join(err, s.conn.Notify(s.lifetime, methodChangedOnDisk, protocol.TextDocumentIdentifier{URI: b.uri}))
	}
	return err
}
