package renames

import (
	"hash/maphash"
	"strings"

	"github.com/sidenote-lsp/sidenote/anchor/document"
	"github.com/sidenote-lsp/sidenote/internal/plaintext"
)

// A profile is a text as a count of its pairs of neighbouring words. Wrapping its lines again does not change it.
type profile struct {
	pairs    map[uint64]int
	size     int
	revision string
}

var seed = maphash.MakeSeed()

func profileOf(text string) *profile {
	p := &profile{pairs: map[uint64]int{}, revision: document.Revision(text)}
	before := ""
	for word := range strings.FieldsSeq(plaintext.TrimBOM(text)) {
		p.pairs[maphash.Comparable(seed, [2]string{before, word})] += len(word)
		before, p.size = word, p.size+len(word)
	}
	return p
}

// likeness returns the share of the longer text that is in the other too, from 0 to 1. Empty texts are like nothing.
func (p *profile) likeness(other *profile) float64 {
	shared := 0
	for pair, size := range p.pairs {
		shared += min(size, other.pairs[pair])
	}
	return float64(shared) / float64(max(p.size, other.size, 1))
}
