package recordings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/script"
)

func (x *export) playwright() error {
	sc := x.script()
	x.omitted = append(x.omitted, sc.Playwright(x.out)...)
	return nil
}

func (x *export) recorder() error {
	flow, notes := x.script().Recorder()
	x.omitted = append(x.omitted, notes...)
	_, err := fmt.Fprintln(x.out, indented(marshal(flow)))
	return err
}

// plan writes the arguments of a run_plan call.
func (x *export) plan() error {
	type call struct {
		Tool string `json:"tool"`
		Args object `json:"args"`
	}
	steps, tab := []call{}, 0
	for _, s := range x.script().Steps {
		if !s.Acts && s.Tool != "wait_for" && s.Tool != "switch_tab" && s.Tool != "scroll" {
			continue
		}
		args := x.steps[s.N-1].ArgsWith(func(el Element) string {
			switch way := s.Elements[cmp.Or(el.Arg, "target")]; {
			case way.Unique:
				return named(el)
			case way.RowName != "" && el.Name != "" && strings.HasSuffix(el.Context, `"`):
				return describe(el)
			case way.TestID != "" && way.RowName == "":
				return way.TestID
			}
			return cmp.Or(el.Locator.CSS, named(el))
		})
		// Tab names depend on what the workbench has opened before.
		if s.Tool != "switch_tab" && s.Tab == tab {
			delete(args, "tab")
		}
		tab = s.Tab
		steps = append(steps, call{s.Tool, args})
	}
	_, err := fmt.Fprintln(x.out, indented(marshal(object{"steps": steps})))
	return err
}

// script gathers the steps that succeeded.
func (x *export) script() script.Script {
	sc := script.Script{Title: "Pitwall run " + x.from.Run().ID}
	// Tabs count in the order in which they opened, whether or not a step uses them.
	var tabs []string
	ends, current := map[int64]string{}, ""
	for _, e := range x.events {
		if e.Reply != nil {
			ends[e.Call] = e.Tab
		}
		if e.Tab != "" && !slices.Contains(tabs, e.Tab) {
			tabs = append(tabs, e.Tab)
		}
	}
	trees, pages := map[string]BlobID{}, map[string]string{}
	for _, s := range x.steps {
		if sc.Origin = s.home; sc.Width == 0 {
			sc.Width, sc.Height = s.Page.Width, s.Page.Height
		}
		if s.Executed() && !s.succeeded() && s.acts() {
			x.omitted = append(x.omitted, fmt.Sprintf("Left out: step %d (%s), which failed with %s.", s.N, s, s.Reply.Code))
		}
		if s.Executed() && s.succeeded() {
			step := x.scriptStep(s, trees[s.Tab])
			tab := cmp.Or(step.Args.Text("tab"), s.Tab, current)
			step.Tab, step.Page = max(slices.Index(tabs, tab), 0), cmp.Or(s.Target.URL, pages[tab])
			// A step that opens a tab ends on it, and the script is still on the opener.
			if opened := ends[s.Call]; opened != "" && opened != s.Tab {
				step.Navigated, step.Alerts, current = false, nil, opened
				delete(step.Args, "until")
			} else if step.Args.Text("tab") == "" || s.Tool == "switch_tab" {
				current = cmp.Or(s.Tab, current)
			}
			sc.Steps = append(sc.Steps, step)
		}
		if s.Page.Tree != "" || s.Reply != nil && s.Reply.Effects.Navigated {
			trees[cmp.Or(ends[s.Call], s.Tab)] = s.Page.Tree
		}
		if s.Reply != nil && s.Reply.URL != "" {
			pages[ends[s.Call]] = s.Reply.URL
		}
	}
	return sc
}

// scriptStep converts a step, given the tree of the page that it started on.
func (x *export) scriptStep(s Step, tree BlobID) script.Step {
	fx := s.Reply.Effects
	step := script.Step{N: s.N, Title: s.String(), Tool: s.Tool, Args: s.args(), Acts: s.acts(),
		Elements: map[string]script.Element{}, URL: s.Reply.URL, Navigated: fx.Navigated,
		Dialog: s.Tool == "handle_dialog" && strings.Contains(s.Reply.Subject, " ")}
	var page []byte
	if len(s.elements()) > 0 {
		page = x.blob(tree)
	}
	for _, el := range s.elements() {
		way := script.Element{Role: el.Role, Name: el.Name, Frames: el.Locator.Frames, Shadow: el.Locator.Shadow,
			CSS: el.Locator.CSS, TestID: el.Locator.TestID, Tag: strings.ToLower(el.Locator.Tag), Width: el.Box.Width, Height: el.Box.Height}
		// A point matters where there is no name to go by, as on a canvas.
		var at script.Point
		if _, err := fmt.Sscanf(step.Args.Text(el.Arg), "%f,%f", &at.X, &at.Y); err == nil && (el.Name == "" || slices.Contains([]string{"canvas", "img", "slider"}, el.Role)) {
			way.At = &script.Point{X: at.X - el.Box.X, Y: at.Y - el.Box.Y}
		}
		if el.InRow() {
			role, name, _ := strings.Cut(el.Context, " ")
			way.RowRole, way.RowName = role, strings.Trim(name, `"`)
			_ = json.Unmarshal([]byte(name), &way.RowName)
		} else if el.Name != "" {
			way.Unique = bytes.Count(page, []byte("] "+named(el))) == 1 || bytes.Contains(s.Args, marshal(named(el)))
		}
		step.Elements[cmp.Or(el.Arg, "target")] = way
	}
	for _, r := range fx.Requests {
		if r.Status != 0 && r.Status != 304 {
			step.Responses = append(step.Responses, script.Response{Method: r.Method, URL: r.URL, Status: r.Status})
		}
	}
	for _, alert := range fx.Alerts {
		if slices.ContainsFunc(fx.Changes, func(c Change) bool {
			return (c.Op == "NEW" || c.Op == "CHANGED") && (strings.Contains(c.Line, "alert "+string(marshal(alert))) || strings.Contains(c.Line, "status "+string(marshal(alert))))
		}) {
			step.Alerts = append(step.Alerts, alert)
		}
	}
	return step
}
