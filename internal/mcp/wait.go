package mcp

import (
	"context"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/review/runs"
)

const (
	// Some clients cancel a call after 30 s and the common SDK after 60, progress or not.
	defaultWait = 24 * time.Second
	longestWait = 55 * time.Second
	// shortestWait keeps an agent from polling in a tight loop.
	shortestWait  = 2 * time.Second
	progressEvery = 5 * time.Second
)

type waitInput struct {
	Timeout *float64 `json:"timeout,omitempty" jsonschema:"seconds; default 24, and kept between 2 and 55"`
}

func (in waitInput) length() time.Duration {
	if in.Timeout == nil {
		return defaultWait
	}
	seconds := min(max(*in.Timeout, shortestWait.Seconds()), longestWait.Seconds())
	return time.Duration(seconds * float64(time.Second))
}

type waitResult struct {
	handoff.Status
	TimedOut bool    `json:"timedOut"`
	Timeout  float64 `json:"timeout" jsonschema:"the seconds that were allowed"`
}

func (s *server) addWaitTool() {
	tool := describe[waitInput, waitResult](s, "wait", reads,
		"Block until the reviewer sends a batch or ends the review. It takes nothing. A time-out is normal: call it again.")
	sdk.AddTool(s.sdk, tool, func(call context.Context, req *sdk.CallToolRequest, in waitInput) (*sdk.CallToolResult, waitResult, error) {
		ctx, stop := context.WithTimeout(call, in.length())
		defer stop()
		if token := req.Params.GetProgressToken(); token != nil {
			quiet := make(chan struct{})
			go func() {
				defer close(quiet)
				sendProgress(ctx, req.Session, token, in.length())
			}()
			defer func() { stop(); <-quiet }()
		}
		status, err := s.ws.Runs.Wait(ctx)
		result := waitResult{Status: handoff.StatusOf(status), Timeout: in.length().Seconds()}
		if result.TimedOut = status.Gate == runs.GateIdle || status.Gate == runs.GateLeased; result.TimedOut {
			result.Message += " Call sidenote_wait again."
		}
		return nil, result, err
	})
}

func sendProgress(ctx context.Context, session *sdk.ServerSession, token any, total time.Duration) {
	tick := time.NewTicker(progressEvery)
	defer tick.Stop()
	for waited := time.Duration(0); ; waited += progressEvery {
		// A client that has gone ends ctx too.
		_ = session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
			ProgressToken: token, Progress: waited.Seconds(), Total: total.Seconds(), Message: "Waiting for the reviewer to send",
		})
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
	}
}
