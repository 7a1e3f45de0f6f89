package crop

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	// A crop's long edge, in its own pixels. Models read small text at the first, and scale down beyond the second.
	minEdge, maxEdge = 768, 1024
	// padding is added on each side of a crop's box, as a share of the box.
	padding = 0.175
	// A crop shows at least this many CSS pixels, since an icon alone does not say where it is.
	minWidth, minHeight = 480, 320

	ringRadius, ringWidth = 18.0, 4.0
	badgeRadius           = 12.0
	// halo is the white edge that keeps a ring visible on red.
	halo = 1.5
)

var red = color.RGBA{R: 230, G: 20, B: 30, A: 255}

func (c *cluster) picture() Picture {
	bounds := c.pixels.Rect
	var area image.Rectangle
	area.Min.X, area.Max.X = widen(c.extent.Min.X, c.extent.Max.X, c.px(minWidth), bounds.Max.X)
	area.Min.Y, area.Max.Y = widen(c.extent.Min.Y, c.extent.Max.Y, c.px(minHeight), bounds.Max.Y)
	return c.draw(area, min(max(area.Dx(), area.Dy(), minEdge), maxEdge))
}

// widen pads one side of a box, to some length at least, and slides it back into 0..limit.
func widen(from, to, least, limit int) (int, int) {
	length := min(max(int(float64(to-from)*(1+2*padding)), least), limit)
	start := min(max((from+to-length)/2, 0), limit-length)
	return start, start + length
}

// draw scales an area of the capture to a long edge, and puts the rings on it.
func (c *cluster) draw(area image.Rectangle, edge int) Picture {
	zoom := float64(edge) / float64(max(area.Dx(), area.Dy()))
	scaled := func(p image.Point) image.Point {
		return image.Pt(int(math.Round(float64(p.X)*zoom)), int(math.Round(float64(p.Y)*zoom)))
	}
	size := scaled(area.Size())
	out := image.NewRGBA(image.Rect(0, 0, max(size.X, 1), max(size.Y, 1)))
	draw.CatmullRom.Scale(out, out.Rect, c.pixels, area, draw.Src, nil)

	picture := Picture{Image: out}
	rings := slices.SortedFunc(slices.Values(c.rings), func(a, b ring) int { return a.Seq - b.Seq })
	var taken []image.Rectangle
	for i := range rings {
		at := scaled(rings[i].at.Sub(area.Min))
		circle(out, at, ringRadius-ringWidth-halo, ringRadius+halo, color.White)
		circle(out, at, ringRadius-ringWidth, ringRadius, red)
		rings[i].at, taken = at, append(taken, square(at, ringRadius/2))
		picture.Pins = append(picture.Pins, rings[i].Pin)
	}
	for _, r := range rings {
		at := badgePlace(out.Rect, r.at, taken)
		badge(out, at, strconv.Itoa(r.Seq))
		taken = append(taken, square(at, badgeRadius))
	}
	return picture
}

func square(centre image.Point, radius int) image.Rectangle {
	return image.Rectangle{Min: centre, Max: centre}.Inset(-radius)
}

// badgePlace finds room for a number: on its ring's rim, or in a row beside it when the rim is full.
func badgePlace(bounds image.Rectangle, ring image.Point, taken []image.Rectangle) image.Point {
	const rim = ringRadius + badgeRadius/4
	for reach := int(rim); reach < bounds.Dx(); reach += 2 * badgeRadius {
		for _, offset := range []image.Point{{reach, -rim}, {-reach, -rim}, {reach, rim}, {-reach, rim}} {
			if room := square(ring.Add(offset), badgeRadius); room.In(bounds) && !slices.ContainsFunc(taken, room.Overlaps) {
				return ring.Add(offset)
			}
		}
	}
	return ring
}

// circle fills what lies between two radii, with smooth edges.
func circle(out *image.RGBA, centre image.Point, inner, outer float64, ink color.Color) {
	mask := image.NewAlpha(square(centre, int(outer)+2))
	for y := mask.Rect.Min.Y; y < mask.Rect.Max.Y; y++ {
		for x := mask.Rect.Min.X; x < mask.Rect.Max.X; x++ {
			r := math.Hypot(float64(x-centre.X)+0.5, float64(y-centre.Y)+0.5)
			mask.SetAlpha(x, y, color.Alpha{A: uint8(255 * min(max(min(r-inner, outer-r)+0.5, 0), 1))})
		}
	}
	draw.DrawMask(out, mask.Rect, image.NewUniform(ink), image.Point{}, mask, mask.Rect.Min, draw.Over)
}

var bold = sync.OnceValue(func() *opentype.Font {
	parsed, _ := opentype.Parse(gobold.TTF) // The font is built in.
	return parsed
})

func badge(out *image.RGBA, centre image.Point, number string) {
	circle(out, centre, -1, badgeRadius+halo, color.White)
	circle(out, centre, -1, badgeRadius, red)
	size := min(16, 36/float64(len(number)))
	face, _ := opentype.NewFace(bold(), &opentype.FaceOptions{Size: size, DPI: 72}) // It has no way to fail.
	ink, _ := font.BoundString(face, number)
	dot := fixed.P(centre.X, centre.Y).Sub(ink.Min.Add(ink.Max).Div(fixed.I(2)))
	(&font.Drawer{Dst: out, Src: image.White, Face: face, Dot: dot}).DrawString(number)
}
