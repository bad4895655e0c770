package engine

import (
	"context"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

func TestQueueGrantsInOrderAndSkipsThoseWhoLeft(t *testing.T) {
	var q queue
	first, second, third := q.join(), q.join(), q.join()
	granted := func(p *place) bool {
		select {
		case <-p.turn:
			return true
		default:
			return false
		}
	}
	second.leave()
	if !granted(first) || granted(third) {
		t.Fatal("only the first may have its turn")
	}
	first.leave()
	first.leave()
	if err := third.wait(context.Background()); err != nil {
		t.Fatal(err)
	}
}

func TestUnreadableArgumentsAreLoggedWithoutTheirText(t *testing.T) {
	logged := string(withholdStrings([]byte(`{"target":"#pw","txet":"hunter22","fields":[{"value":4711}]}`)))
	if strings.Contains(logged, "hunter22") || strings.Contains(logged, "4711") || !strings.Contains(logged, "#pw") {
		t.Error(logged)
	}
}

func TestATabOverTheLimitIsRefusedWithoutAskingTheBrowser(t *testing.T) {
	a := &Agent{engine: &Engine{}, tabs: make([]*Tab, MaxTabs)}
	if _, err := a.OpenTab(t.Context(), false); fault.CodeOf(err) != fault.TooLarge {
		t.Errorf("got %v", err)
	}
}
