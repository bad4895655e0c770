package timeline

import "github.com/pitwall-dev/pitwall/recordings"

// Agent is one connection. Events about the whole workbench have one with no name.
type Agent struct {
	Name string
	// Number counts agents from 0, and picks a colour.
	Number int
	Run    recordings.Run
	Left   bool
	// Last is its latest call.
	Last *Row
	// Page has the latest tree of any of its tabs.
	Page recordings.Page

	messages history[*Message]
	requests history[*Request]
	// lastPredictable is its latest call that was neither the human's nor a plan.
	lastPredictable *Row
}

// IsHuman is true of the holder of the human's own tabs.
func (a *Agent) IsHuman() bool { return a.Run.Via == "human" }

// agentNamed adds the agent if it is new.
func (r *Run) agentNamed(name string) *Agent {
	a := r.agents[name]
	if a == nil {
		a = &Agent{Name: name, Number: len(r.Agents)}
		r.agents[name] = a
		r.Agents = append(r.Agents, a)
	}
	return a
}

func (r *Run) join(e *recordings.Event) {
	known := r.agents[e.Agent]
	if known != nil && known.Left {
		delete(r.agents, e.Agent)
	}
	a := r.agentNamed(e.Agent)
	if e.Run != nil {
		a.Run = *e.Run
	}
	if a != known {
		r.notice(e, &recordings.Notice{Level: "join", Text: a.arrival()})
	}
}

func (a *Agent) arrival() string {
	if a.Run.Via == "replay" {
		return a.Name + " began: a recording runs again, with no model"
	}
	if a.IsHuman() {
		return "your own tab: p marks something for a note"
	}
	text := a.Name + " connected"
	if a.Run.Via != "" {
		text += " over " + a.Run.Via
	}
	if a.Run.Scripted {
		text += " (scripted)"
	}
	return text
}

func (r *Run) end(e *recordings.Event) {
	a := r.agentNamed(e.Agent)
	r.leave(a)
	text := a.Name + " left"
	if e.Notice != nil && e.Notice.Text != "" {
		text += ": " + e.Notice.Text
	}
	r.notice(e, &recordings.Notice{Level: "end", Text: text})
}

func (r *Run) leave(a *Agent) {
	a.Left = a.Name != ""
	for row := range r.running {
		if row.Agent == a {
			delete(r.running, row)
		}
	}
	r.updateHolds()
}
