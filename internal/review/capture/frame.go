package capture

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"math"
)

const (
	// MaxSize is the most bytes in a capture. It holds a photograph that fills a large screen.
	MaxSize = 24 << 20
	// maxPixels bounds the memory that decoding takes, which a small file says nothing about.
	maxPixels = 12_000_000
	// maxCoordinate is beyond the largest page that a browser lays out.
	maxCoordinate = 1 << 26
)

// A Box is a rectangle in CSS pixels.
type Box struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// A Frame says what the browser's picture for a visual comment shows. Its boxes are in the page's coordinates.
type Frame struct {
	// Problem says why there is no picture. The other fields are then empty.
	Problem string `json:"problem,omitempty"`
	// Scale is the picture's pixels per CSS pixel.
	Scale   float64 `json:"scale,omitempty"`
	Region  Box     `json:"region,omitzero"`  // what the picture covers
	Surface Box     `json:"surface,omitzero"` // what the comment's 0..1 coordinates are fractions of
	Visible Box     `json:"visible,omitzero"` // the part of that which scrolling elements leave in view
}

// check reads only the picture's header.
func (c Frame) check(picture []byte) error {
	if len(picture) > MaxSize {
		return fmt.Errorf("the capture is larger than %d MB", MaxSize>>20)
	}
	size, err := png.DecodeConfig(bytes.NewReader(picture))
	if err != nil {
		return fmt.Errorf("the capture is not a PNG: %w", err)
	}
	if int64(size.Width)*int64(size.Height) > maxPixels {
		return fmt.Errorf("the capture has %d by %d pixels; the limit is %d million", size.Width, size.Height, maxPixels/1_000_000)
	}
	fits := c.Scale >= 1 && c.Scale <= 2 &&
		math.Abs(c.Region.Width*c.Scale-float64(size.Width)) <= 1 && math.Abs(c.Region.Height*c.Scale-float64(size.Height)) <= 1
	for _, b := range []Box{c.Region, c.Surface, c.Visible} {
		fits = fits && max(math.Abs(b.Left), math.Abs(b.Top), b.Width, b.Height) < maxCoordinate && min(b.Width, b.Height) >= 0
	}
	if !fits {
		return errors.New("the capture does not fit the region that it is said to show")
	}
	return nil
}
