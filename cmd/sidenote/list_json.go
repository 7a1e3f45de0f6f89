package main

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/sidenote-lsp/sidenote/internal/handoff"
	"github.com/sidenote-lsp/sidenote/internal/parallel"
)

// threadsAtOnce is how many threads a processor encodes before it waits its turn to write them.
const threadsAtOnce = 64

// printListingJSON prints what [printJSON] would, without the warnings. Encoding is a third of the time that a long list
// takes, so it is spread over the processors.
func printListingJSON(out io.Writer, listing handoff.Listing) error {
	var frame bytes.Buffer
	err := printJSON(&frame, handoff.Listing{Threads: []handoff.ThreadJSON{}, SetAside: listing.SetAside})
	write := func(text []byte) {
		if err == nil {
			_, err = out.Write(text)
		}
	}
	head, tail, _ := strings.Cut(frame.String(), "[]")
	write([]byte(head + "["))

	chunks := slices.Collect(slices.Chunk(listing.Threads, threadsAtOnce))
	written := make([]sync.WaitGroup, len(chunks))
	for i := range written {
		written[i].Add(1)
	}
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	parallel.Each(len(chunks), func(i int) {
		defer written[i].Done()
		array := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(array)
		array.Reset()
		failure := printJSON(array, chunks[i])
		if i > 0 {
			written[i-1].Wait()
			write([]byte(","))
		}
		err = cmp.Or(err, failure)
		write(bytes.Trim(array.Bytes(), "[]\n"))
	})
	write([]byte("]" + tail))
	return err
}
