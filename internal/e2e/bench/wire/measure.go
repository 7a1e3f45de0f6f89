package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"go.lsp.dev/uri"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/view"
	"github.com/sidenote-lsp/sidenote/queue"
)

const (
	file = "doc.md"
	// pause stands for the time between a fast typist's keys. Without it, one round's tail is timed in the next.
	pause = 50 * time.Millisecond
)

// commented writes a document with comments spread through it, and returns the workspace as another process has it.
func commented(root string, s size) (*review.Workspace, string) {
	text := prose(s.bytes)
	check(os.WriteFile(filepath.Join(root, file), []byte(text), 0o644))
	w := must(review.Open(root))
	var drafts []review.Draft
	for i := range s.comments {
		drafts = append(drafts, draft(text, i*len(text)/(s.comments+1), fmt.Sprint("Is this the right word? ", i)))
	}
	must(w.Add(context.Background(), w.People.User(), drafts...))
	return w, text
}

// draft comments on the first run of three plain words after an offset.
func draft(text string, offset int, comment string) review.Draft {
	at := threeWords.FindStringIndex(text[offset:])
	r := document.Range{Start: offset + at[0] + 1, End: offset + at[1] - 1}
	return review.Draft{Target: view.Target{File: file, Range: r}, Type: queue.Comment, Comment: comment}
}

func measureDocument(root string, s size) {
	w, text := commented(root, s)
	defer w.Close()
	c := startServer()
	defer c.stop()
	u := uri.File(w.Abs(file))
	c.initialize(root)
	c.open(u, text)
	c.await(`"version":1,`)

	// Comments come first, while the buffer is the file.
	random := rand.New(rand.NewPCG(3, 4))
	var arrivals, syncs samples
	log := must(os.Create(filepath.Join(root, "baseline.log")))
	defer log.Close()
	for i := range min(s.rounds, 50) {
		time.Sleep(pause)
		comment := fmt.Sprintf("New comment %d.", i)
		d := draft(text, random.IntN(len(text)*9/10), comment)
		arrivals.time(func() {
			must(w.Add(context.Background(), w.People.User(), d))
			c.await(comment)
		})
		syncs.time(func() {
			must(log.Write(make([]byte, 1024)))
			check(log.Sync())
		})
	}

	version := 1
	edits := measureEdits(c, u, text, max(3, s.rounds/20), &version)

	// Bursts of ten keys, each at the end of a random line of prose. The baseline runs in turn, under the same load.
	var keystrokes, renders samples
	lines, source := strings.Split(text, "\n"), []byte(text)
	parse := parser.New(parser.WithExtensions(extension.NewGFMParser()))
	render := html.New(html.WithExtensions(extension.NewGFMHTMLRenderer()))
	for i, line := 0, 0; i < s.rounds; i++ {
		for picked := i%10 != 0; !picked; picked = strings.HasSuffix(lines[line], ".") {
			line = random.IntN(len(lines))
		}
		key := edit{line: line, from: len(lines[line]), text: " and then x"[i%10:][:1]}
		lines[line] += key.text
		time.Sleep(pause)
		var published []byte
		keystrokes.time(func() { published = c.change(u, key, &version) })
		if placed := bytes.Count(published, []byte(`"severity":3`)); placed != s.comments+len(arrivals) {
			panic(fmt.Sprintf("%d of %d comments kept their place", placed, s.comments+len(arrivals)))
		}
		time.Sleep(pause)
		renders.time(func() { check(render.Render(io.Discard, source, parse.Parse(source))) })
	}
	row("Keystroke to diagnostics", s.name, keystrokes, "goldmark parse and render", renders)
	row("The slowest other edit ("+slowest(edits)+")", s.name, edits[slowest(edits)], "goldmark parse and render", renders)
	row("Comment to diagnostic", s.name, arrivals, "goldmark parse and render", renders)
	row("The same, beside the disk", s.name, arrivals, "append and sync 1 KB", syncs)
}

const largeRepository = "100,000 files"

// measureStart times from starting the process to its answer, beside the same in an empty repository.
func measureStart(root string) {
	w, _ := commented(root, sizes[0])
	check(w.Close())
	for i := range 100_000 {
		dir := filepath.Join(root, fmt.Sprint("d", i/2500), fmt.Sprint("d", i/50))
		if i%50 == 0 {
			check(os.MkdirAll(dir, 0o755))
		}
		check(os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".txt")), nil, 0o644))
	}
	var large, small samples
	start := func(into *samples, root string) {
		var c *client
		into.time(func() {
			c = startServer()
			c.initialize(root)
		})
		if into == &large {
			c.await(file)
		}
		c.stop()
	}
	inRepository(func(empty string) {
		for range 20 {
			start(&large, root)
			start(&small, empty)
		}
	})
	row("Process start to `initialize` answered", largeRepository, large, "an empty repository", small)
}
