package crop

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"
	"time"
)

// board is a page of 20 px cells, each with a colour of its own, seen through a viewport.
func board(viewport image.Rectangle) *image.RGBA {
	pixels := image.NewRGBA(viewport.Sub(viewport.Min))
	for y := range viewport.Dy() {
		for x := range viewport.Dx() {
			pixels.SetRGBA(x, y, colourAt(viewport.Min.Add(image.Pt(x, y))))
		}
	}
	return pixels
}

func colourAt(p image.Point) color.RGBA {
	return color.RGBA{G: uint8(p.X / 20 * 37), B: uint8(p.Y / 20 * 37), A: 255}
}

var screen = image.Rect(0, 0, 1400, 700)

// pinAt makes a pin on a place of the page. A higher number is newer.
func pinAt(seq, x, y int, viewport image.Rectangle) *Pin {
	return &Pin{
		Seq: seq, ForAgent: true, Created: time.Unix(int64(seq), 0), Element: fmt.Sprint(seq), Scale: 1,
		Spot: image.Pt(x, y).Sub(viewport.Min), PageAt: viewport.Min.Mul(-1),
		Load: func() (image.Image, error) { return board(viewport), nil },
	}
}

func layout(pictures []Picture) string {
	var out []string
	for _, picture := range pictures {
		var numbers []int
		for _, p := range picture.Pins {
			numbers = append(numbers, p.Seq)
		}
		if out = append(out, fmt.Sprint(numbers)); picture.Overview {
			out = append(out, "overview")
		}
	}
	return fmt.Sprint(out)
}

// ringed returns the colours inside a picture's rings.
func ringed(picture image.Image) (colours []color.Color) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			rim := []image.Point{{-16, 0}, {15, 0}, {0, -16}, {0, 15}, {-12, 11}, {11, -12}}
			whole := !slices.ContainsFunc(rim, func(p image.Point) bool { return picture.At(x+p.X, y+p.Y) != red })
			if whole && !slices.Contains(colours, picture.At(x, y)) {
				colours = append(colours, picture.At(x, y))
			}
		}
	}
	return colours
}

func TestPinsShareACropAcrossAScroll(t *testing.T) {
	pictures, left := Arrange([]*Pin{pinAt(1, 210, 310, screen), pinAt(2, 610, 450, screen.Add(image.Pt(0, 133)))})
	if got := layout(pictures); got != "[[1 2]]" || len(left) > 0 {
		t.Fatalf("got %s, left %v", got, left)
	}
	want := []color.Color{colourAt(image.Pt(210, 310)), colourAt(image.Pt(610, 450))}
	if got := ringed(pictures[0].Image); !slices.Equal(got, want) {
		t.Errorf("the rings are on %v, want %v", got, want)
	}
}

func TestWhatKeepsPinsApart(t *testing.T) {
	ticked := func() (image.Image, error) {
		pixels := board(screen)
		draw.Draw(pixels, image.Rect(150, 350, 160, 360), image.White, image.Point{}, draw.Src)
		return pixels, nil
	}
	for name, c := range map[string]struct {
		change func(*Pin)
		want   string
	}{
		"nothing":       {func(*Pin) {}, "[[1 2]]"},
		"distance":      {func(p *Pin) { p.Spot.X = 1380 }, "[[2] [1] [1 2] overview]"},
		"surface":       {func(p *Pin) { p.Surface = "other" }, "[[2] [1] [1 2] overview]"},
		"page":          {func(p *Pin) { p.Page = "other" }, "[[2] [1]]"},
		"a ticked box":  {func(p *Pin) { p.Load = ticked }, "[[2] [1]]"},
		"a look-alike":  {func(p *Pin) { p.PageAt.Y = -5000 }, "[[2] [1]]"},
		"a moved image": {func(p *Pin) { p.PageAt.Y, p.Element = -5000, "2" }, "[[1 2]]"},
	} {
		first := pinAt(1, 210, 310, screen)
		c.change(first)
		if pictures, _ := Arrange([]*Pin{first, pinAt(2, 230, 330, screen)}); layout(pictures) != c.want {
			t.Errorf("%s: got %s, want %s", name, layout(pictures), c.want)
		}
	}
}

func TestRank(t *testing.T) {
	var pins []*Pin
	for seq := range 7 {
		pins = append(pins, pinAt(seq, 0, 0, screen))
	}
	pins[0].Replies, pins[1].Replies, pins[2].Replies = 9, 3, 1
	pins[6].ForAgent = false
	// 5.6 twice, 5.4, 5.2 twice, 5 and 3.6. The newer wins a tie.
	if got := layout([]Picture{{Pins: rank(pins)}}); got != "[[1 0 5 4 2 3 6]]" {
		t.Errorf("got %s", got)
	}
}

func TestTheOverviewCountsTowardsTheBudget(t *testing.T) {
	var pins []*Pin
	for seq := range 12 {
		p := pinAt(seq, 30+20*seq, 30, image.Rect(0, 0, 300, 60))
		p.Surface = fmt.Sprint(seq)
		pins = append(pins, p)
	}
	broken := errors.New("damaged")
	pins[11].Load = func() (image.Image, error) { return nil, broken }
	pictures, left := Arrange(pins)
	if got := layout(pictures); got != "[[10] [9] [8] [7] [6] [5] [4] [3] [2] [2 3 4 5 6 7 8 9 10] overview]" {
		t.Errorf("got %s", got)
	}
	if len(left) != 3 || !errors.Is(left[pins[0]], ErrBudget) || !errors.Is(left[pins[1]], ErrBudget) || !errors.Is(left[pins[11]], broken) {
		t.Errorf("left %v", left)
	}
}

func TestPaddingAndSize(t *testing.T) {
	for subject, want := range map[image.Rectangle]image.Point{
		image.Rect(690, 340, 710, 360):  {768, 512},  // an icon, with its surroundings
		image.Rect(400, 150, 1000, 550): {810, 540},  // 17.5% on each side
		image.Rect(200, 250, 1200, 450): {1024, 243}, // scaled down
		screen:                          {768, 512},  // too large: the spot's surroundings
	} {
		p := pinAt(1, 710, 350, screen)
		p.Subject = subject
		picture, err := One(p)
		if err != nil {
			t.Fatal(err)
		}
		if got := picture.Bounds().Size(); got != want || !slices.Equal(ringed(picture), []color.Color{colourAt(p.Spot)}) {
			t.Errorf("%v: the size is %v, want %v; the ring is on %v", subject, got, want, ringed(picture))
		}
	}
}
