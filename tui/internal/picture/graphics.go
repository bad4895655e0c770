package picture

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/kitty"
	"github.com/charmbracelet/x/ansi/sixel"
)

// Protocol is a way to put pixels on a terminal.
type Protocol string

// The protocols.
const (
	Blocks Protocol = ""
	Kitty  Protocol = "kitty"
	ITerm  Protocol = "iterm2"
	Sixel  Protocol = "sixel"
)

// kittyID names our one image, so that each replaces the last.
const kittyID = 7411

// Graphics is what a terminal can draw.
type Graphics struct {
	Protocol Protocol
	// Cell is the size of a cell in pixels. Sixel cannot do without it.
	Cell image.Point
}

// Detect reads the protocol from the environment. If that does not settle it,
// the terminal may still answer Query with sixel.
func Detect(getenv func(string) string) (p Protocol, settled bool) {
	p = Protocol(getenv("PITWALL_GRAPHICS"))
	switch p {
	case Kitty, ITerm, Sixel:
		return p, true
	case "blocks":
		return Blocks, true
	}
	term := getenv("TERM")
	program := getenv("TERM_PROGRAM")
	switch {
	case getenv("TMUX") != "" || getenv("ZELLIJ") != "" || strings.HasPrefix(term, "screen") || strings.HasPrefix(term, "tmux"):
		// A multiplexer inherits its terminal's variables but not its graphics.
		return Blocks, true
	case term == "xterm-kitty" || term == "xterm-ghostty":
		return Kitty, true
	case program == "iTerm.app" || program == "WezTerm" || program == "" && getenv("LC_TERMINAL") == "iTerm2":
		return ITerm, true
	}
	return Blocks, false
}

// Query asks a terminal for its cell size and its attributes.
const Query = "\x1b[16t" + ansi.RequestPrimaryDeviceAttributes

// Erase removes the picture. It is empty where a picture is part of the cells,
// and goes when they are painted again.
func (g Graphics) Erase() string {
	if g.Protocol != Kitty {
		return ""
	}
	return ansi.KittyGraphics(nil, "a=d", "d=I", fmt.Sprint("i=", kittyID), "q=2")
}

func (g Graphics) encode(img *image.RGBA, cols, rows int) (string, error) {
	var b bytes.Buffer
	switch g.Protocol {
	case Kitty:
		// Kitty's own scaling drops pixels, which breaks up small text.
		w := cols * g.Cell.X
		h := rows * g.Cell.Y
		if w > 0 && h > 0 && w < img.Rect.Dx() {
			img = shrink(img, w, h)
		}
		err := kitty.EncodeGraphics(&b, img, &kitty.Options{
			Action: kitty.TransmitAndPut, Transmission: kitty.Direct, Format: kitty.PNG, Chunk: true,
			ID: kittyID, Quiet: 2, Columns: cols, Rows: rows, DoNotMoveCursor: true,
		})
		return b.String(), err
	case ITerm:
		err := jpeg.Encode(&b, img, &jpeg.Options{Quality: 85})
		return ansi.ITerm2(fmt.Sprintf("File=inline=1;size=%d;width=%d;height=%d;preserveAspectRatio=0:%s",
			b.Len(), cols, rows, base64.StdEncoding.EncodeToString(b.Bytes()))), err
	}
	if g.Cell.X <= 0 || g.Cell.Y < 6 {
		return "", nil
	}
	// Sixels are six pixels high, and a part of one would spill into the frame.
	err := new(sixel.Encoder).Encode(&b, shrink(img, cols*g.Cell.X, rows*g.Cell.Y/6*6))
	return ansi.SixelGraphics(0, 1, 0, b.Bytes()), err
}
