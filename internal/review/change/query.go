package change

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Query returns the part of a page's address that names a change against a commit, such as "diff=base:main&path=docs".
func (s Spec) Query() string {
	query := url.Values{"diff": {"base:" + s.Base}}
	for _, name := range s.Paths {
		if name != "." {
			query.Add("path", name)
		}
	}
	return strings.NewReplacer("%3A", ":", "%2F", "/", "+", "%20").Replace(query.Encode())
}

// First returns the file to begin with: the first in the tree that a person wrote. It is "" for an empty change.
func (c *Change) First() string {
	if len(c.Files) == 0 {
		return ""
	}
	rank := func(f *File) string {
		folder, name := path.Split(strings.ToLower(f.Name))
		if f.Generated || f.Opaque != "" {
			folder = "\xff" + folder
		}
		return folder + "\x00" + name
	}
	return slices.MinFunc(c.Files, func(a, b *File) int { return cmp.Compare(rank(a), rank(b)) }).Name
}
