package page_test

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestTheRecordedPictureShowsWhatTheCallLeft(t *testing.T) {
	t.Parallel()
	control := testkit.Shared(t).Control()
	agent := testkit.NewAgent(t).Pictured()
	ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	earlier, err := control.Events(ctx, 0)
	testkit.Succeeds(t, err)
	seen := earlier[len(earlier)-1].Seq
	nextPicture := func() image.Image {
		for {
			events, err := control.Events(ctx, seen)
			testkit.Succeeds(t, err)
			for _, e := range events {
				seen = e.Seq
				if e.Agent != agent.Name() || e.Page == nil || e.Page.Picture == "" {
					continue
				}
				data, err := control.Blob(ctx, e.Page.Picture)
				testkit.Succeeds(t, err)
				picture, err := jpeg.Decode(bytes.NewReader(data))
				testkit.Succeeds(t, err)
				return picture
			}
		}
	}
	shows := func(want string) {
		t.Helper()
		picture := nextPicture()
		size := picture.Bounds().Size()
		red, _, blue, _ := picture.At(size.X-40, size.Y-40).RGBA()
		got := "neither"
		if red > 2*blue {
			got = "red"
		} else if blue > 2*red {
			got = "blue"
		}
		if got != want || size.X < 300 {
			t.Fatalf("the picture is %v and %s, want %s", size, got, want)
		}
	}
	agent.Navigate(testkit.Serve(t).Page("/", `<body bgcolor=red><button id=go onclick="document.body.bgColor = 'blue'">Go</button>`))
	shows("red")
	agent.Click("#go")
	shows("blue")
	agent.Eval(`document.body.bgColor = 'red'`)
	shows("red")
}
