package legacy

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

// arguments are those of all the tools that say anything about an intent.
type arguments struct {
	Action, URL, Target, Text, Key, Button, Direction, Expression, JS, Until, Viewport string

	ID, Cursor any
	CaptureID  any    `json:"capture_id"`
	ClickFirst string `json:"click_first"`
	ThenClick  string `json:"then_click"`

	Count, Amount            int
	Modifiers, Values, Paths []string
	Fields                   []struct{ Value any }

	Clear        *bool
	Submit, Gone bool
	NetworkIdle  bool `json:"network_idle"`
}

// Intent is what a tool did with these arguments.
func Intent(tool string, raw json.RawMessage) fact.Intent {
	var args arguments
	_ = json.Unmarshal(raw, &args) // an argument of another type does not stop the rest

	is := func(tools ...string) bool { return slices.Contains(tools, tool) }
	ownRunOnly := args.ID != nil || args.Cursor != nil || args.CaptureID != nil
	script := is("evaluate", "batch_evaluate") || isScriptURL(args.URL)
	return fact.Intent{
		Once:       ownRunOnly || is("run_plan", "ask_human", "pick_element"),
		Plan:       is("run_plan"),
		Script:     script || args.JS != "",
		RawData:    script || is("storage", "cdp"),
		Operations: operations(tool, args),
	}
}

// isScriptURL reads a scheme as browsers do, without spaces and control characters.
func isScriptURL(address string) bool {
	visible := strings.Join(strings.FieldsFunc(address, func(r rune) bool { return r <= ' ' }), "")
	return strings.HasPrefix(strings.ToLower(visible), "javascript:")
}

func operations(tool string, a arguments) []fact.Operation {
	switch tool {
	case "type":
		return typing(a)
	case "fill_form":
		return filling(a)
	case "observe":
		return observing(a)
	}
	op := operation(tool, a)
	if op.Verb == "" {
		return nil
	}
	return []fact.Operation{op}
}

// operation is that of a tool which does one thing.
func operation(tool string, a arguments) fact.Operation {
	var target string
	if a.Target != "" {
		target = "target"
	}
	switch tool {
	case "navigate":
		if a.Action != "" {
			return fact.Operation{Verb: fact.Verb(a.Action)}
		}
		return fact.Operation{Verb: fact.DoNavigate, URL: a.URL}
	case "click":
		return fact.Operation{Verb: fact.DoClick, Arg: "target", Button: a.Button, Count: a.Count, Values: a.Modifiers}
	case "hover":
		return fact.Operation{Verb: fact.DoHover, Arg: "target"}
	case "drag":
		return fact.Operation{Verb: fact.DoDrag, Arg: "from", To: "to"}
	case "select_option":
		return fact.Operation{Verb: fact.DoSelect, Arg: "target", Values: a.Values}
	case "press_key":
		return fact.Operation{Verb: fact.DoPress, Arg: target, Text: a.Key}
	case "file_upload":
		return fact.Operation{Verb: fact.DoUpload, Arg: "target", Values: a.Paths}
	case "evaluate":
		return fact.Operation{Verb: fact.DoScript, Arg: target, Text: a.Expression}
	case "scroll":
		if target != "" && a.Direction == "" && a.Amount == 0 {
			return fact.Operation{Verb: fact.DoReveal, Arg: target}
		}
		return fact.Operation{Verb: fact.DoScroll, Arg: target, Text: a.Direction, Count: a.Amount}
	case "handle_dialog":
		if a.Action == "dismiss" {
			return fact.Operation{Verb: fact.DoDismiss}
		}
		return fact.Operation{Verb: fact.DoAccept, Text: a.Text}
	case "configure_session":
		return resizing(a)
	case "switch_tab":
		return switching(a)
	case "wait_for":
		return waiting(a)
	}
	return fact.Operation{}
}

func typing(a arguments) []fact.Operation {
	ops := []fact.Operation{{Verb: fact.DoFill, Arg: "target", Text: a.Text}}
	if a.Clear != nil && !*a.Clear {
		ops[0].Verb = fact.DoAppend
	}
	if a.Submit {
		ops = append(ops, fact.Operation{Verb: fact.DoPress, Text: "Enter"})
	}
	return ops
}

func filling(a arguments) []fact.Operation {
	var ops []fact.Operation
	for i, field := range a.Fields {
		op := fact.Operation{Verb: fact.DoFill, Arg: fmt.Sprintf("fields.%d.target", i)}
		if field.Value != nil {
			op.Text = fmt.Sprint(field.Value)
		}
		ops = append(ops, op)
	}
	return ops
}

func observing(a arguments) []fact.Operation {
	var ops []fact.Operation
	if a.ClickFirst != "" {
		ops = append(ops, fact.Operation{Verb: fact.DoClick, Arg: "click_first"})
	}
	switch {
	case strings.HasPrefix(a.Until, "css="):
		ops = append(ops, fact.Operation{Verb: fact.DoWaitElement, Text: a.Until})
	case a.Until != "" && !strings.HasPrefix(a.Until, "url="):
		ops = append(ops, fact.Operation{Verb: fact.DoWaitText, Text: strings.TrimPrefix(a.Until, "text=")})
	}
	if a.ThenClick != "" {
		ops = append(ops, fact.Operation{Verb: fact.DoClick, Arg: "then_click"})
	}
	return ops
}

func resizing(a arguments) fact.Operation {
	op := fact.Operation{Verb: fact.DoResize}
	if _, err := fmt.Sscanf(a.Viewport, "%dx%d", &op.Width, &op.Height); err != nil {
		return fact.Operation{}
	}
	return op
}

func switching(a arguments) fact.Operation {
	switch a.Action {
	case "open":
		return fact.Operation{Verb: fact.DoOpenTab, URL: a.URL}
	case "close":
		return fact.Operation{Verb: fact.DoCloseTab}
	case "activate", "release":
		return fact.Operation{Verb: fact.DoArrangeTab}
	}
	return fact.Operation{Verb: fact.DoSelectTab}
}

func waiting(a arguments) fact.Operation {
	switch {
	case a.Text != "":
		return fact.Operation{Verb: fact.DoWaitText, Text: a.Text, Gone: a.Gone}
	case a.JS != "":
		return fact.Operation{Verb: fact.DoWaitScript, Text: a.JS, Gone: a.Gone}
	case a.URL != "":
		return fact.Operation{Verb: fact.DoWaitURL, Text: a.URL, Gone: a.Gone}
	case a.NetworkIdle:
		return fact.Operation{Verb: fact.DoWaitNetwork}
	case a.Target != "":
		return fact.Operation{Verb: fact.DoWaitElement, Arg: "target", Text: a.Target, Gone: a.Gone}
	}
	return fact.Operation{}
}
