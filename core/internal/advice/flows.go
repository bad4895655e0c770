package advice

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// Flows tells an agent of its project's flows, each once, when it is on the page where one begins.
type Flows struct {
	mu sync.Mutex
	// starts are read again when version, which stands for the files, has changed.
	starts  []flow.Start
	version string
	told    map[string]bool
}

// Hint returns the flows that begin on a tab's page, and that the agent has not heard of.
func (f *Flows) Hint(projects []string, tab *desk.OwnedTab) (hint reply.FlowHint, worthGiving bool) {
	if len(projects) == 0 || tab == nil {
		return hint, false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.refresh(projects)
	for _, start := range f.starts {
		if len(hint) < mostHinted && !f.told[start.Name] && start.IsAt(tab.Status().URL) {
			f.told[start.Name] = true
			hint = append(hint, reply.KnownFlow{Name: start.Name, Title: start.Title, Vars: start.Vars})
		}
	}
	return hint, len(hint) > 0
}

func (f *Flows) refresh(projects []string) {
	if f.told == nil {
		f.told = map[string]bool{}
	}
	version := ""
	for _, project := range projects {
		version += versionOf(flow.Loader{Project: project, Confined: true})
	}
	if version == f.version {
		return
	}
	f.version = version
	f.starts = nil
	for _, project := range projects {
		loader := flow.Loader{Project: project, Confined: true}
		f.starts = append(f.starts, loader.Starts()...)
	}
}

// versionOf changes whenever a project's flows do.
func versionOf(loader flow.Loader) (version string) {
	entries, _ := os.ReadDir(loader.Locate(flow.ProjectFolder)) // most projects have none
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil {
			version += fmt.Sprint(entry.Name(), info.Size(), info.ModTime().Format(time.RFC3339Nano))
		}
	}
	return version
}
