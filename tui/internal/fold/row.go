package fold

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Row is one entry of the timeline: a call, or a notice if Invocation is nil.
type Row struct {
	// Index is the row's place in Run.Rows.
	Index int
	Time  time.Time
	Agent *Agent
	Tab   string

	Notice *recordings.Notice

	ID         int64
	Parent     *Row
	Steps      []*Row
	Invocation *recordings.Invocation
	Target     *recordings.Target
	Reply      *recordings.Reply
	Cortex     *recordings.Cortex
	Page       recordings.Page
	Downloads  []*recordings.Download
	// Hold is set while the call waits for the human.
	Hold      *Hold
	Decisions []*recordings.Decision
	Messages  []*Message
	Requests  []*Request
	// Errors and Failures count the bad ones among Messages and Requests.
	Errors, Failures int
	// Then is the tool that the agent called next.
	Then string

	// before is the agent's call before this row.
	before *Row
	// messages and requests say how far the agent's lists had come.
	messages, requests int
}

// Args are the call's arguments, as final as they are known.
func (r *Row) Args() json.RawMessage {
	if r.Target != nil && len(r.Target.Args) > 0 {
		return r.Target.Args
	}
	if r.Invocation != nil && len(r.Invocation.Args) > 0 {
		return r.Invocation.Args
	}
	return json.RawMessage("{}")
}

// Call is this row if it is a call, or else the agent's call before it, if any.
func (r *Row) Call() *Row {
	if r == nil || r.Invocation != nil {
		return r
	}
	return r.before
}

// Running is true of a call that may still be answered.
func (r *Row) Running() bool { return r.Invocation != nil && r.Reply == nil && !r.Agent.Left }

// Failed is true of a call that was answered with an error. Being held is none.
func (r *Row) Failed() bool { return r.Reply != nil && r.Reply.Code != "" && r.Reply.Code != "held" }

// Problem is true of a row that deserves a look.
func (r *Row) Problem() bool {
	if r.Notice != nil {
		return r.Notice.Level == "error" || r.Notice.Level == "warning"
	}
	if r.Failed() || r.Errors > 0 || r.Failures > 0 || r.Cortex != nil && r.Cortex.Friction != "" {
		return true
	}
	return r.Reply != nil && (len(r.Reply.Effects.Errors) > 0 || slices.ContainsFunc(r.Reply.Effects.Requests, Bad))
}

// Bad is true of a request that failed. A missing favicon, or a request that
// the page itself gave up, is no fault of the page.
func Bad(x recordings.Exchange) bool {
	return x.Failed() && !strings.HasSuffix(x.URL, "/favicon.ico") && (x.Status >= 400 || !strings.Contains(x.Failure, "ERR_ABORTED"))
}

// Owns is true if other is this call or one of its steps.
func (r *Row) Owns(other *Row) bool { return other != nil && (other == r || other.Parent == r) }

// Nearest is the latest call on this tab, up to and including this one, of
// which has is true. A plan stands for its last step.
func (r *Row) Nearest(has func(*Row) bool) *Row {
	if r == nil || has(r) {
		return r
	}
	for c := r.last(); c != nil; c = c.before {
		if (c.Tab == r.Tab || r.Tab == "") && has(c) {
			return c
		}
	}
	return nil
}

func (r *Row) last() *Row {
	if n := len(r.Steps); n > 0 {
		return r.Steps[n-1].last()
	}
	return r
}

// Place is the URL and title of the tab as of this call.
func (r *Row) Place() (url, title string) {
	c := r.Nearest(func(c *Row) bool { return c.Page.URL != "" || c.Reply != nil && c.Reply.URL != "" })
	switch {
	case c == nil:
		return "", ""
	case c.Page.URL != "":
		return c.Page.URL, c.Page.Title
	}
	return c.Reply.URL, c.Reply.Title
}

// Console is all that the agent's pages had logged by the end of this call.
func (r *Row) Console() []*Message {
	return r.Agent.messages[:max(max(r.messages, r.last().messages)-r.Agent.lostMessages, 0)]
}

// Network is all that the agent's pages had requested by the end of this call.
func (r *Row) Network() []*Request {
	return r.Agent.requests[:max(max(r.requests, r.last().requests)-r.Agent.lostRequests, 0)]
}

// Mentions looks for lower-case text in all that the row and its call hold.
func (r *Row) Mentions(text string) bool {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(s string) bool { return strings.Contains(strings.ToLower(s), text) })
	}
	if r.Notice != nil {
		return has(r.Notice.Text, r.Agent.Name)
	}
	return has(r.Invocation.Tool, r.Invocation.Why, r.Agent.Name, string(r.Args())) ||
		r.Reply != nil && has(r.Reply.Subject, r.Reply.Text, r.Reply.URL, r.Reply.Title) ||
		r.Hold != nil && has(r.Hold.What) ||
		r.Cortex != nil && has(r.Cortex.PageType, r.Cortex.Friction) ||
		slices.ContainsFunc(r.Messages, func(m *Message) bool { return has(m.Text) }) ||
		slices.ContainsFunc(r.Requests, func(q *Request) bool { return has(q.Method, q.URL, q.Outcome()) })
}
