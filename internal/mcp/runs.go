package mcp

import (
	"context"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
)

type leased struct {
	Lease string `json:"lease,omitempty" jsonschema:"default: that of your pull. The call fails if the batch is no longer yours"`
}

type pathsInput struct {
	Paths []string `json:"paths,omitempty" jsonschema:"files or folders; default: the whole workspace"`
}

type markInput struct {
	Ref string `json:"ref" jsonschema:"a mark's ref, or a thread's id"`
	leased
}

type showInput struct {
	markInput
	inFile
}

type progressInput struct {
	Refs []string `json:"refs"`
	leased
}

type deferInput struct {
	markInput
	Reason string `json:"reason" jsonschema:"your question, or why it was not done; the reviewer sees it as a reply"`
}

type doneInput struct {
	Message string `json:"message,omitempty" jsonschema:"a few words for the reviewer about the whole round"`
	leased
}

type failInput struct {
	Reason string `json:"reason"`
	leased
}

func reported(run runs.Run, err error) (handoff.Report, error) { return handoff.ReportOf(run), err }

func (s *server) addRunTools() {
	addTool(s, "status", reads, "Say whether a batch of review comments is ready. To block until one is, use sidenote_wait.",
		func(context.Context, struct{}) (handoff.Status, error) {
			status, err := s.ws.Runs.Status()
			return handoff.StatusOf(status), err
		})
	addImageTool(s, "pull", records, "Take the next batch: its marks, each with its source and thread, the reviewer's own edits, and screenshots. A long batch comes in pages.",
		imagesOfBatch, s.pull)
	addTool(s, "show", reads, "Read one mark as it is now, just before you edit. It fails if the reviewer withdrew the mark.",
		func(ctx context.Context, in showInput) (handoff.Shown, error) {
			file, err := s.chosen(in.inFile)
			if err != nil {
				return handoff.Shown{}, err
			}
			shown, err := handoff.Show(ctx, s.ws, in.Lease, in.Ref, file)
			if err != nil {
				return handoff.Shown{}, err
			}
			return *shown, nil
		})
	addTool(s, "progress", records, "Report marks as done, each as it lands. That resolves their threads. It refuses a mark with a new reply until you show it.",
		func(ctx context.Context, in progressInput) (handoff.Report, error) {
			return reported(s.ws.Runs.Progress(ctx, s.lease(in.Lease), in.Refs...))
		})
	addTool(s, "defer", records, "Answer a mark that you will not do now, and leave it open. Do this rather than guess.",
		func(ctx context.Context, in deferInput) (handoff.Report, error) {
			return reported(s.ws.Runs.Defer(ctx, s.lease(in.Lease), in.Ref, in.Reason))
		})
	addTool(s, "done", records, "Close the run. Then call sidenote_wait again.",
		func(ctx context.Context, in doneInput) (handoff.Report, error) {
			return s.finish(ctx, in.Lease, runs.Done, in.Message)
		})
	addTool(s, "fail", records, "Close the run as failed, and tell the reviewer why.",
		func(ctx context.Context, in failInput) (handoff.Report, error) {
			return s.finish(ctx, in.Lease, runs.Failed, in.Reason)
		})
	addTool(s, "send", records, "Freeze the open, unsent comments into a batch, as the reviewer's Send button does. With none, marks is 0.",
		func(ctx context.Context, in pathsInput) (runs.Sent, error) {
			files, err := s.files(in.Paths...)
			if err != nil {
				return runs.Sent{}, err
			}
			return handoff.Send(ctx, s.ws, files, runs.Decision{})
		})
}
