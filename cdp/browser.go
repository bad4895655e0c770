package cdp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
)

// startLimit ends a start before an MCP client abandons the call.
const startLimit = 40 * time.Second

// Browser is a connection to a browser, with whatever was started to reach it.
type Browser struct {
	*Conn
	Info Info

	// undo is run last to first by Close.
	undo   []func() error
	closed sync.Once
	err    error
}

// Open launches or attaches to the browser that o describes. The context bounds
// only the start. A launched browser has no tab, and outlives its last one.
func Open(ctx context.Context, o Options) (*Browser, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("no answer in %s", startLimit))
	defer cancel()
	b := &Browser{}
	var err error
	switch {
	case o.Endpoint != "":
		err = b.attach(ctx, o)
	case o.Attach:
		err = b.attachToFirst(ctx, runningChromes(o))
		if err != nil {
			err = errors.Join(err, DeniedProfiles(o)) // its port is written in its profile folder
		}
	case o.Extension:
		err = b.awaitExtension(ctx, o)
	case o.WebDriver != "":
		err = b.borrow(ctx, o)
	default:
		err = b.launch(ctx, o)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Close ends the connection. For a launched browser it returns once the process
// is gone and its temporary profile removed. An attached browser keeps running.
// It must not be called from the function given to Listen.
func (b *Browser) Close() error {
	b.closed.Do(func() {
		for i := len(b.undo) - 1; i >= 0; i-- {
			b.err = errors.Join(b.err, b.undo[i]())
		}
		if b.Conn != nil {
			b.close()
		}
	})
	return b.err
}

func (b *Browser) onClose(undo func() error) { b.undo = append(b.undo, undo) }

func (b *Browser) note(format string, args ...any) {
	b.Info.Notes = append(b.Info.Notes, fmt.Sprintf(format, args...))
}

// greet proves that a browser is on the other end, and learns which.
func (b *Browser) greet(ctx context.Context, link transport) error {
	b.Conn = newConn(link)
	var version browser.GetVersionResult
	if err := b.Call(ctx, "", browser.GetVersion.Method, nil, &version); err != nil {
		return err
	}
	b.Info.Product = version.Product
	b.Info.UserAgent = version.UserAgent
	b.Info.Headless = b.Info.Headless || strings.Contains(version.UserAgent, "HeadlessChrome")
	return nil
}
