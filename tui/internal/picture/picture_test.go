package picture

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi/sixel"

	"github.com/pitwall-dev/pitwall/recordings"
)

func blank(t *testing.T, width, height int) []byte {
	var b bytes.Buffer
	if err := png.Encode(&b, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestAPictureKeepsItsShapeAndFits(t *testing.T) {
	for _, c := range []struct{ width, height, cols, rows int }{{160, 90, 35, 10}, {10, 900, 1, 10}, {900, 2, 40, 1}, {1, 1, 20, 10}} {
		p, err := new(Renderer).Render(blank(t, c.width, c.height), recordings.Layout{}, Spec{Cols: 40, Rows: 10, Profile: colorprofile.TrueColor})
		if err != nil || p.Cols != c.cols || len(p.Lines) != c.rows {
			t.Errorf("%+v: %v, %d by %d", c, err, p.Cols, len(p.Lines))
		}
	}
	if _, err := new(Renderer).Render([]byte("<html>"), recordings.Layout{}, Spec{Cols: 4, Rows: 4}); err == nil {
		t.Error("text was taken for a picture")
	}
}

func TestTheMarkIsInCSSPixels(t *testing.T) {
	p, err := new(Renderer).Render(blank(t, 160, 80), recordings.Layout{}, Spec{Cols: 8, Rows: 2, PageWidth: 80, Mark: image.Rect(52, 22, 68, 28)})
	if err != nil || p.Lines[0].String() != "        " || p.Lines[1].String() != "     ## " {
		t.Errorf("%v: %q", err, p.Lines)
	}
}

func TestSixelsStayInsideTheirCells(t *testing.T) {
	p, err := new(Renderer).Render(blank(t, 160, 80), recordings.Layout{}, Spec{Cols: 8, Rows: 2, Profile: colorprofile.TrueColor, Graphics: Graphics{Sixel, image.Pt(10, 20)}})
	if err != nil {
		t.Fatal(err)
	}
	_, data, _ := strings.Cut(strings.TrimSuffix(p.Sequence, "\x1b\\"), "q")
	img, err := new(sixel.Decoder).Decode(strings.NewReader(data))
	if err != nil || img.Bounds().Size() != image.Pt(80, 36) {
		t.Errorf("%v: %v", err, img.Bounds())
	}
}

func TestAJPEGShrinksToTheColoursOfItsPixels(t *testing.T) {
	src := image.NewYCbCr(image.Rect(0, 0, 101, 57), image.YCbCrSubsampleRatio420)
	for y := range 57 {
		for x := range 101 {
			src.Y[src.YOffset(x, y)] = uint8(70 + x)
			src.Cb[src.COffset(x, y)], src.Cr[src.COffset(x, y)] = uint8(100+y), uint8(150-x/2)
		}
	}
	for _, size := range []image.Point{{1, 1}, {13, 8}, {200, 100}} {
		got, want := shrink(src, size.X, size.Y), shrink(toRGBA(src), size.X, size.Y)
		for i := range got.Pix {
			if d := int(got.Pix[i]) - int(want.Pix[i]); d < -4 || d > 4 {
				t.Fatalf("at %v, sample %d is %d, want about %d", size, i, got.Pix[i], want.Pix[i])
			}
		}
	}
}
