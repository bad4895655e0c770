package demo

import "github.com/pitwall-dev/pitwall/cmd/internal/shop"

type args = map[string]any

// step is one call of the scripted agent.
type step struct {
	// hint tells the human what the agent is doing, from the pause before the call
	// until the next hint. It fits in 68 columns. From the failed Save on, the
	// screen's tour has the word.
	hint string
	// linger lengthens that pause, so that there is time to read.
	linger int
	// waits holds the call back while the human looks for the 500.
	waits bool
	tool  string
	args  args
	// reads is a regular expression whose group, found in the previous reply,
	// becomes the argument into. The step is left out if there is no match.
	reads, into string
}

const farewell = "The agent has finished."

// script leads up to the Delete. The human's note and flow follow it.
func script(origin string) []step {
	return []step{
		{
			hint: "A scripted agent is about to drive a real Chrome.",
			tool: "navigate",
			args: args{"url": origin + "/login", "why": "Check that new items can be saved"},
		},
		{
			hint:   "It signs in with a password that it is never told.",
			linger: 1,
			tool:   "fill_form",
			args: args{"why": "Sign in", "fields": []args{
				{"target": `textbox "Email"`, "value": shop.Email},
				{"target": `textbox "Password"`, "value": "{{secret:" + shop.Secret + "}}"},
			}},
		},
		{tool: "click", args: args{"target": `button "Sign in"`}},
		{
			hint:   "It adds an item. The Call pane shows just what a model would read.",
			linger: 1,
			tool:   "type",
			args:   args{"target": `textbox "Title"`, "text": "Soft tyres"},
		},
		{tool: "click", args: args{"target": `button "Save"`, "why": "Save the new item"}},
		{tool: "network_monitor", args: args{"failed": true}},
		{
			reads: `\b(r\d+)\b`,
			into:  "id",
			waits: true,
			tool:  "network_monitor",
			args:  args{"action": "detail"},
		},
		{tool: "view_page", args: args{"query": "Beta"}},
		{
			reads: `\[(e\d+)\] button "Delete"`,
			into:  "target",
			// The tour knows this call by the first word of its reason.
			tool: "click",
			args: args{"why": "Beta looks like a test order"},
		},
	}
}
