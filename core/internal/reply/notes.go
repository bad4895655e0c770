package reply

import (
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Followed says that a ref's element was rendered again, and has a new ref.
type Followed struct{ From, To string }

// Words implements Fact.
func (f Followed) Words() string { return f.From + " was re-rendered; followed it to " + f.To + "." }

// Approved says that the human said yes to the call.
type Approved struct{}

// Words implements Fact.
func (Approved) Words() string { return "The human approved this call." }

// Retargeted says that the human gave the call another element.
type Retargeted struct {
	// Element is its line, with its ref.
	Element string
}

// Words implements Fact.
func (r Retargeted) Words() string { return "The human retargeted this call to " + r.Element + "." }

// Edited says that the human changed the call's arguments.
type Edited struct {
	// Args are empty if it is not known which of them are secret.
	Args string
}

// Words implements Fact.
func (e Edited) Words() string {
	if e.Args == "" {
		return "The human edited this call's arguments."
	}
	return "The human edited this call to " + ax.Clip(e.Args, 1000)
}

// Habit is an argument that the agent keeps giving.
type Habit struct {
	Arg   string
	Value any
}

// Words implements Fact.
func (h Habit) Words() string {
	return fmt.Sprintf("Tip: configure_session %s=%v makes that the default.", h.Arg, h.Value)
}

// Friction is trouble that Cortex sees the agent in.
type Friction struct{ Kind, Advice string }

// Words implements Fact.
func (f Friction) Words() string { return "Cortex (" + f.Kind + "): " + f.Advice }

// Hint is what Cortex expects the agent to call next.
type Hint struct {
	PageType string
	Next     []recordings.Prediction
}

// Words implements Fact.
func (h Hint) Words() string {
	var next []string
	for _, p := range h.Next {
		next = append(next, fmt.Sprintf("%s (P=%.2f)", p.Tool, p.P))
	}
	return fmt.Sprintf("Cortex (%s): next → %s", h.PageType, strings.Join(next, ", "))
}

// FlowHint names the project's flows that begin on the page.
type FlowHint []KnownFlow

// KnownFlow is a flow that run_plan can run by its name.
type KnownFlow struct {
	Name  string
	Title string
	Vars  []string
}

// Words implements Fact.
func (h FlowHint) Words() string {
	var calls []string
	for _, f := range h {
		call := "run_plan flow=" + ax.Plain(ax.Clip(f.Name, 80))
		if f.Title != "" && f.Title != f.Name {
			call += " " + ax.Quote(ax.Clip(f.Title, 80))
		}
		if len(f.Vars) > 0 {
			call += " (vars: " + ax.Clip(strings.Join(f.Vars, ", "), 100) + ")"
		}
		calls = append(calls, call)
	}
	return "Cortex: a saved flow begins on this page: " + strings.Join(calls, "; ")
}

// NoPicture says why a plan that asked for a picture has none.
type NoPicture struct{ Why string }

// Words implements Fact.
func (n NoPicture) Words() string { return "No picture could be taken: " + n.Why }

// OnePictureOf says that a plan took this many pictures, and a reply holds one.
type OnePictureOf int

// Words implements Fact.
func (n OnePictureOf) Words() string {
	return fmt.Sprintf("Only the last of %d pictures is attached. capture_image with save keeps the others.", int(n))
}
