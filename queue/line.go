package queue

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
)

// A Line is a record together with its stored form. Copy lines, not records, from one log to another: a line keeps the
// fields and kinds that this version does not know.
type Line struct {
	// Record has an empty Kind if the kind is unknown.
	Record
	// Raw is the JSON, without a line end. It is nil for a new record.
	Raw []byte
}

// Placed returns the line as it would be written in a document's log.
func (l Line) Placed(document string) (Line, error) { return l.placed(document, slug(document, nil)) }

// placed returns the line as it is written in a document's log, which has the given slug.
func (l Line) placed(document, slug string) (Line, error) {
	if l.Raw == nil && l.RID == "" {
		l.V, l.RID = version, uuid.NewString()
	} else if l.Raw == nil && l.V == 0 { // A new record whose writer chose its rid.
		l.V = version
	}
	if l.Artifact = document; l.Entry != nil {
		l.Entry = new(*l.Entry)
		l.Slug = slug
	}
	var out bytes.Buffer
	var err error
	if l.Raw == nil {
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(l.Record)
	} else {
		err = replaceFields(&out, l.Raw, map[string]string{"artifact": document, "slug": slug})
	}
	l.Raw = bytes.TrimSpace(out.Bytes())
	return l, err
}

// replaceFields copies a JSON object, with new values for some of the top-level fields that it has.
func replaceFields(out io.Writer, object []byte, values map[string]string) error {
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true)}
	from, to := jsontext.NewDecoder(bytes.NewReader(object), lenient...), jsontext.NewEncoder(out, lenient...)
	for {
		token, err := from.ReadToken()
		if err == nil {
			err = to.WriteToken(token)
		}
		if err != nil || token.Kind() == '}' {
			return err
		}
		if token.Kind() == '{' {
			continue
		}
		text, replaced := values[token.String()]
		value, err := from.ReadValue()
		if replaced {
			value, _ = jsontext.AppendQuote(nil, text) // Bytes that are not UTF-8 are replaced, as in a new record.
		}
		if err := errors.Join(err, to.WriteValue(value)); err != nil {
			return err
		}
	}
}
