package recordings

import (
	"fmt"
	"testing"
)

func callOf(agent string, call int64) Event {
	return Event{Kind: KindCall, Agent: agent, Call: call, Invocation: &Invocation{Tool: "click"}}
}

func requestOf(call int64, id string, status int) Event {
	return Event{Kind: KindRequest, Call: call, Request: &Request{ID: id, Exchange: Exchange{Status: status}}}
}

func TestFoldKeepsAgentsApart(t *testing.T) {
	t.Parallel()
	var fold Fold
	for i, agent := range []string{"a", "b", "a"} {
		call := int64(i + 1)
		fold.Add(callOf(agent, call))
		fold.Add(Event{Kind: KindReply, Agent: agent, Call: call, Reply: &Reply{URL: fmt.Sprintf("http://site%d.test/", call)}})
	}
	fold.Add(Event{Kind: KindEnd, Agent: "b"})
	fold.Add(callOf("b", 4))
	for call, want := range map[int64]string{2: "b 1 http://site2.test", 3: "a 2 http://site1.test", 4: "b 1 "} {
		step := fold.Step(call)
		if got := fmt.Sprintf("%s %d %s", step.Agent, step.N, step.Origin()); got != want {
			t.Errorf("call %d is %q, want %q", call, got, want)
		}
	}
}

func TestAHoldMovesToTheCallThatGoesOnWaiting(t *testing.T) {
	t.Parallel()
	var fold Fold
	first := fold.Add(callOf("a", 1))
	fold.Add(Event{Kind: KindHeld, Agent: "a", Call: 1, Hold: &Hold{ID: 7}})
	fold.Add(Event{Kind: KindHeld, Agent: "b", Hold: &Hold{ID: 8}})
	second := fold.Add(callOf("a", 2))
	fold.Add(Event{Kind: KindHeld, Agent: "a", Call: 2, Hold: &Hold{ID: 7}})
	holds := fold.Holds()
	if len(holds) != 2 || holds[0].Call != 2 || first.Held != nil || second.Held == nil {
		t.Fatalf("holds %+v, first %+v, second %+v", holds, first.Held, second.Held)
	}

	decided := fold.Add(Event{Kind: KindDecision, Decision: &Decision{Hold: 7, Verdict: "approved"}})
	if decided != second || second.Held != nil || len(second.Decisions) != 1 {
		t.Errorf("after the decision: %+v", second)
	}
	fold.Add(Event{Kind: KindEnd, Agent: "b"})
	if holds := fold.Holds(); len(holds) != 0 {
		t.Errorf("still open: %+v", holds)
	}
}

func TestARequestStaysWithTheCallThatItBeganIn(t *testing.T) {
	t.Parallel()
	steps := Steps([]Event{callOf("a", 1), requestOf(1, "r1", 0), callOf("a", 2), requestOf(2, "r1", 200)})
	if len(steps[0].Requests) != 1 || steps[0].Requests[0].Status != 200 || len(steps[1].Requests) != 0 {
		t.Errorf("%+v", steps)
	}
}

func TestFoldTakesBoundedMemory(t *testing.T) {
	t.Parallel()
	fold := Fold{Keep: 3}
	step := fold.Add(callOf("a", 1))
	for i := range 100 {
		fold.Add(requestOf(1, fmt.Sprint("r", i), 200))
		fold.Add(Event{Kind: KindConsole, Call: 1, Console: &Console{Text: fmt.Sprint(i)}})
	}
	if len(step.Requests) != 3 || len(fold.requests) != 3 || len(step.Console) != 3 || step.Console[2].Text != "99" {
		t.Errorf("kept %d requests, %d ids and %d messages", len(step.Requests), len(fold.requests), len(step.Console))
	}
	fold.Forget(1)
	if len(fold.calls)+len(fold.requests) != 0 || fold.Add(requestOf(1, "r99", 500)) != nil {
		t.Errorf("not forgotten: %+v", fold)
	}
}

func TestALateViewerNumbersStepsAsTheirRecordingDoes(t *testing.T) {
	t.Parallel()
	log := NewLog("")
	defer log.Close()
	for i, agent := range []string{"a", "b", "a", "b", "b"} {
		log.Append(Event{Kind: KindCall, Agent: agent, Call: int64(i + 1), Invocation: &Invocation{Tool: "click"}})
	}
	var late Fold
	missedFour := must(log.Events(t.Context(), 4))
	if n := late.Add(missedFour[0]).N; n != 3 {
		t.Errorf("b's third call is step %d", n)
	}
	if own, others := log.StepOf("a", 3), log.StepOf("a", 4); own != 2 || others != 0 {
		t.Errorf("a's second call is step %d, and one of b's is its step %d", own, others)
	}
	log.Append(Event{Kind: KindEnd, Agent: "a"})
	log.Append(Event{Kind: KindCall, Agent: "a", Call: 6, Invocation: &Invocation{Tool: "click"}})
	if n := log.StepOf("a", 6); n != 1 {
		t.Errorf("a new run begins with step %d", n)
	}
}
