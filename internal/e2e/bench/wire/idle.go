package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"go.lsp.dev/uri"
)

const manyOpened = "after opening and closing 1,000 files of 40 KB"

// idleAfter is longer than a server waits before it rests.
const idleAfter = 10 * time.Second

// measureIdle reads the memory of a server that has one document open, and then again once many others have come and gone.
func measureIdle(root string) {
	w, text := commented(root, size{bytes: 400_000, comments: 10})
	check(w.Close())
	c := startServer()
	defer c.stop()
	c.initialize(root)
	c.open(uri.File(w.Abs(file)), text)
	c.await(`"version":1,`)
	report := func(when string) {
		time.Sleep(idleAfter)
		status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", c.process.Process.Pid)))
		mb := func(field string) float64 {
			return must(strconv.ParseFloat(string(regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)) / 1024
		}
		fmt.Printf("| Idle language server, resident memory | %s | %.1f MB | | the binary's own pages: %.1f MB |\n", when, mb("VmRSS"), mb("RssFile"))
	}
	report("400 KB, 10 comments")
	other := prose(40_000)
	for i := range 1000 {
		name := filepath.Join(root, fmt.Sprint(i, ".md"))
		check(os.WriteFile(name, []byte(other), 0o644))
		c.open(uri.File(name), other)
		c.call("textDocument/codeLens", object{"textDocument": object{"uri": uri.File(name)}})
		c.notify("textDocument/didClose", object{"textDocument": object{"uri": uri.File(name)}})
	}
	report(manyOpened)
}
