package app

import (
	"context"
	"errors"
	"testing"
	"time"

	rec "github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/tour"
)

// touring is the demo at the point where its agent waits for the 500 to be found.
func touring(t *testing.T, options ...func(*Config)) *user {
	u := start(t, 80, 24, options...)
	u.m.tour = tour.New(u.m.decks, u.m.steering, u.m.library.Reruns)
	u.shop(500)
	u.advises("Tour 1/5", "Just watch")
	u.begin("network_monitor", `{"failed":true}`, "")
	u.reply(rec.Reply{Text: "r4 POST /api/items 500"})
	u.advises("Tour 2/5", "Press  ] ")
	return u
}

// advises checks the tour's words, and that they take no more than its two rows.
func (u *user) advises(texts ...string) {
	u.Helper()
	u.sees(texts...)
	if u.fits(); len(u.m.tour.Band(80)) != 2 {
		u.Fatalf("the tour does not fit 80 columns:\n%s", u.screen())
	}
}

func (u *user) agentGoesOn() bool {
	select {
	case <-u.m.tour.GoOn:
		return true
	default:
		return false
	}
}

func TestTheTourLeadsToThe500FromWhereverTheUserStrays(t *testing.T) {
	u := touring(t)
	for _, step := range [][2]string{
		{"?", "esc  goes back to the tour"}, {"esc M", "enter  confirms"}, {"esc / x", "Type, then"}, {"enter", "esc  clears it"},
		{"esc g 4", "before the failure"}, {"] ]", "There is the 500"}, {"esc", "Press  4 "}, {"4 k", "Move to it"},
		{"enter", "This request went well"}, {"esc j enter", "Found it"},
	} {
		u.presses(step[0])
		u.advises(step[1])
		u.waits(tour.Patience / 2)
	}
	if u.waits(time.Minute); u.agentGoesOn() {
		t.Fatal("the agent went on while the user was reading")
	}
	u.golden("tour")
	u.presses("esc")
	if u.advises("Tour 3/5", "reads the same request", "following"); !u.agentGoesOn() {
		t.Error("the agent still waits")
	}
}

func TestTheTourGoesOnForAUserWhoOnlyWatchesButNeverDecidesForThem(t *testing.T) {
	u := touring(t)
	u.waits(tour.Patience - 3*time.Second)
	u.advises("goes on in 3s")
	u.waits(4 * time.Second)
	if u.advises("The bug: the page sends"); !u.agentGoesOn() {
		t.Error("the agent still waits")
	}
	u.deleteBeta()
	u.waits(time.Minute)
	u.advises("No hurry", "Press  d ")
	u.sent()
}

func TestTheTourTellsWhatCameOfTheDelete(t *testing.T) {
	for _, c := range []struct{ verdict, code, want string }{
		{"denied", "denied", "Denied, so Beta stays."}, {"approved", "", "Approved, so Beta is gone."},
		{"retargeted", "", "It ran as you changed it."}, {"cancelled", "cancelled", "Stopped, so Beta stays."},
	} {
		u := touring(t)
		u.deleteBeta()
		u.waits(time.Second)
		u.advises("Risky calls wait for you")
		u.presses("d")
		u.advises("told your reason")
		u.presses("esc")
		u.decide(1, c.verdict, "")
		u.reply(rec.Reply{Code: c.code})
		u.advises("Tour 3/5", c.want)
		u.begin("pick_element", `{}`, "")
		u.hold(rec.Hold{ID: 2, Kind: rec.HoldPick, What: "What next?"})
		u.advises("Tour 4/5", c.want, "Choose any element")
		for _, step := range [][2]string{{"g", "a line with a ref"}, {"1", "Press  2 "}, {"esc", "Press  p "}} {
			u.presses(step[0])
			u.advises(step[1])
		}
	}
}

func TestTheTourEndsWithHowToConnect(t *testing.T) {
	for want, outcome := range map[string]error{"Every step went as recorded.": nil, "stops where runs differ": errors.New("step 6")} {
		u := touring(t, func(c *Config) {
			c.OwnsBrowser, c.Rerun = true, func(context.Context, string, int) error { return outcome }
		})
		u.m.tour.Ended = true
		u.presses("k")
		u.advises("Tour 5/5", "Press  f ")
		u.presses("f")
		u.advises("Press  R ")
		u.deliver(loop.Result(func() { u.m.library.Reruns.Start("", 7) }))
		u.presses("esc")
		u.advises(want, "pitwall setup claude-code")
		if u.presses("q"); !u.quit {
			t.Error("q did not quit")
		}
	}
	u := touring(t)
	u.m.tour.Ended = true
	u.state(rec.State{Recording: "off"})
	u.advises("Nothing was recorded", "pitwall setup")
}
