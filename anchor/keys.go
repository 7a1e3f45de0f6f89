package anchor

import (
	"math/bits"
	"slices"
	"sync"
)

// A keyTable finds the units that have a key. It is made anew for each keystroke, for which a map is several times too slow.
type keyTable struct {
	units    []unit
	slots    []int32  // by short key: one more than the last unit that has it, or 0
	previous []int32  // for each unit, the one before it with the same short key, or none
	crowds   sync.Map // what withKey found, where that was more than one
}

func newKeyTable(units []unit) *keyTable {
	t := &keyTable{units: units, slots: make([]int32, 2<<bits.Len(uint(len(units)))), previous: make([]int32, len(units))}
	for i := range units {
		slot := t.slot(shortKey(units[i].key))
		t.previous[i], *slot = *slot-1, int32(i+1)
	}
	return t
}

func (t *keyTable) slot(short uint32) *int32 {
	for i := slot(short, len(t.slots)); ; i = (i + 1) & (len(t.slots) - 1) {
		if last := t.slots[i]; last == 0 || shortKey(t.units[last-1].key) == short {
			return &t.slots[i]
		}
	}
}

// from returns the first unit with a key among i and those before it that share its short key, or none.
func (t *keyTable) from(i int32, key uint64) int {
	for i != none && t.units[i].key != key {
		i = t.previous[i]
	}
	return int(i)
}

// lastWith returns the last unit with a key, or none.
func (t *keyTable) lastWith(key uint64) int { return t.from(*t.slot(shortKey(key))-1, key) }

// twinBefore returns the nearest unit before i that has its key, or none.
func (t *keyTable) twinBefore(i int) int { return t.from(t.previous[i], t.units[i].key) }

// withKey returns, in order, the units with a key that an anchor stores.
func (t *keyTable) withKey(short uint32) []int32 {
	if all, ok := t.crowds.Load(short); ok {
		return all.([]int32)
	}
	var all []int32
	for i := *t.slot(short) - 1; i != none; i = t.previous[i] {
		all = append(all, i)
	}
	if slices.Reverse(all); len(all) > 1 {
		t.crowds.Store(short, all)
	}
	return all
}
