package preview

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/queue"
)

// maxRequest holds the largest comment and suggestion, escaped, with the anchor of a long selection.
const maxRequest = 2 << 20

// A call is one request from the page.
type call struct {
	ctx      context.Context
	by       visitor
	file     string // the page's document; "" on the index
	inChange bool
	surface  surface
}

// key addresses one of the page's threads. Another file may hold the same id, and is never meant.
func (c call) key(id string) store.Key { return store.Key{File: c.file, ID: id} }

func (s *Server) routeAPI(mux *http.ServeMux) {
	w := s.workspace
	mux.HandleFunc("GET /api/opening", handle(s, func(c call, _ struct{}) (any, error) { return c.surface.opening() }))
	for name, handler := range map[string]http.HandlerFunc{
		"line":      handle(s, s.line),
		"locate":    handle(s, locate),
		"highlight": handle(s, highlightBlock),
		"lines":     handle(s, s.highlightLines),
		"others":    handle(s, s.others),
		"sighted":   handle(s, s.sighted),
		"link":      handle(s, s.link),
		"dead":      handle(s, s.dead),
		"try":       handle(s, s.try),
		"text":      handle(s, s.text),
		"matches":   handle(s, s.matches),
		"rebase":    handle(s, s.rebase),
		"element":   handle(s, s.element),
		"revised":   handle(s, s.revised),
		"people":    handle(s, s.people),
		"join":      handle(s, s.join),
		"linkable":  handle(s, s.linkable),
		"export":    handle(s, s.export),
		"unsent":    handle(s, s.unsent),

		"add":     handle(s, s.add),
		"whole":   handle(s, s.addWhole),
		"putback": handle(s, s.putBack),
		"capture": handleUpTo(s, maxCaptureRequest, s.capture),
		"paste":   handleUpTo(s, maxCaptureRequest, s.paste),
		"move":    handle(s, s.move),
		"reply":   handle(s, s.reply),
		"edit":    handle(s, s.edit),
		"hand":    handle(s, s.hand),
		"accept":  handle(s, s.accept),
		"each":    handle(s, s.each),
		"reveal":  handle(s, s.reveal),
		"resolve": onThread(s, func(ctx context.Context, by queue.Author, key store.Key) error {
			return w.Threads.Resolve(ctx, by, key, false)
		}),
		"undo":    onThread(s, w.Edits.Undo),
		"reopen":  onThread(s, w.Threads.Reopen),
		"reject":  onThread(s, w.Threads.Reject),
		"delete":  handle(s, s.delete),
		"restore": onThread(s, w.Threads.Restore),

		"allow":   handle(s, ownerOnly("allow that", s.allow)),
		"sharing": handle(s, s.aboutSharing),
		"share":   handle(s, ownerOnly("share it", s.share)),

		"send":    handle(s, s.send),
		"approve": handle(s, ownerOnly("approve", s.approve)),
		"cancel":  handle(s, s.cancel),
		"end":     handle(s, ownerOnly("end it", s.end)),
	} {
		mux.HandleFunc("POST /api/"+name, handler)
	}
}

// handle checks the token, decodes a request, and answers with JSON: the result, or {"error": ...}.
func handle[Request any](s *Server, do func(call, Request) (any, error)) http.HandlerFunc {
	return handleUpTo(s, maxRequest, do)
}

func handleUpTo[Request any](s *Server, limit int64, do func(call, Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		by, err := s.identify(r, credentialsOf(r))
		if err != nil {
			writeError(w, http.StatusUnauthorized, err)
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			writeError(w, http.StatusRequestEntityTooLarge, fmt.Errorf("the request is larger than %d MB", limit>>20))
			return
		}
		var request Request
		if err == nil && len(body) > 0 {
			err = json.Unmarshal(body, &request)
		}
		address := changeAddressOf(r.URL.Query())
		c := call{ctx: r.Context(), by: by, inChange: address.diff != ""}
		if err == nil {
			c.file, err = s.fileFor(by, address, r.URL.Query().Get("file"))
		}
		var result any
		if err == nil {
			c.surface = s.surfaceFor(by, c.file, address)
			result, err = do(c, request)
		}
		if err != nil {
			writeError(w, http.StatusBadRequest, err)
			return
		}
		if result == nil {
			result = struct{}{}
		}
		writeJSON(w, http.StatusOK, result)
	}
}

// ownerOnly refuses a guest. action completes "only the person who opened the review can".
func ownerOnly[Request any](action string, do func(call, Request) (any, error)) func(call, Request) (any, error) {
	return func(c call, r Request) (any, error) {
		if c.by.guest {
			return nil, errors.New("only the person who opened the review can " + action)
		}
		return do(c, r)
	}
}

func onThread(s *Server, do func(context.Context, queue.Author, store.Key) error) http.HandlerFunc {
	return handle(s, func(c call, r struct{ ID string }) (any, error) { return nil, do(c.ctx, c.by.Author, c.key(r.ID)) })
}

func writeError(w http.ResponseWriter, status int, err error) {
	writeJSON(w, status, map[string]string{"error": err.Error()})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = encodeJSON(w, value) // The browser has gone.
}

// encodeJSON leaves HTML unescaped, which would otherwise double a document's size. It is never read as HTML.
func encodeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
