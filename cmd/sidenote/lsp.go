package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/lsp"
	"github.com/sidenote-lsp/sidenote/preview"
)

func newLSPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server, for an editor",
		Long: `Run the language server on stdin and stdout. An editor starts it; docs/editors.md has the set-up for
VS Code, Neovim, Helix and Emacs. It starts the preview when the editor first asks for it.`,
		Example: "  sidenote lsp",
		Args:    args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// The command's own stdout is filtered for terminals, which would break the framing.
			return lsp.Serve(cmd.Context(), interruptible(os.Stdin, os.Stdout), lsp.Options{
				Version: version(),
				Log:     cmd.ErrOrStderr(),
				StartPreview: func(w *review.Workspace) (lsp.Preview, error) {
					return preview.Start(w, preview.Options{})
				},
			})
		},
	}
	cmd.Flags().Bool("stdio", true, "accepted because some editors pass it; there is no other transport")
	return cmd
}

// interruptible joins in and out into a stream whose Close ends a pending Read, which closing stdin does not.
func interruptible(in io.Reader, out io.Writer) io.ReadWriteCloser {
	r, w := io.Pipe()
	go func() {
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
	}()
	return struct {
		io.ReadCloser
		io.Writer
	}{r, out}
}
