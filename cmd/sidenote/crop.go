package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
)

func newCropCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "crop ID",
		Short: "Draw a visual comment's screenshot, and print its path",
		Long: "Draw a visual comment's screenshot, with a ring on the spot, and print the PNG's path.\n" +
			"Without a capture it prints \"There is no picture\", the reason and the coordinates, and exits 0.",
		Example: "  sidenote crop 3f2a\n  sidenote crop 3f2a -o chart.png",
		Args:    args(1, 1),
	}
	output := cmd.Flags().StringP("output", "o", "", "write the PNG to this `FILE` instead of into .sidenote")
	cmd.RunE = a.in(func(cmd *cobra.Command, ws *review.Workspace, args []string) error {
		key, err := a.lookup(ws, args[0])
		if err != nil {
			return err
		}
		cropped, err := handoff.Crop(ws, key)
		switch {
		case err != nil:
			return err
		case cropped.PNG == nil:
			fmt.Fprintln(cmd.OutOrStdout(), cropped.Message)
			return nil
		case *output != "":
			cropped.Path, err = *output, os.WriteFile(*output, cropped.PNG, 0o666)
		default:
			cropped.Path, err = ws.KeepCrop(cmd.Context(), key, cropped.PNG)
		}
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), cropped.Path)
			fmt.Fprintln(cmd.ErrOrStderr(), cropped.Message)
		}
		return err
	})
	return a.takesID(cmd)
}
