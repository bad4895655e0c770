package app

import (
	"fmt"
	"strings"
	"testing"

	rec "github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
)

// longRun writes calls with five console lines and a request each.
func longRun(u *user, calls int) {
	u.join(agent)
	u.url, u.title = site+"/orders", "Orders"
	for i := range calls {
		u.begin("click", `{"target":"e7"}`, "", rec.Element{Ref: "e7", Role: "button", Name: "Save"})
		for range 5 {
			u.console("log", fmt.Sprint("rendered row ", i), "app.js:12")
		}
		u.request(fmt.Sprint("r", i), "POST", "/api/items", 200, "Fetch", "", "{}")
		u.reply(rec.Reply{Subject: `button "Save"`, Text: `Clicked [e7] button "Save"`})
		if i%100 == 0 || i >= calls-2 {
			u.page(ordersTree, screenshot(3))
		}
	}
}

func TestAFrameCostsNoMoreInALongRun(t *testing.T) {
	allocations := func(calls int) float64 {
		u := start(t, 160, 45)
		longRun(u, calls)
		u.presses("5 / r enter")
		return testing.AllocsPerRun(5, func() { u.presses("h l") })
	}
	if short, long := allocations(100), allocations(5000); long > short*1.2 {
		t.Errorf("%.0f allocations with 100 calls, %.0f with 5,000", short, long)
	}
}

// BenchmarkKeyToFrame times a key from Update to the finished frame.
func BenchmarkKeyToFrame(b *testing.B) {
	for _, calls := range []int{100, 10_000} {
		for _, c := range []struct{ name, setup, keys string }{
			{"step", "", "k j"},
			{"scroll-console", "5", "k j"},
			// Each key changes the text, so that the whole run is searched again.
			{"search-run", "/ r", "z backspace"},
			{"filter-console", "5 / r", "z backspace"},
		} {
			b.Run(fmt.Sprintf("%s/%d", c.name, calls), func(b *testing.B) {
				u := start(b, 160, 45)
				longRun(u, calls)
				u.catchUp()
				u.presses(c.setup)
				keys := strings.Fields(c.keys)
				for i := 0; b.Loop(); i++ {
					u.presses(keys[i%len(keys)])
				}
			})
		}
	}
}

func BenchmarkFold10000Calls(b *testing.B) {
	u := start(b, 160, 45)
	longRun(u, 10_000)
	for b.Loop() {
		session.New(u.m.Loop, session.Source{Feed: u}).Apply(u.unread)
	}
}
