package mcp

import (
	"errors"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review"
)

type leased struct {
	Lease string `json:"lease,omitempty" jsonschema:"the lease from pull; the call then fails if the batch is no longer yours"`
}

type pathsInput struct {
	Paths []string `json:"paths,omitempty" jsonschema:"files or folders; default: the whole workspace"`
}

type pullInput struct {
	Resume bool `json:"resume,omitempty" jsonschema:"take over the batch in progress, under a new lease"`
}

type markInput struct {
	Ref string `json:"ref" jsonschema:"a mark's ref, or a thread's id"`
	leased
}

type progressInput struct {
	Refs []string `json:"refs"`
	leased
}

type deferInput struct {
	markInput
	Reason string `json:"reason" jsonschema:"your question, or why it was not done; the reviewer sees it as a reply"`
}

type failInput struct {
	Reason string `json:"reason"`
	leased
}

func reported(run review.Run, err error) (handoff.Report, error) { return handoff.ReportOf(run), err }

func (s *server) addRunTools() {
	addTool(s, "status", reads, "Say whether a batch of review comments is ready. To block until one is, use sidenote_wait.",
		func(struct{}) (handoff.Status, error) {
			status, err := s.ws.Status()
			return handoff.StatusOf(status), err
		})
	addImageTool(s, "pull", records, "Take the next batch: its marks, each with its source and thread, the reviewer's own edits, and screenshots.",
		imagesOfBatch, func(in pullInput) (handoff.Batch, error) {
			batch, err := handoff.Pull(s.ws, in.Resume)
			if none, ok := errors.AsType[*review.NoBatchError](err); ok && none.Status.Gate != review.GateLeased {
				err = errors.New(handoff.StatusOf(none.Status).Message)
			}
			if err != nil {
				return handoff.Batch{}, err
			}
			return *batch, nil
		})
	addTool(s, "show", reads, "Read one mark as it is now, just before you edit. It fails if the reviewer withdrew the mark.",
		func(in markInput) (handoff.Shown, error) {
			shown, err := handoff.Show(s.ws, in.Lease, in.Ref)
			if err != nil {
				return handoff.Shown{}, err
			}
			return *shown, nil
		})
	addTool(s, "progress", records, "Report marks as done, each as it lands. That resolves their threads. It refuses a mark with a new reply until you show it.",
		func(in progressInput) (handoff.Report, error) { return reported(s.ws.Progress(in.Lease, in.Refs...)) })
	addTool(s, "defer", records, "Answer a mark that you will not do now, and leave it open. Do this rather than guess.",
		func(in deferInput) (handoff.Report, error) { return reported(s.ws.Defer(in.Lease, in.Ref, in.Reason)) })
	addTool(s, "done", records, "Close the run. Then call sidenote_wait again.",
		func(in leased) (handoff.Report, error) { return reported(s.ws.Finish(in.Lease, review.RunDone, "")) })
	addTool(s, "fail", records, "Close the run as failed, and tell the reviewer why.",
		func(in failInput) (handoff.Report, error) {
			return reported(s.ws.Finish(in.Lease, review.RunFailed, in.Reason))
		})
	addTool(s, "send", records, "Freeze the open, unsent comments into a batch, as the reviewer's Send button does. With none, marks is 0.",
		func(in pathsInput) (review.Sent, error) {
			files, err := s.files(in.Paths...)
			if err != nil {
				return review.Sent{}, err
			}
			return handoff.Send(s.ws, files)
		})
	addTool(s, "summary", reads, "Give the review's totals, and each comment that is still open.",
		func(struct{}) (handoff.Totals, error) { return handoff.Summarise(s.ws) })
}
