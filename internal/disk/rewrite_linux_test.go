package disk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func document(t *testing.T, mode os.FileMode) (*os.Root, string) {
	dir := t.TempDir()
	file := filepath.Join(dir, "a.md")
	root, err := os.OpenRoot(dir)
	if err = errors.Join(err, os.WriteFile(file, []byte("old text"), mode), os.Mkdir(filepath.Join(dir, "state"), 0o777)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { root.Close() })
	return root, file
}

func wantContent(t *testing.T, file, want string) {
	t.Helper()
	if got, err := os.ReadFile(file); string(got) != want {
		t.Errorf("%s has %q, %v; want %q", file, got, err, want)
	}
}

func TestRewriteChangesOnlyTheContent(t *testing.T) {
	for _, linked := range []bool{false, true} {
		root, file := document(t, 0o750)
		_ = os.Chown(file, 1234, 5678) // Only root can.
		hasAttribute := unix.Setxattr(file, "user.tag", []byte("red"), 0) == nil
		names := []string{file}
		if linked {
			names = append(names, file+".link")
			if err := os.Link(file, names[1]); err != nil {
				t.Fatal(err)
			}
		}
		before, _ := os.Stat(file)
		if err := errors.Join(root.WriteFile("state/spare", []byte("left by a kill"), 0o600), Rewrite(root, "a.md", "state/spare", "old text", "new")); err != nil {
			t.Fatal(err)
		}
		for _, name := range names {
			wantContent(t, name, "new")
		}
		after, _ := os.Stat(file)
		was, is := before.Sys().(*syscall.Stat_t), after.Sys().(*syscall.Stat_t)
		if was.Mode != is.Mode || was.Uid != is.Uid || was.Gid != is.Gid || os.SameFile(before, after) != linked {
			t.Errorf("linked %v: the file went from %+v to %+v", linked, was, is)
		}
		if size, err := unix.Getxattr(file, "user.tag", make([]byte, 8)); hasAttribute && size != len("red") {
			t.Errorf("linked %v: the attribute is gone: %v", linked, err)
		}
		if _, err := root.Stat("state/spare"); err == nil {
			t.Error("the spare file stays")
		}
	}
}

func TestRewriteRefuses(t *testing.T) {
	for reason, c := range map[string]struct {
		mode   os.FileMode
		before string
	}{"is read-only": {0o444, "old text"}, "changed while": {0o644, "older text"}} {
		root, file := document(t, c.mode)
		if err := Rewrite(root, "a.md", "state/spare", c.before, "new"); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
		wantContent(t, file, "old text")
	}
}
