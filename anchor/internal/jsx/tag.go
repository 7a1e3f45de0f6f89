package jsx

import "bytes"

// A Span is some bytes of the text. End is exclusive.
type Span struct{ Start, End int }

// A Tag is <Name prop="value">, </Name> or <Name />. The name of <> is empty.
type Tag struct {
	Span
	Name                 Span
	Props                []Prop
	Closing, SelfClosing bool
}

// A Prop is a property of a tag. Value is what stands between its quotes, and is empty for any other sort of value.
type Prop struct{ Name, Value Span }

// maxProps is far more than any real tag has, and keeps a hostile one small.
const maxProps = 200

// ScanTag reads the tag that starts at an offset. Each further line of it may start with as many ">" as quotes says.
// If there is no tag, End is how far it looked.
func ScanTag(text []byte, at, quotes int) (t Tag, ok bool) {
	s := tagScanner{text: text, at: at + 1, quotes: quotes}
	t.Start, t.Closing = at, s.take('/')
	if t.Name = s.name(); t.Name.Start == t.Name.End && s.peek() != '>' {
		return Tag{Span: Span{at, s.at}}, false
	}
	for ok = true; ok; {
		s.skipSpace()
		if t.SelfClosing = !t.Closing && s.take('/'); t.SelfClosing {
			s.skipSpace()
		}
		if ok = s.take('>'); ok || t.Closing || t.SelfClosing {
			break
		}
		var p Prop
		p, ok = s.prop()
		t.Props, ok = append(t.Props, p), ok && len(t.Props) < maxProps
	}
	t.End = s.at
	return t, ok
}

type tagScanner struct {
	text       []byte
	at, quotes int
}

func (s *tagScanner) peek() byte {
	if s.at < len(s.text) {
		return s.text[s.at]
	}
	return 0
}

func (s *tagScanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

func (s *tagScanner) skipSpace() {
	for markers := 0; ; {
		switch {
		case s.take('\n'):
			markers = s.quotes
		case markers > 0 && s.take('>'):
			markers--
		case !s.take(' ') && !s.take('\t'):
			return
		}
	}
}

func (s *tagScanner) name() Span {
	start := s.at
	for c := s.peek(); isLetter(c) || c == '_' || c == '$' || s.at > start && (c >= '0' && c <= ':' || c == '-' || c == '.'); c = s.peek() {
		s.at++
	}
	return Span{start, s.at}
}

func (s *tagScanner) prop() (p Prop, ok bool) {
	if p.Name = s.name(); s.peek() == '{' && p.Name.Start == p.Name.End { // {...rest}
		s.at, ok = Expression(s.text, s.at)
		return p, ok
	}
	if s.skipSpace(); p.Name.Start == p.Name.End || !s.take('=') {
		return p, p.Name.Start < p.Name.End
	}
	switch s.skipSpace(); s.peek() {
	case '{':
		s.at, ok = Expression(s.text, s.at)
	case '"', '\'':
		value, _, closed := bytes.Cut(s.text[s.at+1:], s.text[s.at:s.at+1])
		p.Value = Span{s.at + 1, s.at + 1 + len(value)}
		s.at, ok = min(p.Value.End+1, len(s.text)), closed
	}
	return p, ok
}
