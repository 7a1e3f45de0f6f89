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
	for name, stamp := range s.byPath {
		if info, err := os.Stat(name); (err == nil) != (stamp != nil) || err == nil && !stamp.Matches(info) {
			return false
		}
	}
	return s.byPath != nil
}
