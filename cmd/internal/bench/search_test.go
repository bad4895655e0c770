package main

import (
	"context"
	"strings"
	"testing"
)

// scriptedServer gives its replies in order.
type scriptedServer struct{ replies []string }

func (s *scriptedServer) call(context.Context, call) (string, error) {
	reply := s.replies[0]
	s.replies = s.replies[1:]
	return reply, nil
}

func (*scriptedServer) close() {}

func TestASearchWithoutAMatchMustBeAbleToFindOne(t *testing.T) {
	const found = `[e1] link "Order 00007"`
	const planted = `[e1] link "Order 00007 carburettor"`
	for _, c := range []struct{ miss, afterPlanting, want string }{
		{miss: "No match.", afterPlanting: planted},
		{miss: "", afterPlanting: planted, want: "empty reply"},
		{miss: `row "Order 00001"`, afterPlanting: planted, want: "not on the page found"},
		{miss: "Gave up.", afterPlanting: "Gave up.", want: "no link"},
	} {
		server := &scriptedServer{replies: []string{found, c.miss, "", c.afterPlanting}}
		turn := &turn{ctx: t.Context(), lab: &lab{}, who: contestants()[0], instance: &instance{caller: server, dir: t.TempDir()}, got: samples{}}
		turn.searches("search", "miss", 7)
		turn.proveSearch(7)
		failed := turn.err != nil
		if failed != (c.want != "") || failed && !strings.Contains(turn.err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, turn.err)
		}
	}
}
