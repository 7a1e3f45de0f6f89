package disk

import "os"

// Stamps remember some files or folders, each of which may be missing. The zero Stamps match nothing.
type Stamps struct{ byPath map[string]*Stamp }

// StampsOf stamps paths of the operating system.
func StampsOf(paths ...string) Stamps {
	stamps := Stamps{map[string]*Stamp{}}
	for _, name := range paths {
		stamps.byPath[name] = nil
		if info, err := os.Stat(name); err == nil {
			stamps.byPath[name] = new(StampOf(info))
		}
	}
	return stamps
}

// Hold reports whether all of them are certainly unchanged.
func (s Stamps) Hold() bool {
	for name := range s.byPath {
		if !s.HoldFor(name) {
			return false
		}
	}
	return s.byPath != nil
}

// HoldFor reports whether a path is one of them, and is certainly unchanged.
func (s Stamps) HoldFor(name string) bool {
	stamp, known := s.byPath[name]
	info, err := os.Stat(name)
	return known && (err == nil) == (stamp != nil) && (err != nil || stamp.Matches(info))
}
