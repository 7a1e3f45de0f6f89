package lsp

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// renamesOfFiles leaves out folders, whose queues go along by themselves.
var renamesOfFiles = protocol.FileOperationRegistrationOptions{Filters: []protocol.FileOperationFilter{{
	Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**/*", Matches: protocol.FileOperationPatternKindFile},
}}}

// DidRenameFiles takes each file's threads along.
func (s *server) DidRenameFiles(_ context.Context, p *protocol.RenameFilesParams) (err error) {
	for _, f := range p.Files {
		if from, to := uri.URI(f.OldURI), uri.URI(f.NewURI); from.IsFile() && to.IsFile() && !isFolder(to.FsPath()) {
			err = errors.Join(err, s.renamed(from.FsPath(), to.FsPath()))
		}
	}
	return err
}

func (s *server) renamed(from, to string) error {
	s.mu.Lock()
	w, old, err := s.locate(from)
	s.mu.Unlock()
	if err != nil {
		return err
	}
	file, err := w.Rel(to)
	if err != nil || file == old {
		return err
	}
	ids, err := w.IDs(old)
	if err != nil || len(ids) == 0 {
		return err
	}
	return w.Carry(w.User(), file, ids...)
}
