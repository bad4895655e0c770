package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
)

const mostTreeLines = 2000

type domSnapshotArgs struct {
	engine.Shared `hide:"true"`
	MaybeTargeted
}

func (a *domSnapshotArgs) Intent() engine.Intent {
	return engine.Intent{Slots: a.slots()}
}

func domSnapshot() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:     "dom_snapshot",
		Doc:      "The rendered DOM tree with boxes, styles and paint order (higher is on top), for layout faults.",
		Timeout:  navigationTimeout,
		ReadOnly: true,
	}, func(ctx context.Context, c *engine.Call, _ *domSnapshotArgs) (engine.Result, error) {
		lines, total, err := c.Tab.DOMTree(ctx, c.Target(), mostTreeLines)
		if err != nil {
			return engine.Result{}, err
		}
		head := ax.Count(total, "rendered element")
		if total > len(lines) {
			head += fmt.Sprintf("; these are the first %d. Give a target for the others", len(lines))
		}
		return engine.Result{Text: head + "\n" + strings.Join(lines, "\n")}, nil
	})
}
