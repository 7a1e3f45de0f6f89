package lsp

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// renamesOfFiles leaves out folders, whose files are followed by their content.
var renamesOfFiles = protocol.FileOperationRegistrationOptions{Filters: []protocol.FileOperationFilter{{
	Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**/*", Matches: protocol.FileOperationPatternKindFile},
}}}

// DidRenameFiles takes each file's threads along.
func (s *server) DidRenameFiles(ctx context.Context, p *protocol.RenameFilesParams) (err error) {
	release(ctx)
	for _, f := range p.Files {
		if from, to := uri.URI(f.OldURI), uri.URI(f.NewURI); from.IsFile() && to.IsFile() && !isFolder(to.FsPath()) {
			err = errors.Join(err, s.renamed(ctx, from.FsPath(), to.FsPath()))
		}
	}
	return err
}

func (s *server) renamed(ctx context.Context, from, to string) error {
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
	keys, err := w.Store.OnceOn(old)
	if err != nil || len(keys) == 0 {
		return err
	}
	return w.Carry(ctx, w.People.User(), file, keys...)
}
