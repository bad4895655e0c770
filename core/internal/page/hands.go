package page

import (
	"context"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto/input"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/keys"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Hands sends a tab the mouse and keys of a human who sees it from afar, just as
// they come: nothing is aimed, checked or waited out. The zero value is ready.
type Hands struct {
	mu sync.Mutex
	// drag is set while the left button is down.
	drag *drag
}

// Send returns once the page has dealt with an input, or has opened a dialog or left because of it.
func (h *Hands) Send(ctx context.Context, t *Tab, in recordings.Input) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	modifiers, err := keys.Modifiers(in.Modifiers)
	if err != nil {
		return err
	}
	at := ax.Point{X: float64(in.X), Y: float64(in.Y)}
	press := Press{Button: in.Button, Count: max(in.Count, 1), Modifiers: modifiers}
	switch in.Kind {
	case recordings.InputMove:
		err = h.move(ctx, t, at, modifiers)
	case recordings.InputDown:
		h.begin(t, at, press)
		_, err = t.page.Deliver(ctx, t.mouse.move(at, modifiers), t.mouse.down(at, press))
	case recordings.InputUp:
		err = h.release(ctx, t, at, press)
	case recordings.InputWheel:
		_, err = t.page.Deliver(ctx, t.mouse.wheel(at, in.DeltaX, in.DeltaY))
	case recordings.InputKey:
		err = pressByHand(ctx, t, in.Text)
	case recordings.InputType:
		_, err = t.page.Deliver(ctx, t.keystrokes(in.Text)...)
	case recordings.InputPaste:
		_, err = t.page.Deliver(ctx, t.insert(in.Text))
	default:
		return fmt.Errorf("there is no input of the kind %q", in.Kind)
	}
	return t.page.UnlessReaction(err)
}

// pressByHand keeps Enter down until its form is on its way. Other keys wait for nothing, to keep up with a typist.
func pressByHand(ctx context.Context, t *Tab, chord string) error {
	if chord == "Enter" {
		return t.HoldKey(ctx, chord, 0)
	}
	return t.PressKey(ctx, chord, 1)
}

func (h *Hands) begin(t *Tab, at ax.Point, press Press) {
	if press.Button == "left" {
		t.mouse.dragged.Store(nil)
		t.mouse.interceptDrags(true)
		h.drag = &drag{page: t.page, mouse: t.mouse, at: at}
	}
}

func (h *Hands) move(ctx context.Context, t *Tab, to ax.Point, modifiers int) error {
	if h.drag != nil {
		return h.drag.move(ctx, to)
	}
	t.mouse.move(to, modifiers)
	return nil
}

func (h *Hands) release(ctx context.Context, t *Tab, at ax.Point, press Press) error {
	held := h.drag
	h.drag = nil
	defer t.mouse.interceptDrags(false)
	if held == nil || held.carried() == nil {
		_, err := t.page.Deliver(ctx, t.mouse.up(at, press))
		return err
	}
	// A page takes a drop only where it has been told of the drag.
	for range 2 {
		if err := held.move(ctx, at); err != nil {
			return err
		}
	}
	_, err := t.page.Deliver(ctx, t.mouse.drag(input.DispatchDragEventTypeDrop, at, held.carried()))
	return err
}
