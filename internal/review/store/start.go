package store

import (
	"github.com/sidenote-lsp/sidenote/internal/review/state"
	"github.com/sidenote-lsp/sidenote/queue"
)

// A Comment is the first record of a thread, and the file that it is on.
type Comment struct {
	File string
	// Private keeps the thread private even if its file is shared.
	Private bool
	queue.Record
}

// Start stores new threads: all of them, or none. One whose id is there already is a retry, and is passed over. A thread is
// private unless its file is shared. Each visual comment gets the next ring number.
func (s *Store) Start(tx *state.Tx, by queue.Author, comments ...Comment) error {
	var writes []Write
	ring := -1
	p := s.pass()
	queues, existing := map[string]queueOf{}, map[string]*filed{}
	for _, c := range comments {
		home := homeOf(c.File, c.Page)
		if existing[home] == nil {
			f, err := p.file(home)
			if err != nil {
				return err
			}
			existing[home], queues[home] = f, queueOf{home, home != appHome && p.sharesNewThreads(home, p.hasSharedQueue(home, f))}
		}
		if _, retried := existing[home].thread(c.ID); retried {
			continue
		}
		if c.Visual != nil {
			if ring < 0 {
				var err error
				if ring, err = s.lastRing(); err != nil {
					return err
				}
			}
			ring++
			c.Visual = new(*c.Visual)
			c.Visual.MarkerSeq = ring
		}
		writes = append(writes, Thread{Thread: &queue.Thread{Shared: queues[home].shared && !c.Private}, home: home}.Sign(by, s.deps.Now(), c.Record))
	}
	return s.Commit(tx, writes...)
}

// lastRing returns the highest ring number ever given, deleted threads included.
func (s *Store) lastRing() (last int, err error) {
	threads, err := s.Ever()
	for _, t := range threads {
		if t.Visual != nil {
			last = max(last, t.Visual.MarkerSeq)
		}
	}
	return last, err
}

// Unborn returns a thread that has no record yet, and whose records go to a file's private queue.
func Unborn(key Key) Thread { return Thread{Thread: &queue.Thread{ID: key.ID}, home: key.File} }
