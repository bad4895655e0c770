package endpoint

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

const (
	// longestPress is how long a step waits for the button to come up.
	longestPress = 20 * time.Second
	// shortestDrag is the pixels from a press to its release that make it a drag.
	shortestDrag = 8
	mostClicks   = 3
)

func pointArg(at ax.Point) string {
	return strconv.FormatFloat(at.X, 'f', 1, 64) + "," + strconv.FormatFloat(at.Y, 'f', 1, 64)
}

// finderAt finds the element at a point of the command's own frame.
func (l *lane) finderAt(cmd *command, at ax.Point) func(context.Context) (*page.Element, error) {
	return func(ctx context.Context) (*page.Element, error) { return l.tab.AtInFrame(ctx, cmd.session.frame, at) }
}

// pressedTarget is the point where the place matters and no name tells it, as on a canvas.
func pressedTarget(e *page.Element, at ax.Point) string {
	switch {
	case e == nil:
		return pointArg(at)
	case e.Name == "" || slices.Contains([]string{"canvas", "img", "slider"}, e.Role):
		return pointArg(*e.At)
	}
	return e.Ref
}

func (l *lane) click(cmd *command) {
	at, _ := cmd.input.point()
	aim := l.aimWith(cmd, l.finderAt(cmd, at))
	p := &press{lane: l, first: cmd, from: at, to: at, count: min(cmd.input.Clicks, mostClicks)}
	l.take(cmd, step{tool: "click", args: p.args(aim.element), aim: aim, run: p.run})
}

// press follows a button from its going down. It may turn out a double click, or a drag.
type press struct {
	lane     *lane
	first    *command
	from, to ax.Point
	count    int
	// dropped is where a drag ended, if that is known.
	dropped *page.Element
}

func (p *press) args(e *page.Element) args {
	in := p.first.input
	a := args{"target": pressedTarget(e, p.from), "modifiers": in.modifiers()}
	if in.Button == "right" || in.Button == "middle" {
		a["button"] = in.Button
	}
	if p.count > 1 {
		a["count"] = p.count
	}
	return a
}

func (p *press) isDrag() bool { return math.Hypot(p.to.X-p.from.X, p.to.Y-p.from.Y) >= shortestDrag }

func (p *press) run(ctx context.Context, r *running) (engine.Result, error) {
	pressed := r.Target()
	count := p.count
	sent := p.follow(ctx, p.first)
	for p.count < mostClicks && !p.isDrag() {
		// Clients send the presses of a double click together.
		again, _ := p.lane.takeIf(p.isRepeatedBy)
		if again == nil {
			break
		}
		p.count = again.input.Clicks
		sent = p.follow(ctx, again)
	}
	result := engine.Result{Text: "Clicked " + nameOf(pressed)}
	var err error
	switch {
	case p.isDrag():
		result.Text = "Dragged " + nameOf(pressed) + " to " + nameOf(p.dropped)
		err = r.amend("drag", args{"from": pressedTarget(pressed, p.from), "to": pressedTarget(p.dropped, p.to)}, pressed, p.dropped)
	case p.count != count:
		err = r.amend("click", p.args(pressed), pressed)
	}
	return result, cmp.Or(err, r.await(ctx, sent))
}

func (p *press) isRepeatedBy(cmd *command) bool {
	at, _ := cmd.input.point()
	return cmd.input.Type == "mousePressed" && at == p.from && cmd.input.Clicks == max(p.count, 1)+1
}

// follow sends a press and all that comes until its release, and returns the last command.
func (p *press) follow(ctx context.Context, cmd *command) *cdp.Pending {
	sent := cmd.forward()
	for cmd.input.Type != typeTap && !cmd.input.releases() {
		cmd = p.lane.next(ctx, longestPress, goesOnPressing)
		if cmd == nil {
			break
		}
		at, hasPoint := cmd.input.point()
		if hasPoint && cmd.input.Type != "" && !cmd.input.isModifier() {
			p.to = at
		}
		if cmd.input.releases() && p.isDrag() {
			naming, cancel := context.WithTimeout(ctx, namingLimit)
			p.dropped, _ = p.lane.finderAt(cmd, p.to)(naming) // or the point stands for it
			cancel()
		}
		sent = cmd.forward()
	}
	return sent
}

func goesOnPressing(cmd *command) bool {
	in := cmd.input
	moves := slices.Contains([]string{"mouseMoved", "touchMove"}, in.Type) || strings.HasPrefix(in.Type, "drag")
	carriesFiles := len(in.Dragged.Files) > 0
	return (moves || in.releases()) && !carriesFiles || in.isModifier() || cmd.Method == "Input.setInterceptDrags"
}

func (l *lane) scroll(cmd *command) {
	in := cmd.input
	direction := "down"
	distance := in.DeltaY
	if math.Abs(in.DeltaX) > math.Abs(in.DeltaY) {
		direction = "right"
		distance = in.DeltaX
	}
	if distance < 0 {
		direction = map[string]string{"down": "up", "right": "left"}[direction]
	}
	a := args{"direction": direction, "amount": int(math.Min(math.Abs(distance), math.MaxInt32))}
	l.take(cmd, step{tool: "scroll", args: a, run: func(ctx context.Context, r *running) (engine.Result, error) {
		return engine.Result{Text: "Turned the wheel " + direction, Subject: direction}, r.await(ctx, cmd.forward())
	}})
}
