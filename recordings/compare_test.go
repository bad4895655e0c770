package recordings

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestCompareFindsTheFirstDifferenceAcrossServers(t *testing.T) {
	t.Parallel()
	a := shopSteps(t, "http://127.0.0.1:1000", 200)
	if c := Compare(a, shopSteps(t, "https://staging.test", 200)); c.First >= 0 {
		t.Errorf("same runs differ: %s", c.Rows[c.First])
	}
	c := Compare(a, shopSteps(t, "https://staging.test", 500))
	if got := c.Rows[c.First].String(); got != "step 3: POST /api/items 200 → 500" {
		t.Error(got)
	}
	if c.A != (Totals{Calls: 5, Time: 100 * time.Millisecond, Tokens: 50}) {
		t.Errorf("%+v", c.A)
	}
}

func TestCompareAlignsAroundAMissingStep(t *testing.T) {
	t.Parallel()
	a := shopSteps(t, "http://a.test", 200)
	c := Compare(a, slices.Delete(slices.Clone(a), 2, 3))
	var rows []string
	for _, row := range c.Rows {
		rows = append(rows, row.String())
	}
	if got := fmt.Sprint(rows); got != `[step 1: same step 2: same step 3: only in A: click button "Save" step 4: same step 5: same]` {
		t.Error(got)
	}
}

func TestReplayMayLeaveOutWhatWasDenied(t *testing.T) {
	t.Parallel()
	a := shopSteps(t, "http://a.test", 200)
	b := slices.Delete(slices.Clone(a), 3, 4)
	for i := range b {
		b[i].replay = true
	}
	if c := Compare(a, b); c.First >= 0 {
		t.Error(c.Rows[c.First])
	}
}

func TestCompareEffects(t *testing.T) {
	t.Parallel()
	step := func(url string, fx Effects, late ...Exchange) []Step {
		s := Step{Reply: &Reply{URL: url, Effects: fx}}
		for _, x := range late {
			s.Requests = append(s.Requests, &Request{Exchange: x, Type: "XHR"})
		}
		return []Step{s}
	}
	post := func(status int) Exchange { return Exchange{Method: "POST", URL: "/save", Status: status} }
	told := func(xs ...Exchange) Effects { return Effects{Requests: xs} }
	alert := func(text string) []Step { return step("", Effects{Alerts: []string{text}}) }
	for name, c := range map[string]struct {
		a, b []Step
		want string
	}{
		"ids in URLs":        {step("/o/17?t=1700000000&a=b", Effects{}), step("/o/9?a=b&t=1800000000", Effects{}), "[]"},
		"another page":       {step("/orders", Effects{}), step("/login", Effects{}), "[URL /orders → /login]"},
		"ids and times":      {alert("Order 7 (a81f3c9e) saved at 10:41:07"), alert("Order 12 (77be01d2) saved at 9:02:55"), "[]"},
		"a progress message": {step("", Effects{}), alert("Saving…"), "[]"},
		"a retitled dialog":  {step("", Effects{}), step("", Effects{Alerts: []string{"Edit"}, Changes: []Change{{Op: "CHANGED", Node: Node{Role: "dialog", Name: "Edit"}}}}), "[]"},
		"counts":             {alert("3 rows saved"), alert("0 rows saved"), `[alert "3 rows saved" → "0 rows saved"]`},
		"new error":          {step("", Effects{}), step("", Effects{Errors: []string{"boom"}}), `[console error none → "boom"]`},
		"moved error":        {step("", Effects{Errors: []string{"x (a.js:1)"}}), step("", Effects{Errors: []string{"x (b.js:9)"}}), "[]"},
		"slow but the same":  {step("", told(post(200))), step("", told(post(0)), post(200)), "[]"},
		"slow and failing":   {step("", told(post(200))), step("", told(post(0)), post(500)), "[POST /save 200 → 500]"},
		"late and failing":   {step("", Effects{}, post(200)), step("", Effects{}, post(500)), "[POST /save 200 → 500]"},
		"late new 500":       {step("", Effects{}), step("", Effects{}, post(500)), "[POST /save none → 500]"},
		"late new error":     {step("", Effects{}), []Step{{Reply: &Reply{}, Console: []*Console{{Level: "error", Text: "boom\n    at f"}}}}, `[console error none → "boom"]`},
		"never sent":         {step("", told(post(200))), step("", Effects{}), "[POST /save 200 → none]"},
		"sent twice":         {step("", told(post(200))), step("", told(post(200), post(200))), "[POST /save none → 200]"},
	} {
		if got := fmt.Sprint(CompareEffects(c.a, 0, c.b, 0)); got != c.want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestOnlyWhatAStepCausedIsCompared(t *testing.T) {
	t.Parallel()
	own := Cause{Call: 1}
	background := Cause{Background: true}
	click := func(requests ...Exchange) []Step {
		s := Step{Call: 1, Target: &Target{Acts: true}, Reply: &Reply{URL: "/", Effects: Effects{Requests: requests}}}
		for _, x := range requests {
			s.Requests = append(s.Requests, &Request{Exchange: x, Type: "Fetch"})
		}
		return []Step{s}
	}
	request := func(method string, status int, cause Cause) Exchange {
		return Exchange{Method: method, URL: "/api", Status: status, Cause: cause}
	}
	logs := func(causes ...Cause) []Step {
		steps := click()
		for _, cause := range causes {
			steps[0].Console = append(steps[0].Console, &Console{Level: "error", Text: "socket closed", Cause: cause})
		}
		return steps
	}
	for name, c := range map[string]struct {
		a, b []Step
		want string
	}{
		"a poll in one run":             {click(request("GET", 200, background)), click(), "[]"},
		"a heartbeat in one run":        {click(), click(request("POST", 200, background)), "[]"},
		"a poll that fails":             {click(request("GET", 200, background)), click(request("GET", 500, background)), "[]"},
		"a write beside a heartbeat":    {click(request("POST", 200, own)), click(request("POST", 200, background)), "[POST /api 200 → none]"},
		"a read that is also polled":    {click(request("GET", 200, own), request("GET", 200, background)), click(request("GET", 500, own)), "[GET /api 200 → 500]"},
		"an error of the background":    {click(), logs(background), "[]"},
		"an error that keeps recurring": {click(), logs(Cause{}, Cause{}, Cause{}), "[]"},
		"one error of unknown cause":    {click(), logs(Cause{}), `[console error none → "socket closed"]`},
	} {
		if got := fmt.Sprint(CompareEffects(c.a, 0, c.b, 0)); got != c.want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestARequestThatHangsIsAwaited(t *testing.T) {
	t.Parallel()
	step := func(status int, took time.Duration) []Step {
		request := &Request{Exchange: Exchange{Method: "POST", URL: "/save", Status: status, Cause: Cause{Call: 1}}, Type: "Fetch", Duration: took}
		return []Step{{Call: 1, Reply: &Reply{}, Requests: []*Request{request}}}
	}
	for name, c := range map[string]struct {
		recorded []Step
		want     string
	}{
		"it was prompt":    {step(200, time.Second), "true 1"},
		"it was slow":      {step(200, time.Minute), "true 0"},
		"it was left open": {step(0, 0), "false 0"},
	} {
		verdict := NewBaseline(t.Context(), c.recorded, nil, nil).Judge(0, step(0, 0), 0)
		if got := fmt.Sprint(verdict.UnderWay, len(verdict.Unanswered)); got != c.want {
			t.Errorf("%s: %s", name, got)
		}
	}
}
