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

// Call is a step of a Recorder file as a call of Pitwall's.
type Call struct {
	// N counts the file's steps from 1.
	N    int
	Tool string
	Args Args
	Acts bool
	// Tab is "main", or the URL by which the file knows another tab.
	Tab string
	// Elements are by the path of the argument that names them.
	Elements map[string]Element
	// Navigated is true if the file asserts a navigation, and URL is where to.
	Navigated bool
	URL       string
}

// Args are a call's arguments.
type Args = map[string]any

type recorderStep struct {
	Target                                              string
	Type, URL, Value, Key, Button, Expression, Operator string
	Selectors                                           []json.RawMessage
	Frame                                               []int
	Width, Height, X, Y, OffsetX, OffsetY, Timeout      float64
	Download, Upload, Latency                           float64
	IsMobile, HasTouch                                  bool
	Count                                               *int
	Visible                                             *bool
	Properties, Attributes                              map[string]any
	AssertedEvents                                      []struct{ Type, URL string }
}

// silentKeys only change what other keys type, and the file has that text as a change step.
var silentKeys = []string{"Dead", "Process", "Compose", "Unidentified", "AltGraph", "CapsLock", "NumLock", "ScrollLock", "Fn", "OS"}

// newTabPage is where a recording begins that was started in an empty tab.
var newTabPage = regexp.MustCompile(`^(chrome|edge|brave|chrome-search)://(new-?tab|new-tab-page|local-ntp)[\w-]*(/|$)`)

// ReadRecorder turns a Chrome DevTools Recorder file into calls. A step that
// has no equivalent is an error, since a test that skips steps proves nothing.
func ReadRecorder(data []byte) ([]Call, error) {
	var flow struct {
		Steps []recorderStep
		// Timeout is that of each step which has none of its own.
		Timeout float64
	}
	err := json.Unmarshal(data, &flow)
	misfit, isMisfit := errors.AsType[*json.UnmarshalTypeError](err)
	if isMisfit && misfit.Field != "" {
		line := bytes.Count(data[:min(int(misfit.Offset), len(data))], []byte("\n")) + 1
		return nil, fmt.Errorf("line %d of the Recorder file: %s cannot be a JSON %s", line, strings.ToLower(misfit.Field), misfit.Value)
	}
	if err != nil {
		return nil, fmt.Errorf("not a Recorder file: %w", err)
	}
	if len(flow.Steps) == 0 || flow.Steps[0].Type == "" {
		return nil, errors.New("not a Recorder file: it has no steps with a type")
	}
	var calls []Call
	var held []string
	for i, from := range flow.Steps {
		s := Call{N: i + 1, Acts: true, Tab: cmp.Or(from.Target, "main")}
		modifier := slices.Contains([]string{"Control", "Shift", "Alt", "Meta"}, from.Key)
		switch {
		case from.Type == "keyDown" && modifier:
			held = append(held, from.Key)
			continue
		case from.Type == "keyDown" && slices.Contains(silentKeys, from.Key):
			continue
		case from.Type == "keyUp" || (from.Type == "close" && s.Tab == "main"):
			held = slices.DeleteFunc(held, func(k string) bool { return k == from.Key })
			continue
		}
		if err := from.fill(&s, slices.Clone(held)); err != nil {
			return nil, fmt.Errorf("step %d (%.40q) of the Recorder file: %w", i+1, from.Type, err)
		}
		for _, event := range from.AssertedEvents {
			if event.Type == "navigation" {
				s.Navigated = true
				s.URL = openable(event.URL)
			}
		}
		timeout := cmp.Or(from.Timeout, flow.Timeout)
		if timeout > 0 && !from.configures() {
			s.Args["timeout"] = timeout
		}
		calls = append(calls, s)
	}
	return calls, nil
}

func (from recorderStep) configures() bool {
	return from.Type == "setViewport" || from.Type == "emulateNetworkConditions"
}

func openable(address string) string {
	if newTabPage.MatchString(address) {
		return "about:blank"
	}
	return address
}

func (from recorderStep) fill(s *Call, held []string) error {
	if len(from.Frame) > 0 && len(from.Selectors) == 0 && from.Type != "keyDown" {
		return errors.New("a script or scroll inside a frame cannot be replayed")
	}
	el := readSelectors(from.Selectors)
	aim := func(arg string) error {
		if el.Name == "" && el.CSS == "" && el.TestID == "" && len(el.Selectors) == 0 {
			return errors.New("it has no selector that Pitwall can follow")
		}
		s.Elements = map[string]Element{arg: el}
		return nil
	}
	switch from.Type {
	case "setViewport":
		s.Tool = "configure_session"
		s.Args = Args{"viewport": fmt.Sprintf("%gx%g", from.Width, from.Height), "device": "desktop"}
		if from.IsMobile || from.HasTouch {
			s.Args["device"] = "mobile"
		}
	case "emulateNetworkConditions":
		const bytesInKilobit = 125
		s.Tool = "configure_session"
		s.Args = Args{
			"offline":  from.Download == 0 && from.Upload == 0 && from.Latency == 0,
			"throttle": fmt.Sprintf("%g,%g,%g", from.Latency, max(from.Download, 0)/bytesInKilobit, max(from.Upload, 0)/bytesInKilobit),
		}
	case "close":
		s.Tool = "switch_tab"
		s.Args = Args{"action": "close", "tab": s.Tab}
	case "navigate":
		s.Tool = "navigate"
		s.Args = Args{"url": openable(from.URL)}
	case "click", "doubleClick":
		s.Tool = "click"
		s.Args = Args{"target": fmt.Sprintf("%g,%g", from.OffsetX, from.OffsetY)} // of the element
		if from.Type == "doubleClick" {
			s.Args["count"] = 2
		}
		switch from.Button {
		case "secondary":
			s.Args["button"] = "right"
		case "auxiliary":
			s.Args["button"] = "middle"
		}
		if len(held) > 0 {
			s.Args["modifiers"] = held
		}
		return aim("target")
	case "hover":
		s.Tool = "hover"
		s.Args = Args{"target": ""}
		return aim("target")
	case "change":
		s.Tool = "fill_form"
		s.Args = Args{"fields": []object{{"target": "", "value": from.Value}}}
		return aim("fields.0.target")
	case "keyDown":
		s.Tool = "press_key"
		s.Args = Args{"key": strings.Join(append(held, from.Key), "+")}
	case "scroll":
		s.Tool = "evaluate"
		s.Args = Args{"expression": fmt.Sprintf("scrollTo(%g, %g)", from.X, from.Y)}
		if len(from.Selectors) > 0 {
			s.Args = Args{"target": "", "expression": fmt.Sprintf("(e) => e.scrollTo(%g, %g)", from.X, from.Y)}
			return aim("target")
		}
	case "waitForExpression":
		s.Tool = "wait_for"
		s.Args = Args{"js": from.Expression}
	case "waitForElement":
		return from.waitForElement(s, el)
	default:
		return errors.New("there is no call for that type of step")
	}
	return nil
}

func (from recorderStep) waitForElement(s *Call, el Element) error {
	s.Tool = "wait_for"
	s.Acts = false
	gone := from.Visible != nil && !*from.Visible
	wantsOne := from.Count == nil || (*from.Count == 1 && from.Operator != "<=")
	plain := wantsOne && len(from.Properties)+len(from.Attributes) == 0
	css := cmp.Or(el.CSS, el.TestID)
	switch {
	case plain && !gone && (css != "" || el.Name != "" || len(el.Selectors) > 0):
		s.Args = Args{"target": ""}
		s.Elements = map[string]Element{"target": el}
	case plain && css != "":
		s.Args = Args{"target": css, "gone": gone}
	case plain && el.Name != "":
		s.Args = Args{"target": "text=" + el.Name, "gone": gone}
	case plain && len(el.Selectors) > 0:
		s.Args = Args{"target": el.Selectors[0], "gone": gone}
	case css == "" || len(el.Shadow)+len(from.Frame) > 0:
		return errors.New("counting or checking elements needs a CSS selector in the main document")
	default:
		operator := ">="
		count := 1
		if from.Operator == "==" || from.Operator == "<=" {
			operator = from.Operator
		}
		if from.Count != nil {
			count = *from.Count
		}
		s.Acts = true
		s.Args = Args{"js": fmt.Sprintf(`((all, has = (o, want) => Object(want) === want ? Object.keys(want).every((k) => has(o?.[k], want[k])) : o === want) => `+
			`(all.length %s %d && all.every((e) => has(e, %s ?? {}) && Object.entries(%s ?? {}).every(([k, v]) => e.getAttribute(k) === v))) !== %t)([...document.querySelectorAll(%s)])`,
			operator, count, quote(from.Properties), quote(from.Attributes), gone, quote(css))}
	}
	return nil
}
