package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// savedFlow returns the flow that the human has saved in a project. Its text is empty until then.
func savedFlow(project string) (path string, text []byte) {
	if project == "" {
		return "", nil
	}
	paths, _ := flow.InFolder(filepath.Join(project, flow.ProjectFolder)) // the first flow makes the folder
	if len(paths) == 0 {
		return "", nil
	}
	text, _ = os.ReadFile(paths[0])
	return paths[0], text
}

func (a *agent) awaitFlow(ctx context.Context) (string, error) {
	tick := time.NewTicker(100 * time.Millisecond)
	defer tick.Stop()
	for {
		path, text := savedFlow(a.project)
		if len(text) > 0 {
			return path, nil
		}
		select {
		case <-tick.C:
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// replayFlow waits for the human to save a flow, and runs it as `pitwall replay` would.
func (a *agent) replayFlow(ctx context.Context) error {
	if a.project == "" {
		return nil
	}
	path, err := a.awaitFlow(ctx)
	if err != nil {
		return err
	}
	if err := a.pause(ctx, 1); err != nil {
		return err
	}
	a.shop.Reset(shop.Variation{}) // the flow may delete Beta again
	result, err := a.host.Workbench.Replay(ctx, core.Replay{ID: filepath.Base(path), Flow: &core.Flow{Path: path}, Agent: visitorOf(a.shop)})
	if step := result.Divergence(); step != nil {
		return fmt.Errorf("step %d of the flow, %s: %s", step.N, step.Title, step.Differences[0])
	}
	return err
}
