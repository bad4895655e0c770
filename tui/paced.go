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

// rushPace takes its place while calls end faster than anyone could read them.
const rushPace = 4 * pace

// pacedFeed lets events gather for a moment after each batch. The first event
// after a lull comes at once, and so does a backlog.
type pacedFeed struct {
	recordings.Feed
	due atomic.Pointer[time.Time]
}

func (f *pacedFeed) Events(ctx context.Context, after uint64) ([]recordings.Event, error) {
	due := f.due.Load()
	if due != nil {
		select {
		case <-time.After(min(time.Until(*due), rushPace)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	events, err := f.Feed.Events(ctx, after)
	wait := pace
	replies := 0
	for _, e := range events {
		if e.Kind == recordings.KindReply {
			replies++
		}
	}
	if replies > 1 {
		wait = rushPace
	}
	if len(events) > 0 {
		f.due.Store(new(events[len(events)-1].Time.Add(wait)))
	}
	return events, err
}
