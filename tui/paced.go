package tui

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

// pace is the least time between the frames that a live feed causes. A call logs
// several events, and a frame for each would take more processor time from the
// agent than its calls use. Keys are not paced.
const pace = 100 * time.Millisecond

// pacedFeed lets events gather for a moment after each batch. The first event
// after a lull comes at once, and so does a backlog.
type pacedFeed struct {
	recordings.Feed
	newest atomic.Pointer[time.Time]
}

func (f *pacedFeed) Events(ctx context.Context, after uint64) ([]recordings.Event, error) {
	if newest := f.newest.Load(); newest != nil {
		select {
		case <-time.After(min(pace-time.Since(*newest), pace)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	events, err := f.Feed.Events(ctx, after)
	if len(events) > 0 {
		f.newest.Store(new(events[len(events)-1].Time))
	}
	return events, err
}
