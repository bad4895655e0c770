package app

import (
	"context"
	"errors"
	"testing"
	"time"

	rec "github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/tour"
)

// touring is the demo at the point where its agent waits for the 500 to be found.
func touring(t *testing.T, options ...func(*Config)) *user {
	u := start(t, 80, 24, options...)
	u.m.tour = tour.New(u.m.decks, u.m.steering)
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
		u.begin("notes", `{}`, "")
		u.advises("Tour 4/5", c.want, "Press  p ")
	}
}

func TestTheTourLeadsFromANoteToAFlow(t *testing.T) {
	u := touring(t)
	u.begin("notes", `{}`, "")
	for _, step := range [][2]string{{"p", "Choose any line"}, {"1", "Press  2 "}, {"2 G m", "make it yellow"}, {"esc esc", "Press  p "}} {
		u.presses(step[0])
		u.advises(step[1])
	}
	u.reply(rec.Reply{Subject: "resolve n1: Made it yellow"})
	u.advises("Tour 5/5", "resolved your note", "press  F ")
}

func TestTheTourEndsWithHowToConnect(t *testing.T) {
	for want, c := range map[string]struct {
		via string
		err error
	}{
		"Your flow passed.":       {via: "replay"},
		"stops where runs differ": {via: "replay", err: errors.New("step 6")},
		"could not go on":         {err: errors.New("no browser")},
		"Nothing was recorded":    {},
	} {
		u := touring(t, func(c *Config) { c.OwnsBrowser = true })
		u.m.decks.Home.Session.Run.Agents[0].Run.Via = c.via
		u.m.tour.Play(func(context.Context, <-chan struct{}) error { return c.err })
		u.presses("k")
		u.advises(want, "pitwall setup claude-code")
		if u.presses("q"); !u.quit {
			t.Error("q did not quit")
		}
	}
}
