package host

import (
	"context"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/rerun"
	"github.com/pitwall-dev/pitwall/recordings"
)

// replaying adds replays to the human's side of a workbench.
type replaying struct {
	link.Human
	host *Host
}

func (r replaying) Do(ctx context.Context, c recordings.Command) (string, error) {
	if c.Op != rerun.Op {
		return r.Human.Do(ctx, c)
	}
	return rerun.Serve(ctx, r.host.Workbench, c, func(job *rerun.Job) {
		context.AfterFunc(r.host.serving, func() { _ = job.Close() })
	})
}
