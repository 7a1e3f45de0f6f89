package change

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/git"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// rules are what git's attributes and settings say of one file.
type rules struct {
	converted, lfs bool
	generated      string
}

func rulesOf(checkout *git.Checkout, entries []git.Entry) func(file string) rules {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.File
	}
	attributes := checkout.Attributes(names, "text", "eol", "filter", "linguist-generated")
	automatic := slices.Contains([]string{"true", "input", "yes", "on", "1"}, strings.ToLower(checkout.Setting("core.autocrlf")))
	return func(file string) rules {
		a := attributes[file]
		return rules{a["text"] != "unset" && (automatic || a["text"] != "" || a["eol"] != ""), a["filter"] == "lfs", a["linguist-generated"]}
	}
}

// compare reads the files that may differ, and keeps those that do. kept has the old sides that are not the commit's.
func (c Changes) compare(checkout *git.Checkout, base git.Base, entries []git.Entry, kept map[string]side, last *Change) (*Change, error) {
	entries = slices.DeleteFunc(entries, func(e git.Entry) bool { return tree.IsOwn(e.File) })
	if err := checkCount(len(slices.DeleteFunc(slices.Clone(entries), isDoubtful))); err != nil {
		return nil, err
	}
	last = cmp.Or(last, &Change{read: &reading{}})
	ruled := make(chan func(string) rules, 1)
	go func() { ruled <- rulesOf(checkout, entries) }()
	read, err := c.readSides(checkout, entries, last.read)
	rulesFor := <-ruled
	if err != nil {
		return nil, err
	}
	change := &Change{Base: base, read: read}
	add := func(name, oldName string, old, now side) {
		f, known := last.File(name)
		if !known || f.Name != name || f.OldName != oldName || f.old != old || f.now != now || f.Converted != rulesFor(name).converted {
			f = newFile(name, oldName, old, now, rulesFor(name))
		}
		change.Files = append(change.Files, f)
	}
	var gone, come []named
	for _, e := range entries {
		old, isKept := kept[e.File]
		now := read.disk[e.File].side
		if !isKept {
			old = read.committed(e)
		} else if old.mode != "" && now.mode != "" && old.opaque == now.opaque {
			old.mode = now.mode // Whether a file may be run is for git to say, and it was not asked then.
		}
		switch {
		case old.mode == now.mode && isSame(old, now, rulesFor(e.File)):
		case old.mode == "":
			come = append(come, named{e.File, now})
		case now.mode == "":
			gone = append(gone, named{e.File, old})
		default:
			add(e.File, "", old, now)
		}
	}
	for _, pair := range findRenames(gone, come) {
		add(come[pair.B].name, gone[pair.A].name, gone[pair.A].side, come[pair.B].side)
		gone[pair.A].name, come[pair.B].name = "", ""
	}
	for _, f := range gone {
		if f.name != "" {
			add(f.name, "", f.side, side{})
		}
	}
	for _, f := range come {
		if f.name != "" {
			add(f.name, "", side{}, f.side)
		}
	}
	slices.SortFunc(change.Files, func(a, b *File) int { return strings.Compare(a.Name, b.Name) })
	return change, checkCount(len(change.Files))
}

// isDoubtful reports whether git knows only that a file was touched.
func isDoubtful(e git.Entry) bool { return e.OldMode != "" && e.Mode != "" && e.Object == "" }

func checkCount(files int) error {
	if files > MaxFiles {
		return fmt.Errorf("the change has %d files, and the limit is %d; name some paths, give a nearer base, or have git ignore what is generated", files, MaxFiles)
	}
	return nil
}

// isSame reports whether git would find no difference, once it had converted the file on disk.
func isSame(old, now side, r rules) bool {
	switch {
	case old.object != "" && now.object != "":
		return old.object == now.object
	case old.opaque == Large && now.opaque == "" && old.stamp != "":
		return old.stamp == document.Revision(now.text)
	case old.opaque == Large || old.opaque == Unreadable || now.opaque == Large || now.opaque == Unreadable:
		return old.name() == now.name()
	case r.lfs && old.text != now.text:
		sum := sha256.Sum256([]byte(now.text))
		return strings.Contains(old.text, "\noid sha256:"+hex.EncodeToString(sum[:])+"\n")
	}
	return old.text == now.text || r.converted && old.text == plaintext.CRLFToLF(now.text)
}
