package core

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/flowrun"
	"github.com/pitwall-dev/pitwall/core/internal/tools"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// Flow is a flow file to replay, in the place of a recording's steps.
type Flow struct {
	// Path is the file's, or the name of a flow in the project's .pitwall/flows.
	Path string
	// Project is the folder that relative paths are in. Empty is the working folder.
	Project string
	// Vars take the place of the flow's defaults.
	Vars map[string]string
	// Update lets a step pass if what it expects can be rewritten to hold, and
	// returns those edits in the result. No file is written.
	Update bool
	// OnlyPreviewedRisks is the same as the Replay's.
	OnlyPreviewedRisks bool
}

// FlowEdit gives one value in a flow file a new text.
type FlowEdit struct {
	// File is as Flow.Path is: absolute, or within Flow.Project.
	File   string
	Line   int
	Column int
	Old    string
	New    string
}

// FlowSchema is the JSON Schema of a flow file, for editors.
func FlowSchema() json.RawMessage { return flowrun.Schema(tools.All()) }

// flowReplay is a Replay of a flow.
type flowReplay struct {
	Replay
	script *flowrun.Script
}

func (r Replay) loadFlow() (flowReplay, error) {
	loader := flow.Loader{Project: r.Flow.Project, Vars: r.Flow.Vars}
	f := flowReplay{Replay: r}
	var err error
	switch {
	case r.Offline:
		return f, errors.New("a flow holds no responses to replay offline")
	case r.From > 1:
		return f, errors.New("a flow does not say on which page a step begins, so it runs from its first")
	case r.BaseURL != "":
		loader.Base, err = flow.ParseOrigin(r.BaseURL)
		if err != nil {
			return f, fmt.Errorf("the base URL %w", err)
		}
	}
	program, err := loader.Load(r.Flow.Path)
	if program == nil {
		return f, err
	}
	var refusals error
	f.script, refusals = flowrun.Compile(program, tools.All())
	if err := errors.Join(err, refusals); err != nil {
		return f, err
	}
	if r.Until > f.script.Len() {
		return f, fmt.Errorf("the flow has steps 1 to %d", f.script.Len())
	}
	return f, f.script.CheckStart()
}

func (r Replay) previewFlow() (ReplayPreview, error) {
	f, err := r.loadFlow()
	if err != nil {
		return ReplayPreview{}, err
	}
	_, err = r.secrets(f.neededSecrets(), nil)
	return ReplayPreview{Steps: f.last(), Risks: f.script.Risks(f.last()), Vars: f.script.Program.Declared}, err
}

// last is the number of the last step to run.
func (f flowReplay) last() int {
	if f.Until > 0 {
		return f.Until
	}
	return f.script.Len()
}

// neededSecrets have no origins, so each is kept to the first on which it is used.
func (f flowReplay) neededSecrets() map[string][]string {
	needed := map[string][]string{}
	for _, name := range f.script.Secrets() {
		needed[name] = nil
	}
	return needed
}

func (w *Workbench) replayFlow(ctx context.Context, r Replay) (result ReplayResult, err error) {
	f, err := r.loadFlow()
	if err != nil {
		return result, err
	}
	r.Agent.Grants.Secrets, err = r.secrets(f.neededSecrets(), w.engine.Secrets(""))
	if err != nil {
		return result, err
	}
	agent, err := w.engine.Connect(w.replayAgent(r, true))
	if err != nil {
		return result, err
	}
	defer agent.Close()
	onlyListed := r.OnlyPreviewedRisks || r.Flow.OnlyPreviewedRisks
	runner := flowrun.NewRunner(f.script, agent, flowrun.Options{Ignore: r.Ignore, Pick: r.Pick, OnlyListedRisks: onlyListed})
	if err := runner.Resize(ctx); err != nil {
		return result, err
	}
	err = runner.Run(ctx, func(i int, done flowrun.Result, took time.Duration) bool {
		step, edits := f.account(i, done)
		step.Duration = took
		result.Steps = append(result.Steps, step)
		result.Edits = append(result.Edits, edits...)
		f.tell(agent, step)
		// An update goes on past what it cannot mend, but not past a call that failed.
		goOn := len(step.Differences) == 0 || r.KeepGoing || (r.Flow.Update && !slices.ContainsFunc(done.Failures, flowrun.Failure.OfCall))
		return goOn && step.N < f.last()
	})
	if err != nil {
		agent.Engine().Notify(agent.Name, "error", "The flow could not go on at "+err.Error())
	}
	result.Recording = runner.Recording()
	tab := agent.Current()
	if tab != nil && !r.Agent.CloseTabs {
		result.Tab = tab.ID
	}
	return result, err
}

// account turns what came of a step into its report, and the edits to its file.
func (f flowReplay) account(i int, done flowrun.Result) (ReplayStep, []FlowEdit) {
	step := ReplayStep{N: i + 1, Title: f.script.Program.Steps[i].String(), Notes: done.Notes}
	mends := done.Picks
	for _, failure := range done.Failures {
		if f.Flow.Update && failure.Mend != nil {
			mends = append(mends, *failure.Mend)
			continue
		}
		step.Differences = append(step.Differences, failure.Difference())
		if f.Flow.Update {
			step.Notes = append(step.Notes, fmt.Sprintf("%s: not updated: %s", failure.At, failure.WhyNotMended()))
		}
	}
	if len(step.Differences) > 0 {
		step.Reply = done.Outcome.Text
	}
	var edits []FlowEdit
	for _, mend := range mends {
		at := mend.At
		edits = append(edits, FlowEdit{File: at.File, Line: at.Line, Column: at.Column, Old: mend.Old, New: mend.New})
		step.Notes = append(step.Notes, fmt.Sprintf("%s:%d: %s → %s", filepath.Base(at.File), at.Line, mend.Old, mend.New))
	}
	return step, edits
}

// tell passes a step on to the caller, and what went wrong to the run's timeline.
func (f flowReplay) tell(agent *engine.Agent, step ReplayStep) {
	for _, d := range step.Differences {
		text := fmt.Sprintf("Step %d (%s) failed. %s: expected %s, got %s", step.N, step.Title, d.What, d.A, d.B)
		agent.Engine().Notify(agent.Name, "error", text)
	}
	if f.Progress != nil {
		f.Progress(step)
	}
}
