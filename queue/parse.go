package queue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/parallel"
	"github.com/sidenote-lsp/sidenote/internal/quickjson"
)

// maxID is comment-review's limit on an id, in characters.
const maxID = 128

// A log is what has been read of one file.
type log struct {
	name     string
	read     []Line
	problems []string
	lines    int
}

// parse adds the lines of data. A bad line is skipped and reported with its number.
func (l *log) parse(data []byte) {
	// There is room for more, so that the lines stay where they are when some are appended.
	if more := bytes.Count(data, []byte("}\n")); len(l.read)+more > cap(l.read) {
		l.read = slices.Grow(l.read, more+(len(l.read)+more)/8)
	}
	raws := make([][]byte, 0, min(linesAtOnce, bytes.Count(data, []byte("\n"))+1))
	for line := range bytes.Lines(data) {
		if raws = append(raws, Trim(line)); len(raws) == linesAtOnce {
			l.parseLines(raws)
			raws = raws[:0]
		}
	}
	l.parseLines(raws)
}

// linesAtOnce is how many lines are parsed side by side. It bounds the room that a file of bad lines takes.
const linesAtOnce = 1024

func (l *log) parseLines(raws [][]byte) {
	l.read = slices.Grow(l.read, len(raws))
	parsed, errs := l.read[len(l.read):][:len(raws)], make([]error, len(raws))
	parallel.Each(len(raws), func(i int) {
		if len(raws[i]) > 0 {
			errs[i] = parsed[i].parse(raws[i])
		}
	})
	for i, err := range errs {
		if l.lines++; err != nil {
			l.report(err)
		} else if len(raws[i]) > 0 {
			l.read = append(l.read, parsed[i])
		}
	}
}

// Trim returns a stored line without its line end, and without the byte order mark that a union merge can leave at the
// start of any line.
func Trim(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))) }

// ParseLine reads one trimmed line of a log. It keeps a copy, so raw may be a buffer that is used again.
func ParseLine(raw []byte) (l Line, err error) {
	err = l.parse(bytes.Clone(raw))
	return l, err
}

// maxProblems keeps a file that is not a queue at all from filling the screen.
const maxProblems = 20

func (l *log) report(err error) {
	switch {
	case len(l.problems) < maxProblems:
		l.problems = append(l.problems, fmt.Sprintf("%s:%d: skipped: %v", l.name, l.lines, err))
	case len(l.problems) == maxProblems:
		l.problems = append(l.problems, fmt.Sprintf("%s:%d: skipped, as are any later bad lines", l.name, l.lines))
	}
}

// parse reads one record. Its Kind is empty when this version does not know it. The record points into raw, which must
// never change.
func (l *Line) parse(raw []byte) error {
	*l = Line{Raw: slices.Clip(raw)}
	r := &l.Record
	if !utf8.Valid(raw) || bytes.IndexByte(raw, 0) >= 0 {
		return errors.New("the line is not UTF-8")
	}
	if !bytes.HasPrefix(raw, []byte("{")) {
		if bytes.IndexAny(raw, "<=>|") == 0 {
			return errors.New("a merge conflict marker; the records around it are read")
		}
		return errors.New("not a JSON object")
	}
	if !quickjson.Decode(raw, r) {
		*r = Record{}
		if err := json.Unmarshal(raw, r); err != nil && !isStrangersField(r, err) {
			return fmt.Errorf("not a whole record: %w", err)
		}
	}
	r.clip()
	if r.Kind, r.Artifact = classify(r), baseName(r.Artifact); r.Kind == "" {
		return nil
	}
	if id := r.ThreadID(); id == "" && r.Kind != KindShare || utf8.RuneCountInString(id) > maxID {
		return fmt.Errorf("an id must have 1 to %d characters", maxID)
	}
	if r.Artifact == "" || r.Artifact == "." || r.Artifact == ".." {
		return errors.New("the record names no document in artifact")
	}
	return nil
}

// clip takes the spare capacity from a record's raw values, so that appending to one cannot overwrite the rest of its line.
func (r *Record) clip() {
	r.Anchor = slices.Clip(r.Anchor)
	if r.Page != nil {
		r.Page.Evidence = slices.Clip(r.Page.Evidence)
	}
	if r.Places != nil {
		for i, place := range *r.Places {
			(*r.Places)[i].Anchor = slices.Clip(place.Anchor)
		}
	}
}

// isStrangersField reports whether err is only about a field that another writer, or a later
// format, uses in its own way. Such a field is unknown to us, and the rest has been decoded.
func isStrangersField(r *Record, err error) bool {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	return ok && r.V != version && mismatch.Field != "comment" && mismatch.Field != "deleted"
}

func classify(r *Record) Kind {
	if r.Entry != nil && r.ID == "" && r.Thread != "" {
		r.Entry = nil
	}
	switch r.Kind {
	case KindReply, KindResolve, KindReopen, KindConsumed, KindProposal, KindMove, KindRoute, KindApplied, KindRename, KindShare,
		KindOrigin, KindAmend:
		if r.V != 0 || r.Entry == nil {
			return r.Kind
		}
	case "", KindComment, KindEdit, KindDelete, KindRestore, KindMarker:
	default:
		if r.V != 0 || r.Entry == nil {
			return ""
		}
	}
	switch {
	case r.Consumed:
		return KindMarker
	case r.Deleted:
		return KindDelete
	case r.Kind == KindEdit || r.Kind == KindRestore:
		return r.Kind
	}
	return KindComment
}

// baseName strips the folders of a path that any system wrote.
func baseName(artifact string) string {
	separators := "/"
	if strings.HasPrefix(artifact, `\\`) || strings.Index(artifact, `:\`) == 1 {
		separators = `/\`
	}
	return artifact[strings.LastIndexAny(artifact, separators)+1:]
}
