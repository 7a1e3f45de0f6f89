package lsp

import (
	"bytes"
	"hash/maphash"
	"strconv"

	"go.lsp.dev/protocol"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

// An encoder writes one file's diagnostics as JSON. A keystroke moves most of them and changes few, so all of a diagnostic
// but its range is copied from the last time. A new comment moves none, so then the ranges are copied too. The zero value is ready.
type encoder struct{ last, spare encoding }

// An encoding is the params of a notification, and where each diagnostic is in them.
type encoding struct {
	params  []byte
	entries []entry
	mapper  *mapper
}

type entry struct {
	wording
	at               document.Range
	start, rest, end int    // in params: its opening brace, the comma after its range, and just past its closing brace
	message          uint64 // a hash
}

// A wording is all that a diagnostic depends on, its range aside. It is zero for one that has to be written afresh.
type wording struct {
	thread                 *queue.Thread
	placed, changed, spent bool
}

func wordingOf(s *snapshot, t *view.Thread) wording {
	if s.Problem != nil || t.Place.State == anchor.Ambiguous { // Its candidates have positions of their own.
		return wording{}
	}
	return wording{thread: t.Thread, placed: t.Place.State.Placed(), changed: t.Place.State == anchor.Changed, spent: t.Spent}
}

// noRange is how a diagnostic with a zero range starts.
const noRange = `{"range":{"start":{"line":0,"character":0},"end":{"line":0,"character":0}}`

// encode returns the params of a notification, which hold until the next call, and a hash of its messages alone.
func (e *encoder) encode(s *snapshot, to recipient, threads []*view.Thread) (params []byte, messages uint64, err error) {
	empty, err := protocol.Marshal(&protocol.PublishDiagnosticsParams{URI: to.uri, Version: to.version, Diagnostics: []protocol.Diagnostic{}})
	if err != nil {
		return nil, 0, err
	}
	head, tail, _ := bytes.Cut(empty, []byte(`"diagnostics":[`))
	out, entries := append(append(e.spare.params[:0], head...), `"diagnostics":[`...), e.spare.entries[:0]
	earlier := e.last.finder()
	for i, t := range threads {
		if i > 0 {
			out = append(out, ',')
		}
		now := entry{wording: wordingOf(s, t), at: place(t), start: len(out)}
		old := earlier(now.wording)
		if old != nil && old.at == now.at && e.last.mapper == s.mapper {
			out = append(out, e.last.params[old.start:old.rest]...)
		} else {
			out = appendRange(out, s.toProtocol(now.at))
		}
		if now.rest = len(out); old != nil {
			out, now.message = append(out, e.last.params[old.rest:old.end]...), old.message
		} else {
			d := s.diagnostic(to.uri, t)
			d.Range = protocol.Range{}
			whole, err := protocol.Marshal(&d)
			if err != nil {
				return nil, 0, err
			}
			out, now.message = append(out, whole[len(noRange):]...), maphash.String(seed, string(d.Message.(protocol.String)))
		}
		now.end = len(out)
		entries, messages = append(entries, now), messages+now.message
	}
	e.last, e.spare = encoding{append(out, tail...), entries, s.mapper}, e.last
	e.spare.mapper = nil // It would keep a whole old text in memory.
	return e.last.params, messages, nil
}

// finder returns a function that finds the entry with a wording, or nil. It is quickest when asked in the entries' order.
func (e encoding) finder() func(wording) *entry {
	var indexes map[*queue.Thread]int
	next := 0
	return func(w wording) *entry {
		if next >= len(e.entries) || e.entries[next].thread != w.thread {
			if indexes == nil {
				indexes = make(map[*queue.Thread]int, len(e.entries))
				for i := range e.entries {
					indexes[e.entries[i].thread] = i
				}
			}
			i, ok := indexes[w.thread]
			if !ok {
				return nil
			}
			next = i
		}
		if next++; w.thread == nil || e.entries[next-1].wording != w {
			return nil
		}
		return &e.entries[next-1]
	}
}

// appendRange starts a diagnostic.
func appendRange(out []byte, r protocol.Range) []byte {
	out = appendPosition(append(out, `{"range":{"start":`...), r.Start)
	return append(appendPosition(append(out, `,"end":`...), r.End), '}')
}

func appendPosition(out []byte, p protocol.Position) []byte {
	out = strconv.AppendUint(append(out, `{"line":`...), uint64(p.Line), 10)
	return append(strconv.AppendUint(append(out, `,"character":`...), uint64(p.Character), 10), '}')
}
