package timeline

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Row is one entry of the timeline: a call, or a notice.
type Row struct {
	// Step is the call, which the fold keeps current. A notice's has only a time and a tab.
	*recordings.Step
	Notice *recordings.Notice

	// Index is the row's place in Run.Rows.
	Index int
	// ID is the call's number in the workbench. People are shown N, its number in its run,
	// which is what show and export take.
	ID    int64
	Agent *Agent
	// Plan is the call that this one is a step of, and Steps are its own.
	Plan  *Row
	Steps []*Row

	// Messages and Requests came with the call. Read these, and not the Step's.
	Messages []*Message
	Requests []*Request
	// Findings are the problems that the call caused, each once, wherever they showed.
	Findings []Finding
	// Then is the tool that the agent called next.
	Then string
	// LeftOut and Expected are what the user has said of the call for a flow.
	LeftOut  bool
	Expected []Expected

	prediction prediction
	// judged is true once the Findings allow for the reply.
	judged bool
	// previous is the agent's call before this row.
	previous *Row
	// These say how far the agent's lists had come when the call began, and by its end.
	messageStart, requestStart int
	messageEnd, requestEnd     int
}

// IsCall is false of a notice.
func (r *Row) IsCall() bool { return r.Notice == nil }

func (r *Row) isPlan() bool { return len(r.Steps) > 0 || r.Intent().Plan }

// Arguments are the call's, as final as they are known.
func (r *Row) Arguments() json.RawMessage {
	if len(r.Args) == 0 {
		return json.RawMessage("{}")
	}
	return r.Args
}

// Element is the first element that the call was aimed at, if it has any.
func (r *Row) Element() (recordings.Element, bool) {
	if r == nil || r.Target == nil || len(r.Target.Elements) == 0 {
		return recordings.Element{}, false
	}
	return r.Target.Elements[0], true
}

// CallOrPrevious is this row if it is a call, or else the agent's call before it, if any.
func (r *Row) CallOrPrevious() *Row {
	if r == nil || r.IsCall() {
		return r
	}
	return r.previous
}

// LastTab is the tab that the call left the agent on, or is on now.
func (r *Row) LastTab() string { return cmp.Or(r.EndTab, r.Tab) }

// Running is true of a call that may still be answered.
func (r *Row) Running() bool { return r.IsCall() && r.Reply == nil && !r.Agent.Left }

// Failed is true of a call that was answered with an error. Being held is none.
func (r *Row) Failed() bool { return r.Reply != nil && IsError(r.Reply) }

// IsError is true of a reply with any code but held.
func IsError(reply *recordings.Reply) bool { return reply.Code != "" && reply.Code != "held" }

// HasBadEffects is true of a reply that told of a console error or a failed request.
func HasBadEffects(reply *recordings.Reply) bool {
	return len(reply.Effects.Errors) > 0 || slices.ContainsFunc(reply.Effects.Requests, IsFailure)
}

// Friction is what Cortex found wrong with the call, if anything.
func (r *Row) Friction() string {
	if r.Cortex == nil {
		return ""
	}
	return r.Cortex.Friction
}

// Owns is true if other is this call or one of its steps.
func (r *Row) Owns(other *Row) bool { return other != nil && (other == r || other.Plan == r) }

// Total adds up a count over a call and its steps.
func (r *Row) Total(count func(*Row) int) int {
	n := count(r)
	for _, step := range r.Steps {
		n += count(step)
	}
	return n
}

// Nearest is the latest call on this tab, up to and including this one, that is
// wanted. A plan stands for its last step.
func (r *Row) Nearest(wanted func(*Row) bool) *Row {
	if r == nil || wanted(r) {
		return r
	}
	tab := r.LastTab()
	for c := r.lastStep(); c != nil; c = c.previous {
		if (tab == "" || c.LastTab() == tab) && wanted(c) {
			return c
		}
	}
	return nil
}

func (r *Row) lastStep() *Row {
	if len(r.Steps) == 0 {
		return r
	}
	return r.Steps[len(r.Steps)-1].lastStep()
}

// TreeID identifies a page's tree. It is empty if the page has none.
func TreeID(page recordings.Page) recordings.BlobID { return cmp.Or(page.Nodes, page.Tree) }

// HasTree is true of a call that has a tree of its own.
func (r *Row) HasTree() bool { return TreeID(r.Page) != "" }

// Location is the URL and title of the tab as of this call.
func (r *Row) Location() (url, title string) {
	c := r.Nearest((*Row).hasURL)
	switch {
	case c == nil:
		return "", ""
	case c.Page.URL != "":
		return c.Page.URL, c.Page.Title
	}
	return c.Reply.URL, c.Reply.Title
}

func (r *Row) hasURL() bool { return r.Page.URL != "" || r.Reply != nil && r.Reply.URL != "" }

// MessagesSoFar are all that the agent's pages had logged by the end of this call.
func (r *Row) MessagesSoFar() []*Message {
	return r.Agent.messages.upTo(max(r.messageEnd, r.lastStep().messageEnd))
}

// RequestsSoFar are all that the agent's pages had requested by the end of this call.
func (r *Row) RequestsSoFar() []*Request {
	return r.Agent.requests.upTo(max(r.requestEnd, r.lastStep().requestEnd))
}

// Navigation is a call that led to another page, and its place in a list.
type Navigation struct {
	Row *Row
	// At is how many of the list's entries came before the call.
	At int
}

// NavigationsAmongMessages are those that divide MessagesSoFar, in order.
func (r *Row) NavigationsAmongMessages() []Navigation {
	return r.navigations(func(c *Row) int { return c.messageStart - r.Agent.messages.dropped })
}

// NavigationsAmongRequests are those that divide RequestsSoFar, in order.
func (r *Row) NavigationsAmongRequests() []Navigation {
	return r.navigations(func(c *Row) int { return c.requestStart - r.Agent.requests.dropped })
}

// navigations has only the last of several with no entry between them.
func (r *Row) navigations(position func(*Row) int) []Navigation {
	var found []Navigation
	for c := r.lastStep(); c != nil && position(c) > 0; c = c.previous {
		navigated := c.Reply != nil && c.Reply.Effects.Navigated && len(c.Steps) == 0
		if navigated && (found == nil || found[len(found)-1].At != position(c)) {
			found = append(found, Navigation{Row: c, At: position(c)})
		}
	}
	slices.Reverse(found)
	return found
}
