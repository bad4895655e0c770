// Package flow reads, writes and edits flow files, and holds the rules by which
// their expectations match. A flow is a task as a person would read it: steps,
// each with what it must cause. Running one is the job of package core.
//
// The file format is a promise. This package is Pitwall's own wiring, and may change.
package flow

import (
	"fmt"
	"strings"
	"time"
)

const (
	// Version is that of the format which this release writes and reads.
	Version = 1
	// Extension ends the name of a flow file.
	Extension = ".flow.yaml"
	// ProjectFolder is where a project keeps the flows that are called by name.
	ProjectFolder = ".pitwall/flows"
	// DefaultTimeout is how long a step waits for its target, and then for what it expects.
	DefaultTimeout = 10 * time.Second
)

// File is one flow as it is written, with its variables not yet filled in.
type File struct {
	Path string
	Name string
	// Base is the origin that addresses starting with / are on.
	Base     string
	Viewport string
	// Timeout is how long a step waits for its target and its expectations.
	Timeout time.Duration
	Vars    []Var
	Ignore  []string
	Steps   []Step
}

// Var is a variable with its value.
type Var struct {
	At    Position
	Name  string
	Value string
	// Required is true of a variable that has no default.
	Required bool
}

// Step is a call of a tool, a call of another flow, or only expectations.
type Step struct {
	At   Position
	Tool string
	Args map[string]any
	// ArgsAt has the positions of the arguments by path: "target", "fields.1.value".
	ArgsAt map[string]Position

	// Flow is the name or path of the flow to call, and Vars what it is given.
	Flow string
	Vars []Var

	Why string
	// MayFail lets the call fail, or find no element. What it expects must hold all the same.
	MayFail bool
	Timeout time.Duration
	Expect  []Expectation
}

// Expectation is one thing that must hold after a step.
type Expectation struct {
	// At is the position of Value.
	At    Position
	Kind  Kind
	Value string
}

// Kind says what an expectation looks at.
type Kind string

// The kinds of expectation.
const (
	URL       Kind = "url"        // the tab's address
	Request   Kind = "request"    // METHOD /path STATUS
	Alert     Kind = "alert"      // a message or dialog, even one that has gone again
	Text      Kind = "text"       // words on the page
	NoText    Kind = "no_text"    // the opposite
	Element   Kind = "element"    // a line of the snapshot: checkbox "Done" checked
	NoElement Kind = "no_element" // the opposite
	Order     Kind = "order"      // texts from top to bottom: Alpha > Beta
	Result    Kind = "result"     // the value of a script
	Download  Kind = "download"   // the name of a file that was saved
)

// Kinds lists them all.
var Kinds = []Kind{URL, Request, Alert, Text, NoText, Element, NoElement, Order, Result, Download}

// shortForms names, for each tool that has one, the argument that may be given
// by itself: `click: button "Save"`.
var shortForms = map[string]string{
	"navigate":      "url",
	"click":         "target",
	"hover":         "target",
	"scroll":        "target",
	"press_key":     "key",
	"fill_form":     "fields",
	"handle_dialog": "action",
	"wait_for":      "text",
	"evaluate":      "expression",
}

// ShortForm is the argument that a tool's step may give by itself, or "".
func ShortForm(tool string) string { return shortForms[tool] }

// IsPath reports whether a file's name is that of a YAML file.
func IsPath(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml")
}

// Position is a place in a file. Lines and columns count from 1.
type Position struct {
	File   string
	Line   int
	Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Errorf returns a mistake at this position.
func (p Position) Errorf(format string, args ...any) error {
	return &Mistake{At: p, Problem: fmt.Errorf(format, args...)}
}

// Mistake is a fault in a flow file.
type Mistake struct {
	At      Position
	Problem error
}

func (m *Mistake) Error() string { return m.At.String() + ": " + m.Problem.Error() }

func (m *Mistake) Unwrap() error { return m.Problem }
