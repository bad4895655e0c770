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
	args      map[string]any
	operation recordings.Operation
	risk      gate.Risk
	// subject is what it hit, and detail what it gave that.
	subject string
	detail  string
}

func stepOf(g *page.Gesture) step {
	s := step{args: map[string]any{}}
	e := g.Element
	if e != nil {
		s.args["target"] = e.Locator.CSS
		s.operation.Arg = "target"
		s.subject = reply.Element(e.Identity())
	}
	switch g.Tool {
	case "click":
		s.operation.Verb = recordings.DoClick
		s.risk = gate.RiskOfPress(e.Role, e.Name, "")
	case "type":
		s.args["text"] = g.Text
		s.operation.Verb = recordings.DoFill
		s.operation.Text = g.Text
		s.detail = " with " + ax.Quote(ax.Clip(g.Text, 100))
	case "select_option":
		s.args["values"] = g.Values
		s.operation.Verb = recordings.DoSelect
		s.operation.Values = g.Values
		s.detail = " with " + ax.Quote(strings.Join(g.Values, ", "))
	case "press_key":
		s.args["key"] = g.Text
		s.operation.Verb = recordings.DoPress
		s.operation.Text = g.Text
		s.subject = strings.TrimSuffix(g.Text+" in "+s.subject, " in ")
		if e != nil && g.Text == "Enter" {
			s.risk = gate.RiskOfForm(gate.Form{Button: e.Submit})
		}
	case "handle_dialog":
		s.subject = g.Text
		s.args["action"] = g.Text
		s.operation.Verb = recordings.Verb(g.Text)
		for _, text := range g.Values {
			s.args["text"] = text
			s.operation.Text = text
		}
	case "navigate":
		s.subject = g.Text
		s.args["url"] = s.subject
		s.operation.Verb = recordings.DoNavigate
		s.operation.URL = s.subject
	}
	return s
}
