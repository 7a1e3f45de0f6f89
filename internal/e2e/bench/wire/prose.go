package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

var threeWords = regexp.MustCompile(` [a-z]+ [a-z]+ [a-z]+ `)

var vocabulary = strings.Fields(`the a of to and in is that for it with as on by an be this from or when each its not
	server editor comment page review queue file text range block agent batch reader change place line thread draft
	writes keeps shows finds sends opens saves moves checks holds follows reports returns names takes gives waits
	every first last new old long short exact local whole empty single second nearest open plain quick later never`)

// prose returns about size bytes of ASCII Markdown in the mix of a technical document, the same on every run.
func prose(size int) string {
	random := rand.New(rand.NewPCG(1, 2))
	words := func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		return strings.Join(picked, " ")
	}
	var b strings.Builder
	for section := 1; b.Len() < size; section++ {
		fmt.Fprintf(&b, "## %d. %s\n\n", section, words(4))
		for range 3 {
			fmt.Fprintf(&b, "The %s **%s** %s.\nA %s `%s` %s [%s](#%d).\nIt %s.\n\n",
				words(8), words(2), words(7), words(6), words(1), words(6), words(2), section, words(14))
		}
		switch section % 3 {
		case 0:
			fmt.Fprintf(&b, "```go\n// %s\nrun(%q)\n```\n\n", words(8), words(3))
		case 1:
			fmt.Fprintf(&b, "- %s\n- %s\n  - %s\n\n", words(9), words(12), words(6))
		case 2:
			fmt.Fprintf(&b, "| Name | Meaning |\n|---|---|\n| %s | %s |\n| %s | %s |\n\n", words(1), words(8), words(2), words(10))
		}
	}
	return b.String()
}
