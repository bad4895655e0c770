package steer

import (
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings"
)

// step is a gesture of the human's, as the call that would do the same.
type step struct {
	tool      string
	args      map[string]any
	operation recordings.Operation
	risk      gate.Risk
	// subject is what it hit, and detail what it gave that.
	subject string
	detail  string
}

func stepOf(g *page.Gesture) step {
	s := step{args: map[string]any{}, operation: recordings.Operation{Verb: g.Verb}}
	e := g.Element
	if e != nil {
		s.args["target"] = e.Locator.CSS
		s.operation.Arg = "target"
		s.subject = reply.Element(e.Identity())
	}
	switch g.Verb {
	case recordings.DoClick:
		s.tool = "click"
		s.risk = gate.RiskOfPress(e.Role, e.Name, "")
	case recordings.DoFill:
		s.tool = "type"
		s.args["text"] = g.Text
		s.operation.Text = g.Text
		s.detail = " with " + ax.Quote(ax.Clip(g.Text, 100))
	case recordings.DoSelect:
		s.tool = "select_option"
		s.args["values"] = g.Values
		s.operation.Values = g.Values
		s.detail = " with " + ax.Quote(strings.Join(g.Values, ", "))
	case recordings.DoUpload:
		s.tool = "file_upload"
		s.args["paths"] = g.Values
		s.operation.Values = g.Values
		s.detail = " with " + ax.Quote(strings.Join(g.Values, ", "))
	case recordings.DoDrag:
		s.tool = "drag"
		s.args = map[string]any{"from": e.Locator.CSS, "to": g.To.Locator.CSS}
		s.operation.Arg = "from"
		s.operation.To = "to"
		s.detail = " to " + reply.Element(g.To.Identity())
	case recordings.DoPress:
		s.tool = "press_key"
		s.args["key"] = g.Text
		s.operation.Text = g.Text
		s.subject = strings.TrimSuffix(g.Text+" in "+s.subject, " in ")
		if e != nil && g.Text == "Enter" {
			s.risk = gate.RiskOfForm(gate.Form{Button: e.Submit})
		}
	case recordings.DoAccept, recordings.DoDismiss:
		s.tool = "handle_dialog"
		s.subject = string(g.Verb)
		s.args["action"] = s.subject
		if g.Text != "" {
			s.args["text"] = g.Text
			s.operation.Text = g.Text
		}
	case recordings.DoNavigate:
		s.tool = "navigate"
		s.subject = g.Text
		s.args["url"] = s.subject
		s.operation.URL = s.subject
	}
	return s
}
