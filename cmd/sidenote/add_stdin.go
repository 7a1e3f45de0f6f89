package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// maxRequest bounds a line of `add --stdin`: room for a comment, a quote and a wording, escaped.
const maxRequest = 2 << 20

func readRequests(in io.Reader) (requests []handoff.Request, lines []int, err error) {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, maxRequest)
	line := 1
	for ; scanner.Scan(); line++ {
		text := bytes.TrimSpace(bytes.TrimPrefix(scanner.Bytes(), []byte(plaintext.BOM)))
		if len(text) == 0 {
			continue
		}
		var request handoff.Request
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		switch err := decoder.Decode(&request); {
		case !utf8.Valid(text):
			return nil, nil, badLine(line, errors.New("the text is not UTF-8"))
		case err != nil:
			return nil, nil, badLine(line, fmt.Errorf("not a valid request: %w", err))
		case decoder.InputOffset() < int64(len(text)):
			return nil, nil, badLine(line, errors.New("text follows the JSON object"))
		case request.File == "":
			return nil, nil, badLine(line, errors.New("file is missing"))
		}
		requests, lines = append(requests, request), append(lines, line)
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return nil, nil, badLine(line, fmt.Errorf("it is longer than the limit of %d MB", maxRequest>>20))
	}
	return requests, lines, scanner.Err()
}

func badLine(line int, err error) error {
	return fmt.Errorf("line %d: %w; nothing was added", line, err)
}
