package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

const listedRuns = 5

type recordingArgs struct {
	engine.Shared `hide:"true"`
	ID            string `json:"id,omitempty"`
	Step          int    `json:"step,omitempty"`
	Part          string `json:"part,omitempty" enum:"summary,problems,page,network,console"`
	Cursor        string `json:"cursor,omitempty" hide:"true"`
}

func (a *recordingArgs) Check() error {
	a.ID = strings.TrimSpace(a.ID)
	if a.Step < 0 {
		return invalid("step counts from 1.")
	}
	return nil
}

func (a *recordingArgs) Intent() engine.Intent { return engine.Intent{Once: true} }

func recording() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:        "recording",
		Doc:         "What happened in a run of yours (default: the latest): its problems and steps, or one step.",
		Scope:       engine.HoldsNothing,
		ReadOnly:    true,
		TakesCursor: true,
	}, func(ctx context.Context, c *engine.Call, a *recordingArgs) (engine.Result, error) {
		if a.Cursor != "" {
			return c.Resume(ctx, a.Cursor, 0)
		}
		runs, err := c.Agent.Runs()
		if err != nil {
			return engine.Result{}, err
		}
		r, err := openRun(runs, a.ID)
		if err != nil {
			return engine.Result{}, err
		}
		defer r.Close()
		view, err := r.Show(a.Step, recordings.Part(a.Part))
		if err != nil {
			return engine.Result{}, invalid("In %s, %v.", ax.Plain(r.Run().ID), err)
		}
		others := slices.DeleteFunc(runs, func(run recordings.Info) bool { return run.ID == r.Run().ID })
		if a.ID == "" && a.Step == 0 && len(others) > 0 {
			view.Text += "\nThis is " + ax.Plain(r.Run().ID) + ". Other runs: " + runIDs(others)
		}
		return engine.Result{Text: view.Text, Subject: r.Run().ID, Data: view.Data}, nil
	})
}

// openRun opens the newest of the runs whose id starts so. With no id, or "last", that
// is the newest that has done more than ask about runs.
func openRun(runs []recordings.Info, id string) (*recordings.Recording, error) {
	latest := id == "" || id == "last"
	for _, run := range runs {
		if latest && run.ReplayOf != "" || !latest && !strings.HasPrefix(run.ID, id) {
			continue
		}
		r, err := recordings.Open(run.Path)
		if err != nil {
			return nil, fault.New(fault.NotFound, "The run %s cannot be read: %v.", ax.Plain(run.ID), err)
		}
		if !latest || slices.ContainsFunc(r.Steps(), func(s recordings.Step) bool { return s.Tab != "" || s.EndTab != "" }) {
			return r, nil
		}
		_ = r.Close() // it was only read
	}
	if latest {
		return nil, fault.New(fault.NotFound, "No run of yours has used the browser yet.")
	}
	return nil, fault.New(fault.NotFound, "You have no run %s. You can read your own client's runs, and one whose id the human has sent you: %s.",
		ax.Quote(ax.Clip(id, 80)), runIDs(runs))
}

func runIDs(runs []recordings.Info) string {
	var ids []string
	for _, run := range runs[:min(len(runs), listedRuns)] {
		ids = append(ids, ax.Plain(run.ID))
	}
	return strings.Join(ids, ", ")
}
