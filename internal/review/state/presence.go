package state

import (
	"crypto/rand"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// Live is the subfolder in which processes announce themselves.
const Live = "live"

// A Process is what one process tells the others about itself.
type Process struct {
	Servers []string `json:"servers,omitempty"` // addresses of its previews, without their tokens
	Unsaved []string `json:"unsaved,omitempty"` // files with unsaved edits in its editor
}

// A Presence is this process's announcement. It counts for as long as the process holds its lock
// file, which the system frees however the process ends; a pid could be reused.
type Presence struct {
	dir *Dir
	id  string

	mu   sync.Mutex
	lock *flock.Flock
	said Process
}

// Presence returns an announcement that says nothing yet.
func (d *Dir) Presence() *Presence { return &Presence{dir: d, id: path.Join(Live, rand.Text())} }

// Announce replaces what the process says; an empty Process withdraws it. It also restores an
// announcement that was deleted. describe is called under a lock, so the last caller's view wins.
func (p *Presence) Announce(describe func() Process) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := describe()
	if len(now.Servers)+len(now.Unsaved) == 0 {
		p.withdraw()
		return nil
	}
	if p.lock == nil || !p.dir.holds(p.lock, p.id+".lock") {
		p.withdraw()
		err := p.dir.Locked(func() (err error) {
			p.dir.buryDead()
			p.lock, err = p.dir.hold(p.id + ".lock")
			return err
		})
		if err != nil {
			return err
		}
	}
	if slices.Equal(now.Servers, p.said.Servers) && slices.Equal(now.Unsaved, p.said.Unsaved) {
		return nil
	}
	data, err := json.Marshal(now)
	if err == nil {
		err = p.dir.Write(p.id+".json", string(data))
	}
	if err == nil {
		p.said = now
	}
	return err
}

func (p *Presence) withdraw() {
	if p.lock != nil {
		p.dir.Remove(p.id + ".json")
		_ = p.lock.Close()
		p.dir.Remove(p.id + ".lock")
	}
	p.lock, p.said = nil, Process{}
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
			all.Servers = append(all.Servers, one.Servers...)
			all.Unsaved = append(all.Unsaved, one.Unsaved...)
		}
	}
	return all
}

func (d *Dir) buryDead() {
	for _, entry := range d.List(Live) {
		if id, ok := strings.CutSuffix(path.Join(Live, entry.Name()), ".lock"); ok && !d.isHeld(id+".lock") {
			d.Remove(id + ".json")
			d.Remove(id + ".lock")
		}
	}
}
