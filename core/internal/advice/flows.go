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
	// Project is the agent's folder. With none, there are no flows.
	Project string

	mu sync.Mutex
	// starts are read again when version, which stands for the files, has changed.
	starts  []flow.Start
	version string
	told    map[string]bool
}

// Hint returns the flows that begin on a tab's page, and that the agent has not heard of.
func (f *Flows) Hint(tab *desk.OwnedTab) (hint reply.FlowHint, worthGiving bool) {
	if f.Project == "" || tab == nil {
		return hint, false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.refresh()
	for _, start := range f.starts {
		if len(hint) < mostHinted && !f.told[start.Name] && start.IsAt(tab.Status().URL) {
			f.told[start.Name] = true
			hint = append(hint, reply.KnownFlow{Name: start.Name, Title: start.Title, Vars: start.Vars})
		}
	}
	return hint, len(hint) > 0
}

func (f *Flows) refresh() {
	loader := flow.Loader{Project: f.Project, Confined: true}
	entries, _ := os.ReadDir(loader.Locate(flow.ProjectFolder)) // most projects have none
	version := ""
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil {
			version += fmt.Sprint(entry.Name(), info.Size(), info.ModTime().Format(time.RFC3339Nano))
		}
	}
	if f.told == nil {
		f.told = map[string]bool{}
	}
	if version != f.version {
		f.version = version
		f.starts = loader.Starts()
	}
}
