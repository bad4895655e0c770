package export

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg" // what recordings hold
	_ "image/png"  // what a replayed or converted one may
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/film"
)

// How long a frame stays.
const (
	aimTime     = 900 * time.Millisecond
	stepTime    = 1400 * time.Millisecond
	problemTime = 3500 * time.Millisecond
	endTime     = 3 * time.Second
)

const (
	// filmedSteps bounds the memory, as a GIF is encoded from all its frames at once.
	filmedSteps = 200
	// mostPixels is more than any screen has. A damaged recording may claim more.
	mostPixels = 64 << 20
)

// writeGIF shows each step's element outlined, and then what came of the step.
func writeGIF(j *Job) error {
	r := newReport(j.Run)
	steps := slices.DeleteFunc(slices.Clone(j.Steps), func(s digest.Step) bool { return s.Plan && len(r.Caused(s)) == 0 })
	if len(steps) > filmedSteps {
		j.omit("Left out: the steps from %d on, as a GIF holds %d; --steps chooses others.", steps[filmedSteps].N, filmedSteps)
		steps = steps[:filmedSteps]
	}
	movie, err := film.New(pageSize(steps))
	if err != nil {
		return err
	}
	var page image.Image
	for _, s := range steps {
		page = filmStep(movie, r, s, page)
	}
	if len(steps) == 0 {
		movie.Add(film.Frame{Title: "This run has no steps."})
	}
	if page == nil {
		j.omit("The GIF has only captions, as these steps have no pictures.")
	}
	if movie.LacksGlyphs {
		j.omit("Some characters in the captions are boxes: the font has only Latin, Greek and Cyrillic.")
	}
	movie.Hold(endTime)
	return movie.Encode(j.Out)
}

// pageSize is that of the first picture, or zero.
func pageSize(steps []digest.Step) image.Point {
	for _, s := range steps {
		if s.Page.Picture != "" {
			return image.Pt(s.Page.Width, s.Page.Height)
		}
	}
	return image.Point{}
}

// filmStep adds a step's frames. page is the picture that is up, and the one to
// leave up is returned.
func filmStep(movie *film.Film, r report, s digest.Step, page image.Image) image.Image {
	frame := film.Frame{Title: fmt.Sprintf("%d  %s", s.N, caption(s)), Note: s.Why, Page: page}
	if s.Human {
		frame.Title += " (by the human)"
	}
	for _, shot := range r.Shots(s) {
		picture := decode(r.Blob(shot.Picture))
		if picture == nil {
			continue
		}
		frame.Page = picture
		frame.Outlines = nil
		for _, o := range shot.Outlines {
			frame.Outlines = append(frame.Outlines, o.within(picture.Bounds()))
		}
		if shot.Before {
			frame.Stays = aimTime
			movie.Add(frame)
		}
	}
	frame.Stays = stepTime
	if problems := r.Caused(s); len(problems) > 0 {
		frame.Note = problems[0].Text
		if len(problems) > 1 {
			frame.Note = fmt.Sprintf("%d problems: %s", len(problems), frame.Note)
		}
		frame.Alarming = true
		frame.Stays = problemTime
	}
	movie.Add(frame)
	return frame.Page
}

// caption is a step's title, and what it put into the page.
func caption(s digest.Step) string {
	if s.Entered() == "" {
		return s.Title
	}
	return s.Title + ": " + s.Entered()
}

func (o outline) within(picture image.Rectangle) image.Rectangle {
	across := func(share float64) int { return int(share * float64(picture.Dx()) / 100) }
	down := func(share float64) int { return int(share * float64(picture.Dy()) / 100) }
	return image.Rect(across(o.Left), down(o.Top), across(o.Left+o.Width), down(o.Top+o.Height))
}

// decode returns nil for a picture that is missing or damaged.
func decode(data []byte) image.Image {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || size.Width*size.Height > mostPixels || size.Width*size.Height <= 0 {
		return nil
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	return picture
}
