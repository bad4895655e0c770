package tui

import (
	"context"
	"os"
	"sync/atomic"
	"time"
)

// stallLimit is how long a terminal may keep one write waiting once the screen should end.
const stallLimit = 2 * time.Second

// display is the terminal's output, and knows when that has stopped being read, as
// over an SSH connection that hangs.
type display struct {
	*os.File
	writingSince atomic.Pointer[time.Time]
}

func (d *display) Write(p []byte) (int, error) {
	d.writingSince.Store(new(time.Now()))
	defer d.writingSince.Store(nil)
	return d.File.Write(p)
}

func (d *display) WriteString(s string) (int, error) { return d.Write([]byte(s)) }

// awaitEnd reports whether ended was closed. It gives up if ctx has ended and the terminal is stalled.
func (d *display) awaitEnd(ctx context.Context, ended <-chan struct{}) bool {
	select {
	case <-ended:
		return true
	case <-ctx.Done():
	}
	tick := time.NewTicker(stallLimit / 10)
	defer tick.Stop()
	for {
		select {
		case <-ended:
			return true
		case <-tick.C:
			if since := d.writingSince.Load(); since != nil && time.Since(*since) > stallLimit {
				return false
			}
		}
	}
}
