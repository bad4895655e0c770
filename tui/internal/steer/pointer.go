package steer

import (
	"fmt"
	"image"
	"math"

	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/picture"
)

// Pointer is the picker's pointer on the Screen pane. It never touches the page.
type Pointer struct {
	deck   *panes.Deck
	picker *Picker
	// at is where it is in the page, once placed is true.
	at     image.Point
	placed bool
	// pressed is where the button went down, while it is down.
	pressed *image.Point
	// wanted is the target to outline, and shown the one whose element the pane has.
	wanted, shown string
	locating      bool
	// treeRef is the element under the tree's cursor, which takes the outline when it changes.
	treeRef string
	// treeLine tells the cursor's line from any other, with a ref or without.
	treeLine string
}

func pointTarget(at image.Point) string { return fmt.Sprintf("%d,%d", at.X, at.Y) }

func (p *Pointer) moveTo(at image.Point) {
	p.at = at
	p.placed = true
	p.wanted = pointTarget(at)
}

// mouse takes what the mouse does in the picker, and reports whether that was on the page.
func (p *Pointer) mouse(msg tea.MouseMsg) bool {
	mouse := msg.Mouse()
	screen := screenPane(p.deck)
	at, onPage := screen.PointAt(image.Pt(mouse.X, mouse.Y))
	if !onPage {
		return false
	}
	switch msg.(type) {
	case tea.MouseMotionMsg:
		p.moveTo(at)
		if region, isDrag := p.region(); isDrag {
			p.wanted = ""
			screen.Pointed = recordings.Element{Role: "region", Box: region}
		}
	case tea.MouseWheelMsg:
		screen.Pan(wheelDirections[mouse.Button])
	case tea.MouseClickMsg:
		if mouse.Button == tea.MouseLeft && !p.picker.cards.inGrace {
			p.moveTo(at)
			p.pressed = &at
		}
	case tea.MouseReleaseMsg:
		if p.pressed != nil {
			p.moveTo(at)
			p.release()
		}
	}
	return true
}

// leastDrag is how far, in the page's pixels, a drag goes both ways.
const leastDrag = 12

// region is what the pointer has been dragged over.
func (p *Pointer) region() (box recordings.Box, isDrag bool) {
	if p.pressed == nil || !p.picker.takesNotes() {
		return box, false
	}
	r := image.Rectangle{Min: *p.pressed, Max: p.at}.Canon()
	box = recordings.Box{X: float64(r.Min.X), Y: float64(r.Min.Y), Width: float64(r.Dx()), Height: float64(r.Dy())}
	return box, r.Dx() >= leastDrag && r.Dy() >= leastDrag
}

// release ends a drag, which marks its region, or a click. That picks at once, unless
// the human has begun to mark several things.
func (p *Pointer) release() {
	region, isDrag := p.region()
	p.pressed = nil
	switch {
	case isDrag:
		p.wanted = ""
		command := p.picker.open.command("")
		command.Region = &region
		p.picker.sendMark(command)
	case p.picker.takesNotes() && p.picker.hasMarks():
		p.picker.mark()
	default:
		p.send()
	}
}

// target is the point that is outlined, or empty if the outline follows the tree's cursor.
func (p *Pointer) target() string {
	if p.placed && p.wanted == pointTarget(p.at) {
		return p.wanted
	}
	return ""
}

func (p *Pointer) send() {
	if !p.placed && !p.picker.hasMarks() {
		p.deck.Flash.Note("Point at something with the arrows or the mouse.")
		return
	}
	p.picker.sendCursor()
}

// step moves to the nearest text, field or icon in an arrow's direction.
func (p *Pointer) step(key string) {
	screen := screenPane(p.deck)
	direction := keys.Arrow(key)
	var best image.Rectangle
	least := math.MaxInt
	for _, run := range p.deck.Frames.Latest().Layout.Runs {
		box := picture.Rect(run.Box)
		cost, isAhead := stepCost(p.at, box, direction)
		if !p.placed {
			// The first step goes to what is nearest the middle of the view.
			offset := picture.Middle(box).Sub(picture.Middle(screen.Window()))
			cost = offset.X*offset.X + offset.Y*offset.Y
			isAhead = true
		}
		if isAhead && cost < least {
			best = box
			least = cost
		}
	}
	if !best.Empty() {
		p.moveTo(picture.Middle(best))
		screen.Reveal(best)
	}
}

// stepCost is the way to a box along a direction, where going sideways counts more.
func stepCost(from image.Point, box image.Rectangle, direction image.Point) (cost int, isAhead bool) {
	offset := picture.Middle(box).Sub(from)
	ahead := offset.X*direction.X + offset.Y*direction.Y
	if direction.X != 0 {
		return ahead + 8*max(box.Min.Y-from.Y, from.Y-box.Max.Y, 0), ahead > 4
	}
	return ahead + max(box.Min.X-from.X, from.X-box.Max.X, 0)/2, ahead > 4
}

// watch has the Screen pane outline what is pointed at, there or in the tree.
func (p *Pointer) watch() {
	screen := screenPane(p.deck)
	if !p.picker.IsOpen() {
		p.placed = false
		p.pressed = nil
		p.wanted = ""
		p.shown = ""
		p.treeRef = ""
		p.treeLine = ""
		screen.Pointed = recordings.Element{}
		return
	}
	node, earlier := treePane(p.deck).Line()
	if line := fmt.Sprint(node.Ref, node.Role, node.Name, earlier); line != p.treeLine {
		p.treeLine = line
		p.treeRef = node.Ref
		p.wanted = node.Ref
		if node.Ref == "" {
			p.shown = ""
			screen.Pointed = recordings.Element{}
		}
	}
	if p.locating || p.wanted == p.shown || p.wanted == "" || p.deck.Frames.Latest().Picture == nil {
		return
	}
	// One at a time, so that a fast mouse skips what it has passed.
	p.locating = true
	target := p.wanted
	p.deck.Frames.Locate(p.picker.open.agent.Name, target, func(element recordings.Element) {
		p.locating = false
		p.shown = target
		if p.wanted != "" {
			screen.Pointed = element
		}
		if target == p.treeRef {
			screen.Reveal(picture.Rect(element.Box))
		}
	})
}
