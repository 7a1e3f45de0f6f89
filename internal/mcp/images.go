package mcp

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
)

// addImageTool registers a tool whose result is followed by images, since a client may have no way to read a file.
func addImageTool[In, Out any](s *server, verb string, does effect, description string, images func(Out) []handoff.Image, call func(context.Context, In) (Out, error)) {
	sdk.AddTool(s.sdk, describe[In, Out](s, verb, does, description),
		func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
			out, err := call(ctx, in)
			if err != nil {
				return nil, out, err
			}
			// The SDK repeats the result as text only when there is no other content, and then with its keys sorted.
			text, err := json.Marshal(out)
			content := append([]sdk.Content{&sdk.TextContent{Text: string(text)}}, contentOf(images(out))...)
			return &sdk.CallToolResult{Content: content}, out, err
		})
}

func contentOf(images []handoff.Image) (content []sdk.Content) {
	for _, image := range images {
		content = append(content, &sdk.TextContent{Text: image.Caption}, &sdk.ImageContent{Data: image.PNG, MIMEType: "image/png"})
	}
	return content
}

func imagesOfBatch(pulled pullResult) []handoff.Image { return pulled.Images }

func imagesOfCrop(cropped handoff.Cropped) []handoff.Image {
	if cropped.PNG == nil {
		return nil
	}
	return []handoff.Image{{Caption: cropped.Message, PNG: cropped.PNG}}
}

type cropResult struct {
	handoff.Cropped
	Next string `json:"next,omitempty"`
}

type imagesInput struct {
	ID string `json:"id,omitempty" jsonschema:"a visual comment's id or ref; default: all images of the batch that you pulled"`
	inFile
}

func (s *server) addImageTools() {
	addImageTool(s, "crop", reads, "See a visual comment: a screenshot with a ring on its spot, or else its coordinates.",
		func(r cropResult) []handoff.Image { return imagesOfCrop(r.Cropped) },
		func(_ context.Context, in threadName) (r cropResult, err error) {
			if r.Cropped, err = s.crop(in.ID, in.inFile); r.PNG != nil {
				r.Next = "If no image came with this result, call sidenote_images with this id."
			}
			return r, err
		})
	// Claude Code, Codex and OpenCode show only the structured part of a result that has one. So this tool has none.
	sdk.AddTool(s.sdk, describe[imagesInput, any](s, "images", reads, "See the screenshots of your batch, or of one visual comment, each with its caption."),
		func(_ context.Context, _ *sdk.CallToolRequest, in imagesInput) (*sdk.CallToolResult, any, error) {
			images, none, err := s.images(in)
			if len(images) == 0 {
				return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: none}}}, nil, err
			}
			return &sdk.CallToolResult{Content: contentOf(images)}, nil, err
		})
}

func (s *server) crop(id string, in inFile) (handoff.Cropped, error) {
	key, err := s.lookup(id, in)
	if err != nil {
		return handoff.Cropped{}, err
	}
	return handoff.Crop(s.ws, key)
}

// images also returns what to say if there are none.
func (s *server) images(in imagesInput) (_ []handoff.Image, none string, err error) {
	if in.ID != "" {
		cropped, err := s.crop(in.ID, in.inFile)
		return imagesOfCrop(cropped), cropped.Message, err
	}
	if pages := s.pages(); pages != nil {
		return pages[0].Images, "The batch has no images.", nil
	}
	return nil, "", errNotPulled
}
