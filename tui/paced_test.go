package tui

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

func TestABurstIsOneFrameAndALoneEventIsNotDelayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := recordings.NewLog("")
		feed := &pacedFeed{Feed: log}
		notice := func() {
			log.Append(recordings.Event{Kind: recordings.KindNotice, Notice: &recordings.Notice{Text: "x"}})
		}
		var seq uint64
		next := func(want int, wait time.Duration) {
			t.Helper()
			began := time.Now()
			events, err := feed.Events(t.Context(), seq)
			if took := time.Since(began); err != nil || len(events) != want || took != wait {
				t.Fatalf("got %d events after %s (%v), want %d after %s", len(events), took, err, want, wait)
			}
			seq = events[want-1].Seq
		}
		notice()
		next(1, 0)
		for i := range 5 {
			time.AfterFunc(time.Duration(i)*pace/10, notice)
		}
		next(5, pace)
		time.Sleep(pace)
		notice()
		next(1, 0)
		time.Sleep(pace)
		for range 2 {
			log.Append(recordings.Event{Kind: recordings.KindReply, Reply: &recordings.Reply{}})
		}
		next(2, 0)
		notice()
		next(1, rushPace)
	})
}
