package demo

import "github.com/pitwall-dev/pitwall/cmd/internal/shop"

type args = map[string]any

// step is one call of the scripted agent.
type step struct {
	// hint is shown to the human during the pause before the call, and until the
	// next hint. It fits in 80 columns.
	hint string
	// linger lengthens that pause, so that there is time to try the hint.
	linger int
	tool   string
	args   args
	// reads is a regular expression whose group, found in the previous reply,
	// becomes the argument into. The step is left out if there is no match.
	reads, into string
}

const farewell = "Done. j k revisit calls, 1…7 switch panes, : makes a call, ? helps, q quits."

// pickedOrder is what the scripted human points at.
const pickedOrder = "text=Gamma"

func script(origin string) []step {
	return []step{
		{
			hint: "A scripted agent is about to drive a real Chrome. space pauses it.",
			tool: "navigate", args: args{"url": origin + "/login", "why": "Check that new items can be saved"},
		},
		{
			hint: "It signs in with a password that it is never told.",
			tool: "fill_form", args: args{"why": "Sign in", "fields": []args{
				{"target": `textbox "Email"`, "value": shop.Email},
				{"target": `textbox "Password"`, "value": "{{secret:" + shop.Secret + "}}"},
			}},
		},
		{tool: "click", args: args{"target": `button "Sign in"`}},
		{
			hint: "Each row is a call. 1 shows what the model read, 7 the page itself.", linger: 1,
			tool: "type", args: args{"target": `textbox "Title"`, "text": "Soft tyres"},
		},
		{tool: "click", args: args{"target": `button "Save"`, "why": "Save the new item"}},
		{
			hint: "Save failed, and one reply told the agent all: alert, 500, console error.", linger: 2,
			tool: "network_monitor", args: args{"failed": true},
		},
		{
			reads: `\b(r\d+)\b`, into: "id",
			hint: `The page sends "name" but the server wants "title". [ goes back to it.`,
			tool: "network_monitor", args: args{"action": "detail"},
		},
		{linger: 1, tool: "view_page", args: args{"query": "Beta"}},
		{
			reads: `\[(e\d+)\] button "Delete"`, into: "target",
			hint: "A risky call waits for you, and the shop hears nothing until you decide.",
			tool: "click", args: args{"why": "Beta looks like a test order"},
		},
		{
			hint: "Your turn to point: pick in the tree here, or click in Chrome.", linger: 1,
			tool: "pick_element", args: args{"prompt": "What should I look at next?"},
		},
		{
			reads: `\[(e\d+)\]`, into: "target",
			hint: "The agent got your pick as a ref, ready to use.",
			tool: "inspect_element", args: args{},
		},
	}
}
