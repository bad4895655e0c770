package script

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

type recorderStep struct {
	Target                                              string
	Type, URL, Value, Key, Button, Expression, Operator string
	Selectors                                           []json.RawMessage
	Frame                                               []int
	Width, Height, X, Y, OffsetX, OffsetY, Timeout      float64
	Count                                               *int
	Visible                                             *bool
	Properties, Attributes                              map[string]any
	AssertedEvents                                      []struct{ Type, URL string }
}

// ReadRecorder turns a Chrome DevTools Recorder file into calls. A step that
// has no equivalent is an error, since a test that skips steps proves nothing.
func ReadRecorder(data []byte) (Script, error) {
	var flow struct {
		Title string
		Steps []recorderStep
	}
	err := json.Unmarshal(data, &flow)
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && misfit.Field != "" {
		line := bytes.Count(data[:min(int(misfit.Offset), len(data))], []byte("\n")) + 1
		return Script{}, fmt.Errorf("line %d of the Recorder file: %s cannot be a JSON %s", line, strings.ToLower(misfit.Field), misfit.Value)
	} else if err != nil {
		return Script{}, fmt.Errorf("not a Recorder file: %w", err)
	}
	if len(flow.Steps) == 0 || flow.Steps[0].Type == "" {
		return Script{}, errors.New("not a Recorder file: it has no steps with a type")
	}
	sc := Script{Title: flow.Title}
	var held []string
	for i, from := range flow.Steps {
		s := Step{N: i + 1, Acts: true, Page: cmp.Or(from.Target, "main")}
		switch modifier := slices.Contains([]string{"Control", "Shift", "Alt", "Meta"}, from.Key); {
		case from.Type == "keyDown" && modifier:
			held = append(held, from.Key)
			continue
		case from.Type == "keyUp" || from.Type == "close" && s.Page == "main":
			held = slices.DeleteFunc(held, func(k string) bool { return k == from.Key })
			continue
		}
		if err := from.fill(&s, slices.Clone(held)); err != nil {
			return Script{}, fmt.Errorf("step %d (%.40q) of the Recorder file: %w", i+1, from.Type, err)
		}
		for _, event := range from.AssertedEvents {
			if event.Type == "navigation" {
				s.Navigated, s.URL = true, event.URL
			}
		}
		if from.Timeout > 0 {
			s.Args["timeout"] = from.Timeout
		}
		sc.Steps = append(sc.Steps, s)
	}
	return sc, nil
}

func (from recorderStep) fill(s *Step, held []string) error {
	if len(from.Frame) > 0 && len(from.Selectors) == 0 && from.Type != "keyDown" {
		return errors.New("a script or scroll inside a frame cannot be replayed")
	}
	el := readSelectors(from.Selectors)
	aim := func(arg string) error {
		if el.Name == "" && el.CSS == "" && el.TestID == "" {
			return errors.New("it needs an ARIA, text or CSS selector")
		}
		s.Elements = map[string]Element{arg: el}
		return nil
	}
	switch from.Type {
	case "setViewport":
		s.Tool, s.Args = "configure_session", Args{"viewport": fmt.Sprintf("%gx%g", from.Width, from.Height)}
	case "close":
		s.Tool, s.Args = "switch_tab", Args{"action": "close", "tab": s.Page}
	case "navigate":
		s.Tool, s.Args = "navigate", Args{"url": from.URL}
	case "click", "doubleClick":
		s.Tool, s.Args = "click", Args{"target": fmt.Sprintf("%g,%g", from.OffsetX, from.OffsetY)} // of the element
		if from.Type == "doubleClick" {
			s.Args["count"] = 2
		}
		if button, ok := map[string]string{"secondary": "right", "auxiliary": "middle"}[from.Button]; ok {
			s.Args["button"] = button
		}
		if len(held) > 0 {
			s.Args["modifiers"] = held
		}
		return aim("target")
	case "hover":
		s.Tool, s.Args = "hover", Args{"target": ""}
		return aim("target")
	case "change":
		s.Tool, s.Args = "fill_form", Args{"fields": []object{{"target": "", "value": from.Value}}}
		return aim("fields.0.target")
	case "keyDown":
		s.Tool, s.Args = "press_key", Args{"key": strings.Join(append(held, from.Key), "+")}
	case "scroll":
		s.Tool, s.Args = "evaluate", Args{"expression": fmt.Sprintf("scrollTo(%g, %g)", from.X, from.Y)}
		if len(from.Selectors) > 0 {
			s.Args = Args{"target": "", "expression": fmt.Sprintf("(e) => e.scrollTo(%g, %g)", from.X, from.Y)}
			return aim("target")
		}
	case "waitForExpression":
		s.Tool, s.Args = "wait_for", Args{"js": from.Expression}
	case "waitForElement":
		return from.waitForElement(s, el)
	default:
		return errors.New("there is no call for that type of step")
	}
	return nil
}

func (from recorderStep) waitForElement(s *Step, el Element) error {
	s.Tool, s.Acts = "wait_for", false
	gone := from.Visible != nil && !*from.Visible
	plain := (from.Count == nil || *from.Count == 1 && from.Operator != "<=") && len(from.Properties)+len(from.Attributes) == 0
	css := el.CSS
	if css == "" {
		css = el.TestID
	}
	switch {
	case plain && css != "":
		s.Args = Args{"target": css, "gone": gone}
	case plain && el.Name != "":
		s.Args = Args{"target": "text=" + el.Name, "gone": gone}
	case css == "" || len(el.Shadow)+len(from.Frame) > 0:
		return errors.New("counting or checking elements needs a CSS selector in the main document")
	default:
		operator, count := ">=", 1
		if from.Operator == "==" || from.Operator == "<=" {
			operator = from.Operator
		}
		if from.Count != nil {
			count = *from.Count
		}
		s.Acts, s.Args = true, Args{"js": fmt.Sprintf(`((all, has = (o, want) => Object(want) === want ? Object.keys(want).every((k) => has(o?.[k], want[k])) : o === want) => `+
			`(all.length %s %d && all.every((e) => has(e, %s ?? {}) && Object.entries(%s ?? {}).every(([k, v]) => e.getAttribute(k) === v))) !== %t)([...document.querySelectorAll(%s)])`,
			operator, count, quote(from.Properties), quote(from.Attributes), gone, quote(css))}
	}
	return nil
}

var ariaSelector = regexp.MustCompile(`^aria/(.*?)(?:\[role="(\w+)"\])?$`)

// readSelectors keeps the first selector of each kind that Pitwall can follow.
func readSelectors(selectors []json.RawMessage) (el Element) {
	var text string
	for _, raw := range selectors {
		chain := []string{""}
		if json.Unmarshal(raw, &chain[0]) != nil && json.Unmarshal(raw, &chain) != nil || len(chain) == 0 {
			continue
		}
		last := strings.TrimPrefix(chain[len(chain)-1], "pierce/")
		switch m := ariaSelector.FindStringSubmatch(last); {
		case m != nil:
			if el.Name == "" && len(chain) == 1 {
				el.Name, el.Role = m[1], m[2]
			}
		case strings.HasPrefix(last, "text/"):
			text = last[len("text/"):]
		case strings.HasPrefix(last, "xpath/"):
		case strings.HasPrefix(last, "[data-") && el.TestID == "":
			el.TestID = last
		case el.CSS == "":
			el.CSS, el.Shadow = last, chain[:len(chain)-1]
		}
	}
	if el.Name == "" && el.CSS == "" && el.TestID == "" {
		el.Name = text
	}
	return el
}
