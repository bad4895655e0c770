package timeline

import (
	"fmt"
	"slices"
	"testing"
	"time"

	rec "github.com/pitwall-dev/pitwall/recordings"
)

func call(agent string, id, parent int64, tool string) rec.Event {
	return rec.Event{Kind: rec.KindCall, Agent: agent, Call: id, Parent: parent, Invocation: &rec.Invocation{Tool: tool}}
}

func reply(id int64, tokens int) rec.Event {
	return rec.Event{Kind: rec.KindReply, Call: id, Reply: &rec.Reply{Tokens: tokens}}
}

func folded(events ...rec.Event) *Run {
	r := New()
	r.Apply(events)
	return r
}

func judge(r *Run) *Run {
	steps := r.Snapshot()
	r.SetProblems(steps, rec.Problems(steps, time.Time{}))
	return r
}

func TestStepsStayUnderTheirPlanWhileAnotherAgentWorks(t *testing.T) {
	r := folded(call("a", 1, 0, "run_plan"), call("a", 2, 1, "click"), reply(2, 5), call("b", 3, 0, "click"), reply(3, 7))
	if from := r.Apply([]rec.Event{call("a", 4, 1, "click")}); from != 2 {
		t.Errorf("rows changed from %d, want 2", from)
	}
	r.Apply([]rec.Event{reply(4, 5), reply(1, 20)})
	var ids []int64
	for i, row := range r.Rows {
		if ids = append(ids, row.ID); row.Index != i {
			t.Errorf("row %d has index %d", i, row.Index)
		}
	}
	if !slices.Equal(ids, []int64{1, 2, 4, 3}) || r.Calls != 2 || r.Tokens != 27 || r.Latest.ID != 1 || r.Running() != 0 {
		t.Errorf("rows %v, run %+v", ids, r)
	}
}

func TestARequestStaysWithTheCallThatBeganIt(t *testing.T) {
	request := func(call int64, status int) rec.Event {
		return rec.Event{Kind: rec.KindRequest, Call: call, Request: &rec.Request{ID: "r1", Exchange: rec.Exchange{Status: status}}}
	}
	r := folded(call("a", 1, 0, "click"), request(1, 0), call("a", 2, 0, "click"), request(2, 500), request(2, 500))
	judge(r)
	if first, second := r.Rows[0], r.Rows[1]; len(first.Findings) != 1 || second.Problem() || len(second.RequestsSoFar()) != 1 {
		t.Errorf("first %+v, second %+v", first, second)
	}
}

func TestAPredictionCountsOnceWhicheverComesFirst(t *testing.T) {
	guess := rec.Event{Kind: rec.KindCortex, Call: 1, Cortex: &rec.Cortex{Predictions: []rec.Prediction{{Tool: "click"}}}}
	first, next := call("a", 1, 0, "navigate"), call("a", 2, 0, "click")
	for _, r := range []*Run{folded(first, guess, next), folded(first, next, guess), folded(first, guess, next, guess)} {
		if r.Score.Guesses != 1 || r.Score.Hits != 1 {
			t.Errorf("%d hits of %d", r.Score.Hits, r.Score.Guesses)
		}
	}
}

func TestAnAgentThatLeavesTakesItsHoldsAndItsNameIsFreeAgain(t *testing.T) {
	join := rec.Event{Kind: rec.KindJoin, Agent: "a"}
	r := folded(join, call("a", 1, 0, "click"), rec.Event{Kind: rec.KindHeld, Agent: "a", Call: 1, Hold: &rec.Hold{ID: 1}},
		rec.Event{Kind: rec.KindEnd, Agent: "a"}, join)
	if len(r.Holds) != 0 || r.Running() != 0 || r.Rows[1].Running() || len(r.Agents) != 2 || len(r.Connected()) != 1 {
		t.Errorf("%+v", r)
	}
}

func TestTrimmingKeepsTheLatestAndWhatStillRuns(t *testing.T) {
	r := folded(call("slow", 1, 0, "wait_for"))
	for id := int64(2); id < 1000; id += 2 {
		r.Apply([]rec.Event{
			call("a", id, 0, "run_plan"), call("a", id+1, id, "click"),
			{Kind: rec.KindConsole, Call: id + 1, Console: &rec.Console{Text: fmt.Sprint(id)}},
			{Kind: rec.KindRequest, Call: id + 1, Request: &rec.Request{ID: fmt.Sprint(id)}},
			reply(id+1, 1), reply(id, 1),
		})
		r.Trim(Limits{Rows: 21, Messages: 4, Requests: 4})
		if logged := r.Latest.MessagesSoFar(); logged[len(logged)-1].Text != fmt.Sprint(id) || len(logged) > 5 {
			t.Fatalf("call %d has the messages %v", id, logged)
		}
	}
	for i, row := range r.Rows {
		if row.Index != i || row.Plan != nil && row.Plan.Index < 0 || row.previous != nil && row.previous.Index < 0 {
			t.Errorf("row %d is tied to one that was dropped: %+v", i, row)
		}
	}
	if old := r.Rows[2]; len(old.RequestsSoFar())+len(old.Requests)+len(old.Messages) > 0 {
		t.Errorf("an old row keeps its traffic: %+v", old)
	}
	if len(r.Rows) > 26 || len(r.calls) != len(r.Rows) || len(r.requests) > 5 || r.Trimmed+len(r.Rows) != 999 || r.Calls != 500 || !r.Rows[0].Running() {
		t.Errorf("%d rows, %d calls, %d requests: %+v", len(r.Rows), len(r.calls), len(r.requests), r)
	}
}

func TestARequestThatThePageGaveUpIsNoProblem(t *testing.T) {
	for failure, want := range map[string]bool{"cancelled": false, "net::ERR_CONNECTION_RESET": true} {
		ended := rec.Event{Kind: rec.KindRequest, Call: 1, Request: &rec.Request{ID: "r1", Exchange: rec.Exchange{Failure: failure}}}
		if got := judge(folded(call("a", 1, 0, "type"), ended)).Rows[0].Problem(); got != want {
			t.Errorf("%s: problem is %t", failure, got)
		}
	}
}
