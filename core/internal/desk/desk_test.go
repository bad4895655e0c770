package desk

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

func TestQueueGrantsInOrderAndSkipsThoseWhoLeft(t *testing.T) {
	var q Queue
	first := q.Join()
	second := q.Join()
	third := q.Join()
	granted := func(p *Place) bool {
		select {
		case <-p.turn:
			return true
		default:
			return false
		}
	}
	second.Leave()
	if !granted(first) || granted(third) {
		t.Fatal("only the first may have its turn")
	}
	first.Leave()
	first.Leave()
	if err := third.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func TestATabOverTheLimitIsRefusedWithoutAskingTheBrowser(t *testing.T) {
	seat := &Seat{desk: &Desk{}, tabs: make([]*OwnedTab, MaxTabs)}
	if _, err := seat.OpenTab(t.Context(), false); fault.CodeOf(err) != fault.TooLarge {
		t.Errorf("got %v", err)
	}
}
