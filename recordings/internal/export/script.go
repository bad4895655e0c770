package export

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/script"
)

func writePlaywright(j *Job) error {
	notes := gatherScript(j).Playwright(j.Out)
	j.Omitted = append(j.Omitted, notes...)
	return nil
}

func writeRecorder(j *Job) error {
	flow, notes := gatherScript(j).Recorder()
	j.Omitted = append(j.Omitted, notes...)
	fmt.Fprintln(j.Out, indented(digest.Encode(flow)))
	return nil
}

// gatherScript returns the steps that succeeded, and notes the actions that did not.
func gatherScript(j *Job) script.Script {
	sc := script.Script{Title: "Pitwall run " + j.ID}
	tabs := tabTracker{order: j.Tabs, pages: map[string]digest.Page{}, urls: map[string]string{}}
	for _, s := range j.Steps {
		sc.Origin = s.Home
		if sc.Width == 0 {
			sc.Width = s.Page.Width
			sc.Height = s.Page.Height
		}
		switch {
		case s.Executed && s.Succeeded:
			step := scriptStep(s, func() fact.Tree { return j.Tree(tabs.pages[s.Tab]) })
			tabs.place(&step, s)
			sc.Steps = append(sc.Steps, step)
		case s.Executed && s.Acts:
			j.Omitted = append(j.Omitted, fmt.Sprintf("Left out: step %d (%s), which failed with %s.", s.N, s.Title, s.Outcome))
		}
		tabs.see(s)
	}
	return sc
}

// tabTracker follows which tab a run is on, and what each last showed.
type tabTracker struct {
	order   []string
	current string
	pages   map[string]digest.Page
	urls    map[string]string
}

// place says which tab a step runs on.
func (t *tabTracker) place(step *script.Step, s digest.Step) {
	named := digest.TextAt(digest.Decode(s.Args), "tab")
	tab := cmp.Or(named, s.Tab, t.current)
	step.Tab = max(slices.Index(t.order, tab), 0)
	step.Page = cmp.Or(s.StartURL, t.urls[tab])
	switch {
	case s.EndTab != "" && s.EndTab != s.Tab:
		// A step that opens a tab ends on it, and the script is still on the opener.
		step.Navigated = false
		step.Alerts = nil
		step.Until = ""
		t.current = s.EndTab
	case named == "" || step.ManagesTabs():
		t.current = cmp.Or(s.Tab, t.current)
	}
}

func (t *tabTracker) see(s digest.Step) {
	if s.Page.HasTree() || (s.Reply != nil && s.Reply.Navigated) {
		t.pages[cmp.Or(s.EndTab, s.Tab)] = s.Page
	}
	if s.Reply != nil && s.Reply.URL != "" {
		t.urls[s.EndTab] = s.Reply.URL
	}
}

// scriptStep converts a step, given the tree of the page that it started on.
func scriptStep(s digest.Step, before func() fact.Tree) script.Step {
	step := script.Step{
		N:         s.N,
		Title:     s.Title,
		Intent:    s.Intent,
		Until:     digest.TextAt(digest.Decode(s.Args), "until"),
		Acts:      s.Acts,
		Elements:  map[string]script.Element{},
		URL:       s.Reply.URL,
		Navigated: s.Reply.Navigated,
		Dialog:    s.Reply.Outcome.DialogAnswered,
		Alerts:    standingAlerts(s.Reply),
	}
	var tree fact.Tree
	if len(s.Elements) > 0 {
		tree = before()
	}
	for _, el := range s.Elements {
		step.Elements[el.Arg] = scriptElement(el, s.Args, tree)
	}
	if s.Partial {
		step.Operations = slices.DeleteFunc(slices.Clone(step.Operations), step.LacksElement)
	}
	for _, r := range s.Reply.Requests {
		if r.Status != 0 && r.Status != 304 {
			step.Responses = append(step.Responses, script.Response{Method: r.Method, URL: r.URL, Status: r.Status})
		}
	}
	return step
}

// standingAlerts are those that were still on the page at the reply.
func standingAlerts(reply *digest.Reply) []string {
	var standing []string
	for _, alert := range reply.Alerts {
		shows := func(c digest.Change) bool {
			appeared := c.Op == "NEW" || c.Op == "CHANGED"
			isMessage := c.Node.Role == "alert" || c.Node.Role == "status"
			return appeared && isMessage && c.Node.Name == alert
		}
		if slices.ContainsFunc(reply.Changes, shows) {
			standing = append(standing, alert)
		}
	}
	return standing
}

func scriptElement(el digest.Element, args json.RawMessage, tree fact.Tree) script.Element {
	ways := script.Element{
		Role:   el.Role,
		Name:   el.Name,
		Frames: el.Frames,
		Shadow: el.Shadow,
		CSS:    el.CSS,
		TestID: el.TestID,
		Tag:    strings.ToLower(el.Tag),
		Width:  el.Width,
		Height: el.Height,
		At:     pointIn(el, digest.TextAt(digest.Decode(args), el.Arg)),
	}
	if el.Row != "" {
		role, name, _ := strings.Cut(el.Row, " ")
		ways.RowRole = role
		if json.Unmarshal([]byte(name), &ways.RowName) != nil {
			ways.RowName = strings.Trim(name, `"`)
		}
	} else if el.Name != "" {
		// A target that was given by role and name matched exactly one element.
		ways.Unique = namesakes(tree, el) == 1 || bytes.Contains(args, digest.Encode(el.Label()))
	}
	return ways
}

// pointIn returns the point of an element that a target names, where that
// matters because there is no name to go by, as on a canvas.
func pointIn(el digest.Element, target string) *script.Point {
	drawn := el.Name == "" || slices.Contains([]string{"canvas", "img", "slider"}, el.Role)
	var x, y float64
	if _, err := fmt.Sscanf(target, "%f,%f", &x, &y); err != nil || !drawn {
		return nil
	}
	return &script.Point{X: x - el.X, Y: y - el.Y}
}

func namesakes(tree fact.Tree, el digest.Element) int {
	count := 0
	for _, node := range tree.Nodes {
		if node.Ref != "" && node.Role == el.Role && node.Name == el.Name {
			count++
		}
	}
	return count
}
