// Package script writes the steps of a run as programs for other tools, and
// reads Chrome DevTools Recorder files.
package script

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

// Script is the steps of a run that succeeded, or touched the page before they failed.
type Script struct {
	Title string
	// Origin is that of the first page.
	Origin        string
	Width, Height int
	Steps         []Step
}

// Step is a call and what came of it.
type Step struct {
	N     int
	Title string
	fact.Intent
	// Until is what the call waited for afterwards: text, css=… or url=….
	Until string
	// Tab counts the run's tabs from 0.
	Tab int
	// Page is the tab's URL beforehand.
	Page string
	// Acts is false for a step that only reads.
	Acts bool
	// Elements are by the path of the argument that names them.
	Elements map[string]Element

	// URL is the tab's afterwards, and Navigated whether the step changed it.
	URL       string
	Navigated bool
	Responses []Response
	// Dialog is true if the step answered a dialog that was open.
	Dialog bool
	// Alerts were still on the page at the reply.
	Alerts []string
}

// ManagesTabs is true of a step that is about tabs, and not about a page.
func (s Step) ManagesTabs() bool {
	return s.Does(fact.DoOpenTab, fact.DoSelectTab, fact.DoCloseTab, fact.DoArrangeTab)
}

// LacksElement is true of an operation on an element that was not recorded.
func (s Step) LacksElement(op fact.Operation) bool {
	_, recorded := s.Elements[op.Arg]
	return op.Arg != "" && !recorded
}

func (s Step) answersDialog() bool { return s.Does(fact.DoAccept, fact.DoDismiss) }

// answer is what a step says to a dialog: a prompt's text, or yes or no.
func (s Step) answer() any {
	for _, op := range s.Operations {
		if op.Verb == fact.DoAccept && op.Text != "" {
			return op.Text
		}
	}
	return !s.Does(fact.DoDismiss)
}

// translate joins the translations of a step's operations. It returns nil if
// any has none, since half a step would mislead.
func translate[T any](s Step, one func(Step, fact.Operation) []T) []T {
	var all []T
	for _, op := range s.Operations {
		translated := one(s, op)
		if translated == nil {
			return nil
		}
		all = append(all, translated...)
	}
	return all
}

// Element is the ways to find an element.
type Element struct {
	Role, Name string
	// Unique is true if role and name are known to be enough.
	Unique bool
	// RowName may have masks in it.
	RowRole, RowName string
	// Selectors are further targets for it, the best first.
	Selectors           []string
	Frames, Shadow      []string
	CSS, TestID, Tag    string
	X, Y, Width, Height float64
	// At is the point of it that the step went to, if it went to a point.
	At *Point
}

// Point is relative to an element's top left corner.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Response is a request that was answered.
type Response struct {
	Method, URL string
	Status      int
}

func (e Element) toggles() bool {
	return e.Role == "checkbox" || e.Role == "radio" || e.Role == "switch"
}

// pops is true of a select that is made of ARIA roles.
func (e Element) pops() bool {
	chooses := e.Role == "combobox" || e.Role == "listbox"
	native := e.Tag == "select" || e.Tag == "input" || e.Tag == "textarea"
	return chooses && !native
}

// IsPressed is true of a field that is given its value by clicks.
func (e Element) IsPressed() bool { return e.toggles() || e.pops() }

func checked(value string) bool {
	switch strings.ToLower(value) {
	case "", "false", "off", "no", "0", "unchecked":
		return false
	}
	return true
}

// scrollBy is the distance of a scroll.
func scrollBy(op fact.Operation) (x, y int) {
	const screenful = 600
	const whole = 999_999
	amount := cmp.Or(op.Count, screenful)
	switch op.Text {
	case "top":
		return 0, -whole
	case "bottom":
		return 0, whole
	case "up":
		return 0, -amount
	case "left":
		return -amount, 0
	case "right":
		return amount, 0
	}
	return 0, amount
}

// scrollStep is one step of a scroll that goes on until something comes. Its unit is a
// pixel, or with screens what the scroller shows.
func scrollStep(op fact.Operation) map[string]any {
	x, y := scrollBy(op)
	if op.Count > 0 || op.Text == "top" || op.Text == "bottom" {
		return map[string]any{"x": x, "y": y, "screens": false}
	}
	const part = 0.8
	return map[string]any{"x": part * float64(cmp.Compare(x, 0)), "y": part * float64(cmp.Compare(y, 0)), "screens": true}
}

var keyNames = map[string]string{
	"ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt",
	"esc": "Escape", "return": "Enter", "del": "Delete", "pageup": "PageUp", "pagedown": "PageDown",
	"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
}

// chord splits Control+k into its keys, named as the DOM names them.
func chord(key string) []string {
	parts := strings.Split(key, "+")
	if strings.HasSuffix(key, "+") {
		parts = append(parts[:max(len(parts)-2, 0)], "+")
	}
	for i, p := range parts {
		name, known := keyNames[strings.ToLower(p)]
		if known {
			parts[i] = name
		} else if len(p) > 1 {
			parts[i] = strings.ToUpper(p[:1]) + p[1:]
		}
	}
	return parts
}

// quote writes v as JSON, which is also a JavaScript literal on one line.
func quote(v any) string { return digest.Quote(v) }

func omitted(s Step, format string) string {
	return fmt.Sprintf("Left out: step %d (%s), which %s has no step for.", s.N, s.Title, format)
}
