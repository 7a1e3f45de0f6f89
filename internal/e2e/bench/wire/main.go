// Wire measures the language server from outside, as an editor sees it: a real process, spoken to over its pipes.
// It prints rows of a Markdown table: what, at which size, the median, the 95th percentile, and the baseline.
//
//	go run ./internal/e2e/bench/wire [-only REGEXP] ./sidenote
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"
)

// A size is a document with its comments, and how often each thing is timed on it.
type size struct {
	name                    string
	bytes, comments, rounds int
}

var sizes = []size{
	{"40 KB, 100 comments", 40_000, 100, 200},
	{"400 KB, 1,000 comments", 400_000, 1_000, 100},
	{"4 MB, 10,000 comments", 4_000_000, 10_000, 100},
}

var binary string

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "run only the sizes whose name matches")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: wire [-only REGEXP] BINARY")
	}
	binary = must(filepath.Abs(flag.Arg(0)))
	wanted := must(regexp.Compile(*only))
	for _, s := range sizes {
		if wanted.MatchString(s.name) {
			inRepository(func(root string) { measureDocument(root, s) })
		}
	}
	if wanted.MatchString(largeRepository) {
		inRepository(measureStart)
	}
	if runtime.GOOS == "linux" && wanted.MatchString(manyOpened) {
		inRepository(measureIdle)
	}
}

func inRepository(measure func(root string)) {
	root := must(os.MkdirTemp("", "sidenote-bench-"))
	defer os.RemoveAll(root)
	check(exec.Command("git", "init", "--quiet", root).Run())
	measure(root)
}

// A check panics, so that the temporary folders are still removed.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

type samples []time.Duration

func (s *samples) time(f func()) {
	start := time.Now()
	f()
	*s = append(*s, time.Since(start))
}

// ms is a percentile by nearest rank, in milliseconds.
func (s samples) ms(percentile int) float64 {
	return float64(slices.Sorted(slices.Values(s))[(len(s)*percentile+99)/100-1]) / float64(time.Millisecond)
}

func row(what, size string, measured samples, baselineName string, baseline samples) {
	fmt.Printf("| %s | %s | %.1f ms | %.1f ms | %s: %.1f ms, p95 %.1f ms (%.1fx at p95) |\n", what, size,
		measured.ms(50), measured.ms(95), baselineName, baseline.ms(50), baseline.ms(95), measured.ms(95)/baseline.ms(95))
}
