package runs

import (
	"fmt"
	"strconv"
	"strings"
)

func refOf(number int) string { return fmt.Sprintf("%02d", number) }

// AsRef reads a short number as a ref, with or without leading zeros: "3" and "003" are both "03".
func AsRef(text string) (string, bool) {
	number, err := strconv.ParseUint(text, 10, 31)
	return refOf(int(number)), err == nil && len(text) < 6
}

// MarkNamed returns the mark of any run whose ref a name is, or nil. Refs never restart, so there is at most one.
func (r *Runs) MarkNamed(name string) (*Mark, error) {
	ref, isRef := AsRef(name)
	if !isRef {
		return nil, nil
	}
	l, err := r.load()
	if err != nil {
		return nil, err
	}
	for _, run := range l.Runs {
		if m, err := run.mark(ref, ""); err == nil {
			return m, nil
		}
	}
	if number, _ := strconv.Atoi(ref); number > 0 && number <= l.LastRef {
		return nil, fmt.Errorf("mark %s was in a batch that is no longer kept; give its thread's id, of six characters or more", ref)
	}
	return nil, nil
}

// mark finds a mark by its ref or its thread's id, in one file if that is given. A short number is only ever a ref here:
// as an id's prefix, a mistyped one could report the wrong mark.
func (run *Run) mark(refOrID, file string) (*Mark, error) {
	ref, isRef := AsRef(refOrID)
	var found []*Mark
	for i, m := range run.Marks {
		named := isRef && m.Ref == ref || !isRef && refOrID != "" && strings.HasPrefix(m.Thread, refOrID)
		if named && (file == "" || m.File == file) {
			found = append(found, &run.Marks[i])
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("%q is not one mark of batch %s", refOrID, run.ID)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%q is not one mark of batch %s: it fits %s in %s and %s in %s; give a ref",
		refOrID, run.ID, found[0].Ref, found[0].File, found[1].Ref, found[1].File)
}
