package disk

import (
	"io"
	"math"
	"os"
	"sync"
	"sync/atomic"

	"github.com/sidenote-lsp/sidenote/internal/parallel"
)

// pieceSize is how much of a file one processor compares at a time. More would not fit its cache.
const pieceSize = 128 << 10

var pieceBuffers = sync.Pool{New: func() any { return new([pieceSize]byte) }}

// ReadPast returns what a regular file of at most limit bytes holds after some parts that are known already. It reports
// false if the file does not start with those. They are only compared, which takes next to no memory.
func ReadPast[T string | []byte](root *os.Root, name string, limit int64, known ...T) (rest []byte, ok bool) {
	if info, err := Regular(root, name); err != nil || info.Size() > limit {
		return nil, false
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, false
	}
	defer file.Close()

	type piece struct {
		at    int64
		bytes T
	}
	var pieces []piece
	var size int64
	for _, part := range known {
		for len(part) > 0 {
			n := min(len(part), pieceSize)
			pieces, part, size = append(pieces, piece{size, part[:n]}), part[n:], size+int64(n)
		}
	}
	var differs atomic.Bool
	parallel.Each(len(pieces), func(i int) {
		buffer := pieceBuffers.Get().(*[pieceSize]byte)
		defer pieceBuffers.Put(buffer)
		n, _ := file.ReadAt(buffer[:len(pieces[i].bytes)], pieces[i].at) // What it fails to read differs.
		if string(buffer[:n]) != string(pieces[i].bytes) {
			differs.Store(true)
		}
	})
	if differs.Load() {
		return nil, false
	}
	rest, err = io.ReadAll(io.NewSectionReader(file, size, math.MaxInt64-size))
	return rest, err == nil
}
