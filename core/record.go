package core

import (
	"cmp"
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/lesson"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Record describes a task that a person is to show in the browser.
type Record struct {
	// URL is the page to begin on.
	URL string
	// Agent describes the agent whose recording gets the steps.
	Agent AgentOptions
	// Began, if set, is told when the page is the person's, and whether the browser has no window.
	Began func(headless bool)
	// Progress, if set, is told of each step.
	Progress func(recordings.Step)
}

// Record takes the browser over for the person, and records what they do and
// what comes of it. It returns the id of the recording once ctx ends, they close
// the tabs or they hand the browser back. None of those is an error.
func (w *Workbench) Record(ctx context.Context, r Record) (recording string, err error) {
	config := r.Agent.config()
	config.Name = cmp.Or(config.Name, "record")
	agent, err := w.engine.Connect(config)
	if err != nil {
		return "", err
	}
	defer agent.Close()
	shown := lesson.Lesson{Agent: agent, Began: r.Began, Step: r.Progress}
	if shown.Began == nil {
		shown.Began = func(bool) {}
	}
	if shown.Step == nil {
		shown.Step = func(recordings.Step) {}
	}
	return shown.Run(ctx, r.URL)
}
