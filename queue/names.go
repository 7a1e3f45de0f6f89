package queue

import (
	"path"
	"slices"
	"strings"
)

const (
	prefix   = "feedback-"
	suffix   = ".jsonl"
	markers  = ".markers"
	consumed = ".consumed"
)

// IsLog reports whether a file of this base name holds records. comment-review's audit copies
// (*.consumed.jsonl) do not count.
func IsLog(name string) bool {
	return strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) && !strings.HasSuffix(name, consumed+suffix)
}

// slug names a document's log: by its stem, unless that could mean another file.
func slug(name string, siblings []string) string {
	reserved := func(s string) bool { return strings.HasSuffix(s, markers) || strings.HasSuffix(s, consumed) }
	own := stem(name)
	shared := slices.ContainsFunc(siblings, func(other string) bool { return other != name && stem(other) == own })
	switch {
	case own != "" && !shared && !reserved(own):
		return own
	case reserved(name):
		return name + "-"
	}
	return name
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// LogNames returns the file names that a document's logs are given: by its stem, or by its whole name.
func LogNames(document string) (names []string) {
	for _, name := range slices.Compact([]string{slug(document, nil), slug(document, []string{stem(document) + ".*"})}) {
		names = append(names, prefix+name+suffix, prefix+name+markers+suffix)
	}
	return names
}
