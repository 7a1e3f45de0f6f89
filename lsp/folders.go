package lsp

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// A folder is one of the editor's workspace folders.
type folder struct {
	path string // as the editor spells it
	real string // with symlinks resolved
	root string // of the workspace that it lies in
}

// within returns path relative to dir, if it lies there.
func within(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

func (s *server) DidChangeWorkspaceFolders(_ context.Context, p *protocol.DidChangeWorkspaceFoldersParams) error {
	uris := func(folders []protocol.WorkspaceFolder) (list []documentURI) {
		for _, f := range folders {
			list = append(list, f.URI)
		}
		return list
	}
	return s.changeFolders(uris(p.Event.Added), uris(p.Event.Removed))
}

func (s *server) changeFolders(added, removed []documentURI) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, u := range removed {
		s.folders = slices.DeleteFunc(s.folders, func(f folder) bool { return f.path == u.FsPath() })
	}
	var errs []error
	for _, u := range added {
		if u.IsFile() {
			errs = append(errs, s.addFolder(u.FsPath()))
		}
	}
	s.dropUnused()
	return errors.Join(errs...)
}

// addFolder opens a folder's workspace and searches it for comments in the background. s.mu is held.
func (s *server) addFolder(path string) error {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	root, err := tree.FindRoot(resolved)
	if err != nil {
		return err
	}
	w, err := s.workspaceAt(root)
	if err != nil {
		return err
	}
	s.folders = append(s.folders, folder{path, resolved, root})
	s.background.Go(w.search)
	return nil
}

// locate finds the workspace that a path belongs to, opening it if need be, and the path's name there. s.mu is held.
func (s *server) locate(path string) (*workspace, string, error) {
	root, err := tree.FindRoot(path)
	if err != nil {
		return nil, "", err
	}
	// With nothing to mark a root, FindRoot gives the file's own folder; the editor's folder is the better answer.
	if !exists(filepath.Join(root, ".git")) && !exists(filepath.Join(root, ".sidenote")) {
		for _, f := range s.folders {
			if _, ok := within(f.root, root); ok {
				root = f.root
			}
		}
	}
	w, err := s.workspaceAt(root)
	if err != nil {
		return nil, "", err
	}
	file, err := w.Rel(path)
	return w, file, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// uriOf names a file that is not open as the editor would: through its workspace folder, which may be a symlink.
// s.mu is held.
func (s *server) uriOf(path string) documentURI {
	for _, f := range s.folders {
		if rel, ok := within(f.real, path); ok {
			return uri.File(filepath.Join(f.path, rel))
		}
	}
	return uri.File(path)
}

// inFolders reports whether a workspace holds one of the editor's folders, or is nested in one. s.mu is held.
func (s *server) inFolders(w *workspace) bool {
	return slices.ContainsFunc(s.folders, func(f folder) bool {
		_, ok := within(f.root, w.Root())
		return ok
	})
}

// dropUnused lets go of the workspaces that no folder, buffer or preview needs, and of their watches. s.mu is held.
func (s *server) dropUnused() {
	maps.DeleteFunc(s.workspaces, func(_ string, w *workspace) bool {
		unused := !s.inFolders(w) && len(w.buffers) == 0 && w.preview == nil
		if unused {
			w.cancel()
		}
		return unused
	})
}

// closeWorkspaces closes every workspace and waits for it. No other can be opened afterwards.
func (s *server) closeWorkspaces() {
	s.mu.Lock()
	open := s.workspaces
	s.workspaces = nil
	s.mu.Unlock()
	for _, w := range open {
		w.cancel()
		<-w.closed
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
