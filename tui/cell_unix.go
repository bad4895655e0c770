//go:build unix

package tui

import (
	"image"
	"os"

	"golang.org/x/sys/unix"
)

// cellSize is in pixels, or zero. Some terminals, xterm among them, tell the
// kernel but refuse to answer a query.
func cellSize() image.Point {
	size, err := unix.IoctlGetWinsize(int(os.Stdout.Fd()), unix.TIOCGWINSZ)
	if err != nil || size.Col == 0 || size.Row == 0 {
		return image.Point{}
	}
	return image.Pt(int(size.Xpixel/size.Col), int(size.Ypixel/size.Row))
}
