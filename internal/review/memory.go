package review

import (
	"runtime"
	"runtime/debug"
	"time"
)

// A file stays parsed while a page or an editor has it open. The others are kept only while the workspace is busy.
const (
	// keptAtWork of them are left every trimEvery. More would make a peak, whose room never all comes back. It is more than
	// one step of an edit reads.
	keptAtWork = 32
	trimEvery  = 50 * time.Millisecond
	// rest is the pause after which none is. Shorter, an agent's next step would often cost a parse.
	rest = 5 * time.Second
)

// noteRead is called whenever a file is asked for.
func (w *Workspace) noteRead() {
	w.timers.Within("trim", trimEvery, func() { w.evict(keptAtWork) })
	w.timers.After("rest", rest, w.Rest)
}

// Rest forgets the files that are not open, and gives the system its memory back. A workspace does so by itself after a pause.
func (w *Workspace) Rest() {
	w.evict(0)
	runtime.GC() // What pools hold is freed only by the second collection.
	debug.FreeOSMemory()
}

func (w *Workspace) evict(kept int) { w.views.forget(w.Text.Evict(kept)...) }
