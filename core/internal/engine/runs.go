package engine

import (
	"cmp"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Runs lists the recordings that the agent may read, newest first: those of its own
// client's name, and those that the human has sent it.
func (a *Agent) Runs() ([]recordings.Info, error) {
	dir := a.engine.config.RecordingsDir
	if dir == "" {
		return nil, fault.New(fault.NotFound, "This workbench keeps no recordings.")
	}
	a.engine.Log.Flush("")
	runs, err := recordings.Scan(dir)
	if err != nil {
		return nil, fault.New(fault.NotFound, "The recordings cannot be listed: %v.", err)
	}
	return slices.DeleteFunc(runs, func(run recordings.Info) bool {
		return cmp.Or(run.Client, run.Agent) != a.run.Client && !a.Sent.Names(run.ID)
	}), nil
}
