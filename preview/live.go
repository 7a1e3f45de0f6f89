package preview

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

const (
	// closeRefused tells the page not to try again.
	closeRefused = 4403
	// maxReason is what fits in a close frame.
	maxReason = 120
	// maxHello holds the chunk keys of the largest document.
	maxHello = 16 << 20
	// helloTimeout is how long a connection may stay without showing a token.
	helloTimeout = 10 * time.Second
	// writeTimeout drops a page that has stopped reading. It reconnects when it wakes.
	writeTimeout = 30 * time.Second
)

// hello is the only message that a page sends.
type hello struct {
	Token, File string
	Have        []string // the keys of the chunks that it holds
}

// upgrader leaves Origin to sameOrigin, which has seen the request.
var upgrader = websocket.Upgrader{WriteBufferSize: 32 << 10, CheckOrigin: func(*http.Request) bool { return true }}

// serveLive keeps one page up to date. Each has its own subscription and goroutine, so a slow one delays no other.
func (s *Server) serveLive(w http.ResponseWriter, r *http.Request) {
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered.
	}
	defer conn.Close()
	// When the server stops, the session gets a moment to say whether the review has ended.
	defer context.AfterFunc(s.closing, func() { time.AfterFunc(shutdownGrace, func() { _ = conn.Close() }) })()

	var first hello
	conn.SetReadLimit(maxHello)
	if conn.SetReadDeadline(time.Now().Add(helloTimeout)) != nil || conn.ReadJSON(&first) != nil {
		return
	}
	by, err := s.identify(r, credentials{Token: first.Token})
	address := changeAddressOf(r.URL.Query())
	if err == nil {
		first.File, err = s.fileFor(by, address, first.File)
	}
	if err != nil {
		reason := []byte(err.Error())
		message := websocket.FormatCloseMessage(closeRefused, strings.ToValidUTF8(string(reason[:min(len(reason), maxReason)]), ""))
		_ = conn.WriteControl(websocket.CloseMessage, message, time.Now().Add(time.Second))
		return
	}

	s.pages.Add(1)
	defer s.pages.Add(-1)
	ctx, gone := context.WithCancel(s.closing)
	defer gone()
	go func() {
		defer gone()
		_ = conn.SetReadDeadline(time.Time{})
		_, _, _ = conn.NextReader() // Only the end of the connection is expected.
	}()
	session := &session{Server: s, by: by, file: first.File, surface: s.surfaceFor(by, first.File, address), have: first.Have, push: func(message any) error {
		_ = conn.SetWriteDeadline(time.Now().Add(writeTimeout))
		writer, err := conn.NextWriter(websocket.TextMessage)
		if err != nil {
			return err
		}
		return errors.Join(encodeJSON(writer, message), writer.Close())
	}}
	_ = session.run(ctx) // The page reconnects.
}
