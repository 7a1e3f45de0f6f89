package crop

import (
	"errors"
	"image"
	"image/draw"
	"slices"
	"time"
)

// A Pin is a visual comment with its capture. Positions are in the capture's pixels.
type Pin struct {
	Seq int // the number on its ring

	ForAgent bool
	Created  time.Time
	Replies  int

	// These name what the pin is on. Pins share a crop only on one surface, and an overview only on one page.
	Page, Surface, Element string
	// Scale is the capture's pixels per CSS pixel.
	Scale float64
	// Spot is the ring's centre, and Subject the visible part of what was commented on.
	Spot    image.Point
	Subject image.Rectangle
	// PageAt and ElementAt are the top left corners of the page and of the element. Either may lie outside the capture.
	PageAt, ElementAt image.Point
	// Load decodes the capture.
	Load func() (image.Image, error)
}

// px turns CSS pixels into the capture's.
func (p *Pin) px(css int) int { return int(float64(css) * p.Scale) }

func (p *Pin) around(css int) image.Rectangle {
	return image.Rectangle{Min: p.Spot, Max: p.Spot}.Inset(-p.px(css))
}

// A shot is a pin with its pixels.
type shot struct {
	*Pin
	pixels *image.RGBA
}

func load(p *Pin) (shot, error) {
	decoded, err := p.Load()
	if err != nil {
		return shot{}, err
	}
	if !p.Spot.In(decoded.Bounds()) {
		return shot{}, errors.New("its spot is outside its capture")
	}
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(pixels, pixels.Rect, decoded, pixels.Rect.Min, draw.Over)
	return shot{p, pixels}, nil
}

// box is what a crop must show: the whole subject, or of a larger one than a crop may hold, the ring's surroundings.
func (s shot) box() image.Rectangle {
	box := s.around(ringRoom)
	if whole := box.Union(s.Subject); s.fits(whole) {
		box = whole
	}
	return box.Intersect(s.pixels.Rect)
}

func (p *Pin) fits(box image.Rectangle) bool { return max(box.Dx(), box.Dy()) <= p.px(maxBox) }

// rank orders pins by their claim to an image. Those for the agent come first. Then the three newest count, and the first
// three replies.
func rank(pins []*Pin) []*Pin {
	const steps, forAgent = 3, 10
	newest := slices.SortedStableFunc(slices.Values(pins), func(a, b *Pin) int { return b.Created.Compare(a.Created) })
	points := map[*Pin]int{}
	for age, p := range newest {
		points[p] = max(steps-age, 0) + min(p.Replies, steps)
		if p.ForAgent {
			points[p] += forAgent
		}
	}
	slices.SortStableFunc(newest, func(a, b *Pin) int { return points[b] - points[a] })
	return newest
}
