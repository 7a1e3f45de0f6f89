package crop

import "image"

const (
	// surroundings is how far around a spot, in CSS pixels, two captures must agree. With less, any two blank places
	// would pass for each other; with more, a ticking clock nearby would keep pins apart.
	surroundings = 100
	// A pixel differs when a channel is off by more than tolerance, and a state differs when more than one pixel in
	// oneIn does. That forgives smoothing, but not a ticked box.
	tolerance = 24
	oneIn     = 2000
)

// shows reports whether this capture has what another's pin is on, looking as it did there, and how far it has shifted.
// A pin keeps its place on the page, or, if its element has moved, on that. It never goes to an element that looks alike.
func (s shot) shows(other shot) (shift image.Point, ok bool) {
	if s.Page != other.Page || s.Scale != other.Scale {
		return shift, false
	}
	shifts := []image.Point{s.PageAt.Sub(other.PageAt)}
	if s.Element == other.Element {
		shifts = append(shifts, s.ElementAt.Sub(other.ElementAt))
	}
	for _, shift := range shifts {
		near := other.around(surroundings).Intersect(other.pixels.Rect).Intersect(s.pixels.Rect.Sub(shift))
		if s.agrees(other, other.box(), shift) && s.agrees(other, near, shift) {
			return shift, true
		}
	}
	return shift, false
}

// agrees reports whether an area of another capture is in this one too, after a shift.
func (s shot) agrees(other shot, area image.Rectangle, shift image.Point) bool {
	if !area.Add(shift).In(s.pixels.Rect) {
		return false
	}
	spare := area.Dx() * area.Dy() / oneIn
	for y := area.Min.Y; y < area.Max.Y && spare >= 0; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			a, b := other.pixels.RGBAAt(x, y), s.pixels.RGBAAt(x+shift.X, y+shift.Y)
			if max(distance(a.R, b.R), distance(a.G, b.G), distance(a.B, b.B)) > tolerance {
				spare--
			}
		}
	}
	return spare >= 0
}

func distance(a, b uint8) uint8 { return max(a, b) - min(a, b) }
