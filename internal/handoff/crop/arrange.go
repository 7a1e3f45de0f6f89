package crop

import (
	"errors"
	"image"
	"slices"
)

const (
	// maxImages is a batch's budget, the overview included. An image costs an agent about a thousand tokens.
	maxImages = 10
	// maxBox is the longest edge, in CSS pixels, of what one crop is about. More would shrink text past reading.
	maxBox = 1000
	// ringRoom is how far around its spot, in CSS pixels, a pin is always shown.
	ringRoom = 24
)

// ErrBudget is the reason for a pin that has a capture but no room in the batch.
var ErrBudget = errors.New("the batch has no room for more images")

// A Picture is a marked screenshot.
type Picture struct {
	Image    image.Image
	Pins     []*Pin // in the order of their numbers
	Overview bool
}

// A ring is a pin at its place in some capture.
type ring struct {
	*Pin
	at image.Point
}

// A cluster is the pins of one crop, on the capture of the first.
type cluster struct {
	shot
	rings  []ring
	extent image.Rectangle
}

func clusterOf(s shot) *cluster { return &cluster{s, []ring{{s.Pin, s.Spot}}, s.box()} }

// take adds a pin, if the cluster's capture shows it and the crop stays small enough.
func (c *cluster) take(s shot) bool {
	if s.Surface != c.Surface {
		return false
	}
	shift, ok := c.shows(s)
	extent := c.extent.Union(s.box().Add(shift))
	if !ok || !c.fits(extent) {
		return false
	}
	c.rings, c.extent = append(c.rings, ring{s.Pin, s.Spot.Add(shift)}), extent
	return true
}

// One draws the crop of a single pin.
func One(p *Pin) (image.Image, error) {
	s, err := load(p)
	if err != nil {
		return nil, err
	}
	return clusterOf(s).picture().Image, nil
}

// Arrange draws a batch's images, the most important first and any overview last. For each pin that is in none of the
// crops it gives the reason.
func Arrange(pins []*Pin) ([]Picture, map[*Pin]error) {
	var clusters []*cluster
	left := map[*Pin]error{}
	for _, p := range rank(pins) {
		full := len(clusters) == maxImages
		if full && !slices.ContainsFunc(clusters, func(c *cluster) bool { return c.Surface == p.Surface }) {
			left[p] = ErrBudget
			continue
		}
		switch s, err := load(p); {
		case err != nil:
			left[p] = err
		case slices.ContainsFunc(clusters, func(c *cluster) bool { return c.take(s) }):
		case full:
			left[p] = ErrBudget
		default:
			clusters = append(clusters, clusterOf(s))
		}
	}

	overview, hasOverview := overviewOf(clusters[:min(len(clusters), maxImages-1)])
	var pictures []Picture
	for i, c := range clusters {
		if !hasOverview || i < maxImages-1 {
			pictures = append(pictures, c.picture())
			continue
		}
		for _, r := range c.rings {
			left[r.Pin] = ErrBudget
		}
	}
	if hasOverview {
		pictures = append(pictures, overview)
	}
	return pictures, left
}

// overviewOf draws the whole of the capture that shows the most clusters, if that is more than one.
func overviewOf(clusters []*cluster) (Picture, bool) {
	var best *cluster
	most := 1
	for _, base := range clusters {
		all, count := &cluster{shot: base.shot}, 0
		for _, c := range clusters {
			shift, ok := base.shows(c.shot)
			if !ok || !base.agrees(c.shot, c.extent, shift) {
				continue
			}
			count++
			for _, r := range c.rings {
				all.rings = append(all.rings, ring{r.Pin, r.at.Add(shift)})
			}
		}
		if count > most {
			best, most = all, count
		}
	}
	if best == nil {
		return Picture{}, false
	}
	overview := best.draw(best.pixels.Rect, minEdge)
	overview.Overview = true
	return overview, true
}
