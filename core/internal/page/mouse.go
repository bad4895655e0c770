package page

import (
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// Press describes a click.
type Press struct {
	// Button is left, right or middle.
	Button    string
	Count     int
	Modifiers int
	// Hold is how long the button stays down.
	Hold time.Duration
}

var leftClick = Press{Button: "left", Count: 1}

// buttonMasks are the bits of MouseEvent.buttons.
var buttonMasks = map[string]int64{"left": 1, "right": 2, "middle": 4}

// mouse sends a tab's pointer events. None of its methods waits.
type mouse struct {
	page *renderer.Page
	// dragged is what the HTML5 drag that the page has started carries, if any.
	dragged atomic.Pointer[input.DragData]
}

func (m *mouse) send(kind input.DispatchMouseEventType, at ax.Point, p Press, held bool) *cdp.Pending {
	event := input.DispatchMouseEventParams{
		Type:       kind,
		X:          at.X,
		Y:          at.Y,
		Modifiers:  int64(p.Modifiers),
		Button:     input.MouseButton(p.Button),
		ClickCount: int64(p.Count),
	}
	if held {
		event.Buttons = buttonMasks[p.Button]
		event.Force = 0.5
	}
	return renderer.Send(m.page.Session(), input.DispatchMouseEvent, event).Pending
}

func (m *mouse) move(at ax.Point, modifiers int) *cdp.Pending {
	return m.send(input.DispatchMouseEventTypeMouseMoved, at, Press{Modifiers: modifiers}, false)
}

// pull moves with the left button down.
func (m *mouse) pull(at ax.Point) *cdp.Pending {
	return m.send(input.DispatchMouseEventTypeMouseMoved, at, Press{Button: "left"}, true)
}

func (m *mouse) down(at ax.Point, p Press) *cdp.Pending {
	return m.send(input.DispatchMouseEventTypeMousePressed, at, p, true)
}

func (m *mouse) up(at ax.Point, p Press) *cdp.Pending {
	return m.send(input.DispatchMouseEventTypeMouseReleased, at, p, false)
}

// wheelEvent always has both deltas, without which Chrome refuses it.
type wheelEvent struct {
	input.DispatchMouseEventParams
	DeltaX int `json:"deltaX"`
	DeltaY int `json:"deltaY"`
}

func (m *mouse) wheel(at ax.Point, dx, dy int) *cdp.Pending {
	event := wheelEvent{DeltaX: dx, DeltaY: dy}
	event.Type = input.DispatchMouseEventTypeMouseWheel
	event.X = at.X
	event.Y = at.Y
	return renderer.Send(m.page.Session(), wire.WithParams[wheelEvent](input.DispatchMouseEvent), event).Pending
}

// interceptDrags has the page's HTML5 drags reported, where the system would take them over.
func (m *mouse) interceptDrags(on bool) {
	renderer.Send(m.page.Session(), input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: on})
}

func (m *mouse) drag(kind input.DispatchDragEventType, at ax.Point, data *input.DragData) *cdp.Pending {
	event := input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: data}
	return renderer.Send(m.page.Session(), input.DispatchDragEvent, event).Pending
}
