package reply

import (
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/recordings"
)

// toldSteps is how many of the human's last steps an agent is told.
const toldSteps = 30

// Picked is an element that the human pointed at.
type Picked struct {
	// Line is the element as a reply names it.
	Line    string
	Tab     string
	Locator recordings.Locator
	Box     recordings.Box
	HTML    string
}

// Words implements Fact.
func (p Picked) Words() string {
	selector := p.Locator.CSS
	if len(p.Locator.Shadow) > 0 {
		selector += " (in the shadow root of " + strings.Join(p.Locator.Shadow, ", then ") + ")"
	}
	if len(p.Locator.Frames) > 0 {
		selector += " (in the frame " + strings.Join(p.Locator.Frames, ", then ") + ")"
	}
	return fmt.Sprintf("The human picked %s · %s\nselector: %s\nbox: %.0f,%.0f %.0f×%.0f\nhtml: %s",
		p.Line, p.Tab, ax.Plain(selector), p.Box.X, p.Box.Y, p.Box.Width, p.Box.Height, ax.Plain(p.HTML))
}

// HandedBack is what the human did in an agent's tabs during a takeover.
type HandedBack struct {
	Steps []string
	// Now is where the agent's current tab is, or nil if it has none.
	Now *Place
}

// Words implements Fact.
func (h HandedBack) Words() string {
	lines := []string{"The human took over and has handed back. Their steps:"}
	if len(h.Steps) == 0 {
		lines[0] = "The human took over and has handed back, with no steps in your tabs."
	}
	skipped := max(len(h.Steps)-toldSteps, 0)
	if skipped > 0 {
		lines = append(lines, fmt.Sprintf("  … %d earlier", skipped))
	}
	for _, step := range h.Steps[skipped:] {
		lines = append(lines, "  "+ax.Plain(ax.Clip(step, 300)))
	}
	if h.Now != nil {
		lines = append(lines, "Now at "+h.Now.Words()+". What you saw before may have changed.")
	}
	return strings.Join(lines, "\n")
}

// HumanCalled is a call that the human made in an agent's tab.
type HumanCalled struct{ Tool, Reply string }

// Words implements Fact.
func (h HumanCalled) Words() string {
	return "The human called " + h.Tool + " themselves:\n  " + strings.ReplaceAll(ax.Clip(h.Reply, ShortView), "\n", "\n  ")
}

// Message is something that the human wrote to an agent.
type Message string

// Words implements Fact.
func (m Message) Words() string { return "Message from the human: " + ax.Plain(string(m)) }

// RequestHeld is a page's request that waits for the human, as its method and URL.
type RequestHeld string

// Words implements Fact.
func (r RequestHeld) Words() string {
	return "The request " + string(r) + " waits for the human's approval."
}

// RequestBlocked is a request that the gate stopped, and that no tab's network log has.
type RequestBlocked struct {
	// Request is its method and URL.
	Request string
	IsPage  bool
	Tab     string
	Why     string
}

// Words implements Fact.
func (r RequestBlocked) Words() string {
	if r.IsPage {
		return "The request for " + r.Tab + "'s page was blocked: " + r.Why + "."
	}
	return "The request " + r.Request + " of " + r.Tab + " was blocked: " + r.Why + "."
}

// ResolveNotes says what to do about the notes in a reply.
type ResolveNotes struct {
	First string
	Count int
}

// Words implements Fact.
func (r ResolveNotes) Words() string {
	which := "it"
	if r.Count > 1 {
		which = "each"
	}
	return "When " + which + " is done, call notes with action=resolve, id=" + r.First + " and text=what you did."
}

// NoteTab is the tab that a note was made in, where that is not the agent's current one.
type NoteTab struct {
	Tab   string
	Taken bool
}

// Words implements Fact.
func (n NoteTab) Words() string {
	if n.Taken {
		return n.Tab + ", which the human is looking at, is now your current tab."
	}
	return "To use those refs, call switch_tab with action=select and tab=" + n.Tab + "."
}
