package state

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// Live is the subfolder in which processes announce themselves.
const Live = "live"

// A Process is what one process tells the others about itself.
type Process struct {
	Servers []string `json:"servers,omitempty"` // addresses of its previews, without their tokens
	Unsaved []string `json:"unsaved,omitempty"` // files with unsaved edits in its editor
	Asks    []string `json:"asks,omitempty"`    // ids of the asks that it waits on
	Pages   []string `json:"pages,omitempty"`   // documents that its owner's tabs show
}

func (p *Process) lists() [4]*[]string {
	return [...]*[]string{&p.Servers, &p.Unsaved, &p.Asks, &p.Pages}
}

// A Presence is what this process tells the others: its previews, and its editor's unsaved files. It counts for as long
// as the process holds a lock file of its own, which the system frees however the process ends; a pid could be reused.
// It never waits for the writers' lock. It is safe for concurrent use.
//
// Where nothing can be written it stays silent: nothing can be sent or applied there either.
type Presence struct {
	dir        *Dir
	id         string
	hasThreads func(file string) bool

	mu   sync.Mutex
	now  Process
	said string // as JSON
	lock *flock.Flock
}

// NewPresence returns a presence that says nothing yet. Editing a file creates .sidenote only if it has threads.
func NewPresence(dir *Dir, hasThreads func(file string) bool) *Presence {
	return &Presence{dir: dir, id: path.Join(Live, rand.Text()), hasThreads: hasThreads}
}

// Serve announces a preview at url, which must hold no token, until stop is called.
func (p *Presence) Serve(url string) (stop func()) { return p.add(&p.now.Servers, url) }

// Ask announces a wait for a verdict, until stop is called.
func (p *Presence) Ask(id string) (stop func()) { return p.add(&p.now.Asks, id) }

// Show announces that one of the owner's tabs shows a document, until stop is called. An ask then opens no other.
func (p *Presence) Show(file string) (stop func()) { return p.add(&p.now.Pages, file) }

func (p *Presence) add(list *[]string, item string) (remove func()) {
	p.update(func() { *list = append(*list, item) })
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if i := slices.Index(*list, item); i >= 0 {
			*list = slices.Delete(*list, i, i+1)
		}
		if p.lock != nil && p.dir.holds(p.lock, p.id+".lock") { // Else it is being deleted, and saying less is no reason to make it again.
			p.announce()
		}
	}
}

// Claim keeps other processes from a long job, such as publishing, until release is called. It does not hold up writers,
// and fails at once if the job is under way.
func (p *Presence) Claim(job string) (release func(), err error) {
	now, cancel := context.WithCancelCause(context.Background())
	cancel(fmt.Errorf("another %s is under way in this workspace; wait until it ends", job))
	lock, err := p.dir.hold(now, job+".lock")
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// SetUnsaved says whether the editor has unsaved edits in a file.
func (p *Presence) SetUnsaved(file string, unsaved bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch i, was := slices.BinarySearch(p.now.Unsaved, file); {
	case was == unsaved:
		return
	case unsaved:
		p.now.Unsaved = slices.Insert(p.now.Unsaved, i, file)
	default:
		p.now.Unsaved = slices.Delete(p.now.Unsaved, i, i+1)
	}
	p.announce()
}

// CheckSaved refuses a file that any editor holds with unsaved edits: agents see only the disk.
func (p *Presence) CheckSaved(files ...string) error {
	unsaved := p.dir.Everyone().Unsaved
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, file := range files {
		if slices.Contains(p.now.Unsaved, file) || slices.Contains(unsaved, file) {
			return fmt.Errorf("%s has unsaved changes in an editor; save it first", file)
		}
	}
	return nil
}

// Renew says it all again if the announcement was deleted, as by `git clean`.
func (p *Presence) Renew() { p.update(func() {}) }

// Close withdraws the announcement.
func (p *Presence) Close() { p.update(func() { p.now = Process{} }) }

func (p *Presence) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	p.announce()
}

func (p *Presence) announce() {
	if len(p.now.Servers)+len(p.now.Asks) == 0 && (len(p.now.Unsaved) == 0 || !p.dir.Exists() && !slices.ContainsFunc(p.now.Unsaved, p.hasThreads)) {
		p.withdraw()
		return
	}
	if p.lock == nil || !p.dir.holds(p.lock, p.id+".lock") {
		p.withdraw()
		p.dir.buryDead()
		var err error
		if p.lock, err = p.dir.hold(context.Background(), p.id+".lock"); err != nil {
			return
		}
	}
	if data, err := json.Marshal(p.now); err == nil && string(data) != p.said && p.dir.write(p.id+".json", string(data)) == nil {
		p.said = string(data)
	}
}

func (p *Presence) withdraw() {
	if p.lock != nil {
		p.dir.remove(p.id + ".json")
		_ = p.lock.Close()
		p.dir.remove(p.id + ".lock")
	}
	p.lock, p.said = nil, ""
}

// Everyone returns what the living processes say, this one included, as one Process.
func (d *Dir) Everyone() Process {
	var all Process
	for _, entry := range d.List(Live) {
		id, ok := strings.CutSuffix(path.Join(Live, entry.Name()), ".json")
		if !ok || !d.isHeld(id+".lock") {
			continue
		}
		var one Process
		if data, err := d.Read(id + ".json"); err == nil && json.Unmarshal(data, &one) == nil {
			for i, list := range all.lists() {
				*list = append(*list, *one.lists()[i]...)
			}
		}
	}
	return all
}

// buryDead removes the files of processes that were killed. A new file is spared: its owner may be about to lock it.
func (d *Dir) buryDead() {
	for _, entry := range d.List(Live) {
		id, isLock := strings.CutSuffix(path.Join(Live, entry.Name()), ".lock")
		if info, err := entry.Info(); isLock && err == nil && time.Since(info.ModTime()) > time.Minute && !d.isHeld(id+".lock") {
			d.remove(id + ".json")
			d.remove(id + ".lock")
		}
	}
}
