package mcp

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
)

// addImageTool registers a tool whose result is followed by images, since a client may have no way to read a file.
func addImageTool[In, Out any](s *server, verb string, does effect, description string, images func(Out) []handoff.Image, call func(context.Context, In) (Out, error)) {
	sdk.AddTool(s.sdk, describe[Out](verb, does, description),
		func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
			out, err := call(ctx, in)
			if err != nil || len(images(out)) == 0 {
				return nil, out, err
			}
			// The SDK repeats the result as text only when there is no other content.
			text, err := json.Marshal(out)
			content := []sdk.Content{&sdk.TextContent{Text: string(text)}}
			for _, image := range images(out) {
				content = append(content, &sdk.TextContent{Text: image.Caption}, &sdk.ImageContent{Data: image.PNG, MIMEType: "image/png"})
			}
			return &sdk.CallToolResult{Content: content}, out, err
		})
}

func imagesOfBatch(batch handoff.Batch) []handoff.Image { return batch.Images }

func imagesOfCrop(cropped handoff.Cropped) []handoff.Image {
	if cropped.PNG == nil {
		return nil
	}
	return []handoff.Image{{Caption: cropped.Message, PNG: cropped.PNG}}
}

func (s *server) addCropTool() {
	addImageTool(s, "crop", reads, "See a visual comment: a screenshot with a ring on its spot, or else its coordinates.",
		imagesOfCrop, func(_ context.Context, in threadName) (handoff.Cropped, error) {
			key, err := s.lookup(in.ID, in.inFile)
			if err != nil {
				return handoff.Cropped{}, err
			}
			return handoff.Crop(s.ws, key)
		})
}
