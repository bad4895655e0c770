// Package script writes the steps of a run as programs for other tools, and
// reads Chrome DevTools Recorder files.
package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// Script is the steps of a run that succeeded.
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
	Tool  string
	Args  Args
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

// Args are a call's arguments. Each accessor gives the zero value for one that
// is missing or of another type.
type Args map[string]any

// Text returns a string, or a number or boolean as text.
func (a Args) Text(name string) string {
	switch v := a[name].(type) {
	case string:
		return v
	case float64, bool:
		return quote(v)
	}
	return ""
}

// Number returns a number.
func (a Args) Number(name string) (n float64) {
	_ = json.Unmarshal([]byte(a.Text(name)), &n)
	return n
}

// Is reports whether a boolean is true.
func (a Args) Is(name string) bool { return a.Text(name) == "true" }

// List returns a list of strings, or a lone string as one.
func (a Args) List(name string) []string {
	items, ok := a[name].([]any)
	if !ok && a[name] != nil {
		items = []any{a[name]}
	}
	texts := []string{}
	for _, item := range items {
		texts = append(texts, fmt.Sprint(item))
	}
	return texts
}

// Element is the ways to find an element.
type Element struct {
	Role, Name string
	// Unique is true if role and name are known to be enough.
	Unique           bool
	RowRole, RowName string
	Frames, Shadow   []string
	CSS, TestID, Tag string
	Width, Height    float64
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

// field is one field of a fill_form step.
type field struct {
	Element
	value string
}

func (s Step) fields() (fields []field) {
	items, _ := s.Args["fields"].([]any)
	for i, item := range items {
		args, _ := item.(map[string]any)
		if el, filled := s.Elements[fmt.Sprintf("fields.%d.target", i)]; filled {
			fields = append(fields, field{el, Args(args).Text("value")})
		}
	}
	return fields
}

func (e Element) toggles() bool {
	return e.Role == "checkbox" || e.Role == "radio" || e.Role == "switch"
}

// pops is true of a select that is made of ARIA roles.
func (e Element) pops() bool {
	return (e.Role == "combobox" || e.Role == "listbox") && e.Tag != "select" && e.Tag != "input" && e.Tag != "textarea"
}

// answer is what a handle_dialog step says: a prompt's text, or yes or no.
func (s Step) answer() any {
	accept := s.Args.Text("action") != "dismiss"
	if text := s.Args.Text("text"); accept && text != "" {
		return text
	}
	return accept
}

// viewport is the size that a configure_session step sets, or zero.
func (s Step) viewport() (width, height int) {
	_, _ = fmt.Sscanf(s.Args.Text("viewport"), "%dx%d", &width, &height) // it may set something else
	return width, height
}

func checked(value string) bool {
	switch strings.ToLower(value) {
	case "", "false", "off", "no", "0", "unchecked":
		return false
	}
	return true
}

// reveals is true of a scroll step that only brings its target into view.
func (s Step) reveals() bool { return s.Args.Text("direction") == "" && s.Args.Number("amount") == 0 }

// scrollBy is the distance of a scroll step.
func (s Step) scrollBy() (x, y float64) {
	const screenful, whole = 600, 999_999
	amount := cmp.Or(s.Args.Number("amount"), screenful)
	switch s.Args.Text("direction") {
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

// chord splits Control+k into its keys, named as the DOM names them.
func chord(key string) []string {
	parts := strings.Split(key, "+")
	if strings.HasSuffix(key, "+") {
		parts = append(parts[:max(len(parts)-2, 0)], "+")
	}
	for i, p := range parts {
		if name, ok := map[string]string{"ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "esc": "Escape",
			"return": "Enter", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight", "del": "Delete",
			"pageup": "PageUp", "pagedown": "PageDown"}[strings.ToLower(p)]; ok {
			parts[i] = name
		} else if len(p) > 1 {
			parts[i] = strings.ToUpper(p[:1]) + p[1:]
		}
	}
	return parts
}

// quote writes v as JSON, which is also a JavaScript literal on one line.
func quote(v any) string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v) // only values that came from JSON get here
	return strings.TrimSuffix(out.String(), "\n")
}

func omitted(s Step, format string) string {
	return fmt.Sprintf("Left out: step %d (%s), which %s has no step for.", s.N, s.Title, format)
}
