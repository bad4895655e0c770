package export

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
	"github.com/pitwall-dev/pitwall/recordings/internal/script"
)

const (
	// mostPlanSteps is what run_plan takes.
	mostPlanSteps = 500
	// planTimeout, in milliseconds, lets each step wait for its target, as the agent's pauses did.
	planTimeout = 30_000
)

type planCall struct {
	Tool    string         `json:"tool"`
	Args    map[string]any `json:"args"`
	MayFail bool           `json:"mayFail,omitempty"`
}

// writePlan writes the arguments of a run_plan call.
func writePlan(j *Job) error {
	calls := []planCall{}
	tab := 0
	goesIdle := !keepsRequesting(j.All)
	for _, s := range gatherScript(j).Steps {
		if !s.Acts && len(s.Operations) == 0 {
			continue
		}
		recorded := j.All[s.N-1]
		args := planArgs(recorded, s, goesIdle)
		// Tab names depend on what the workbench has opened before.
		if !s.ManagesTabs() && s.Tab == tab {
			delete(args, "tab")
		}
		if args["tab"] != nil {
			j.omit("Check: step %d (%s) names the tab %v, which has that name only in a workbench that has just started.", s.N, s.Title, args["tab"])
		}
		tab = s.Tab
		calls = append(calls, planCall{Tool: recorded.Tool, Args: args, MayFail: recorded.Touched})
	}
	if len(calls) > mostPlanSteps {
		j.omit("Too long to run: the plan has %d steps, and run_plan takes %d. Export it in parts with --steps.", len(calls), mostPlanSteps)
	}
	fmt.Fprintln(j.Out, indented(digest.Encode(map[string]any{"steps": calls, "timeout": planTimeout})))
	return nil
}

// keepsRequesting is true of a run whose pages poll or hold requests open, so that their network may never be idle.
func keepsRequesting(steps []digest.Step) bool {
	const long = 5 * time.Second
	causes := digest.CausesIn(steps)
	for _, s := range steps {
		for _, r := range s.Requests {
			if r.IsCall() && (r.Result() == digest.Pending || r.Duration > long || causes.Polls(s, r.Exchange)) {
				return true
			}
		}
	}
	return false
}

func planArgs(recorded digest.Step, s script.Step, goesIdle bool) map[string]any {
	args := recorded.ArgsWith(func(el digest.Element) string {
		if s.Elements[el.Arg].At != nil {
			return digest.TextAt(digest.Decode(recorded.Args), el.Arg) // the point is what matters
		}
		return el.Target
	})
	if recorded.Touched {
		delete(args, "until")
		return args
	}
	if s.Acts && !s.ManagesTabs() && args["until"] == nil && args["settle"] == nil {
		awaitEffects(args, recorded, s, goesIdle)
	}
	return args
}

// awaitEffects keeps the next step from starting while this one's requests are under way.
func awaitEffects(args map[string]any, recorded digest.Step, s script.Step, goesIdle bool) {
	if recorded.Address != "" || len(s.Responses) == 0 || recorded.Reply.Outcome.DialogOpen {
		return
	}
	path := lastingPath(s.URL)
	if s.Navigated && !strings.Contains(s.Page, path) {
		args["until"] = "url=" + path
	} else if goesIdle {
		args["settle"] = "network_idle"
	}
}

// lastingPath is the path of an address up to its first id.
func lastingPath(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	path, _, _ := strings.Cut(loose.Path(u.EscapedPath()), loose.Any)
	return path
}
