package review

import (
	"runtime"
	"runtime/debug"
	"time"
)

// A file stays parsed while a page or an editor has it open. The others are kept only while the workspace is busy.
const (
	// Every trimEvery, all but the last keptAtWork of them are forgotten. Keeping more raises the peak of memory, which the
	// system never gets back in full. Keeping fewer than the files in one step of `apply` has that step parse them twice.
	keptAtWork = 32
	trimEvery  = 50 * time.Millisecond
	// restAfter is the pause after which all are forgotten. Shorter, an agent's next step would often cost a parse.
	restAfter = 5 * time.Second
)

// noteRead is called whenever a file is asked for.
func (w *Workspace) noteRead() {
	w.timers.Within("trim", trimEvery, func() { w.evict(keptAtWork) })
	w.timers.After("rest", restAfter, w.rest)
}

// rest forgets the files that are not open, and gives the system its memory back.
func (w *Workspace) rest() {
	w.evict(0)
	runtime.GC() // What pools hold is freed only by the second collection.
	debug.FreeOSMemory()
}

func (w *Workspace) evict(kept int) { w.views.Forget(w.Text.Evict(kept)...) }
