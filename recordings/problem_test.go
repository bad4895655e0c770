package recordings

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const site = "https://shop.test"

var runStart = time.Date(2026, 1, 2, 3, 0, 0, 0, time.UTC)

// story builds the steps of a run in which each call takes a second of its minute.
type story []Step

func (s *story) click(name string, effects Effects) *Step {
	n := len(*s) + 1
	*s = append(*s, Step{
		N:          n,
		Call:       int64(n + 100),
		Time:       runStart.Add(time.Duration(n) * time.Minute),
		Invocation: Invocation{Tool: "click"},
		Target:     &Target{Acts: true, Elements: []Element{{Role: "button", Name: name}}, Intent: &Intent{}},
		Reply:      &Reply{Duration: time.Second, Effects: effects, Outcome: Outcome{Unchanged: effects.Changes == nil}},
		home:       site,
	})
	return &(*s)[n-1]
}

func (s *story) sends(x Exchange, took time.Duration) *Request {
	step := s.click(fmt.Sprint("Button ", len(*s)), Effects{})
	x.URL = strings.Replace(x.URL, "~", site, 1)
	r := &Request{Exchange: x, Type: "Fetch", Started: step.Time, Duration: took}
	step.Requests = append(step.Requests, r)
	return r
}

func (s *story) logs(message Console) {
	step := &(*s)[len(*s)-1]
	message.Level = "error"
	step.Console = append(step.Console, &message)
}

func shows(line string) Effects { return Effects{Changes: []Change{{Op: "NEW", Line: line}}} }

func (s *story) expect(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, p := range Problems(*s, runStart.Add(time.Hour)) {
		var steps []int
		for _, at := range p.Occurrences {
			steps = append(steps, at.Step)
		}
		got = append(got, fmt.Sprint(p.Kind, steps, " ", p.Text))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLikeFailuresAreOneProblem(t *testing.T) {
	t.Parallel()
	var s story
	s.sends(Exchange{Method: "GET", URL: "~/orders/17?a=1", Status: 500}, 0).Excerpt = "no\x1b[2J\ndatabase"
	s.sends(Exchange{Method: "GET", URL: "~/orders/18", Status: 500}, 0)
	s.sends(Exchange{Method: "GET", URL: "~/orders/18", Status: 404}, 0)
	s.sends(Exchange{Method: "POST", URL: "~/graphql", Status: 200, Operation: "GetCustomer", APIError: "not found"}, 0)
	s.sends(Exchange{Method: "GET", URL: "~/favicon.ico", Status: 404}, 0).Type = "Other"
	s.logs(Console{Text: "Manifest fetch from /site.webmanifest failed, code 404"})
	s.sends(Exchange{Method: "GET", URL: "~/search", Failure: "cancelled"}, time.Millisecond)
	s.sends(Exchange{Method: "GET", URL: "https://ads.test/a", Status: 404, ThirdParty: true}, 0)
	s.logs(Console{Text: "no slot", ThirdParty: true})
	s.sends(Exchange{Method: "GET", URL: "~/logo.png", Status: 404}, 0).Type = "Other"
	s.sends(Exchange{Method: "GET", URL: "~/photo.png", Status: 404}, 0).Type = "Image"
	s.expect(t,
		"request[1 2] GET /orders/17?a=1 500 no [2J database",
		"request[3] GET /orders/18 404",
		`request[4] POST /graphql GetCustomer 200 with errors: "not found"`,
		"third_party[7 7] third party: GET https://ads.test/a 404",
		"request[9] GET /photo.png 404")

	second := narrowed(Problems(s, runStart), func(at Occurrence) bool { return at.Step == 2 })
	if len(second) != 1 || second[0].Text != "GET /orders/18 500" {
		t.Errorf("step 2 alone has %+v", second)
	}
}

func TestACORSFailureIsOneProblem(t *testing.T) {
	t.Parallel()
	var s story
	s.sends(Exchange{Method: "GET", URL: "https://api.test/rates", Failure: "CORS MissingAllowOriginHeader"}, 0)
	s.logs(Console{Text: "Access to fetch at 'https://api.test/rates' from origin 'x' has been blocked by CORS policy"})
	s.logs(Console{Text: "Uncaught (in promise) TypeError: Failed to fetch\n    at load (app.js:1:2)"})
	s.logs(Console{Text: "rates is undefined", Source: "app.js:3"})
	s.expect(t,
		"request[1] GET https://api.test/rates CORS MissingAllowOriginHeader",
		"console[1] console error: rates is undefined (app.js:3)")
}

func TestAProblemLeadsToTheStepThatCausedIt(t *testing.T) {
	t.Parallel()
	var s story
	first := s.click("Export", Effects{}).Call
	s.click("Close", Effects{})
	s.logs(Console{Text: "late", Cause: Cause{Call: first}})
	s.logs(Console{Text: "poll", Cause: Cause{Background: true}})
	s.expect(t, "console[1] console error: late", "console[2] console error: poll")
	problems := Problems(s, runStart)
	if problems[0].Occurrences[0].SeenStep != 2 || !problems[1].Occurrences[0].Background {
		t.Errorf("%+v", problems)
	}
}

func TestOnlyACallsOwnDelaysAreProblems(t *testing.T) {
	t.Parallel()
	var s story
	s.sends(Exchange{Method: "GET", URL: "~/slow", Status: 200}, 6*time.Second)
	s.sends(Exchange{Method: "GET", URL: "~/hung"}, 0).Pending = true
	s.sends(Exchange{Method: "GET", URL: "~/left", Failure: "cancelled"}, 2*time.Second)
	s.sends(Exchange{Method: "GET", URL: "~/fine", Status: 200}, 4*time.Second)
	s.sends(Exchange{Method: "GET", URL: "~/unread", Status: 200}, 0).Pending = true
	s.sends(Exchange{Method: "GET", URL: "~/held", Status: 200}, time.Minute).Held = time.Minute
	s.sends(Exchange{Method: "GET", URL: "~/clock", Status: 200, Cause: Cause{Background: true}}, time.Minute)
	load := Cause{Call: s.click("Open", Effects{}).Call}
	s.sends(Exchange{Method: "GET", URL: "~/events?since=1", Status: 200, Cause: load}, time.Minute)
	s.sends(Exchange{Method: "GET", URL: "~/events?since=2", Cause: load}, 0).Pending = true
	s.expect(t,
		"slow[1] GET /slow took 6.0 s",
		"unanswered[2] GET /hung has had no answer",
		"unanswered[3] GET /left was never answered (given up after 2.0 s)")
}

func TestAPlanFailsThroughItsStep(t *testing.T) {
	t.Parallel()
	var s story
	plan := s.click("Plan", Effects{})
	plan.Reply = &Reply{Code: "disabled"}
	step := s.click("Pay", Effects{})
	step.Parent = plan.Call
	step.Reply = &Reply{Code: "disabled", Text: "disabled: It is.\nMore"}
	s.click("Wait", Effects{}).Reply = &Reply{Code: "held"}
	s.expect(t, "call[2] disabled: It is.")
}

func TestCirclesAreToldFromWork(t *testing.T) {
	t.Parallel()
	var s story
	for i := range 4 {
		s.click("Next", shows(fmt.Sprint("page ", i)))
	}
	for range 4 {
		deleted := shows("Deleted")
		deleted.Requests = []Exchange{{Method: "DELETE", Status: 204}}
		s.click("Delete", shows("Sure?"))
		s.click("Yes", deleted)
	}
	s.expect(t)

	for i := range 3 {
		s.click("Filters", shows(fmt.Sprintf(`[e%d] button "Close"`, i)))
		s.click("Close", shows("Orders")).Cortex = &Cortex{Friction: "going round"}
	}
	for range 3 {
		s.click("Save", Effects{})
	}
	s.click("Home", shows("Home")).Cortex = &Cortex{Friction: "going round"}
	s.expect(t,
		`stuck[13 15 17] going round in circles until step 18: click button "Filters" → click button "Close"`,
		`stuck[19 20 21] going round in circles until step 21: click button "Save"`,
		`stuck[22] going round: click button "Home"`)
}

func TestACircleIsSeenOnAPageThatKeepsChanging(t *testing.T) {
	t.Parallel()
	var s story
	for _, news := range []string{"rain", "sun", "hail", "snow", "fog", "wind"} {
		name := []string{"Open", "Close"}[len(s)%2]
		effects := shows(name)
		effects.Changes = append(effects.Changes, Change{Op: "CHANGED", Line: news, Cause: Cause{Background: true}})
		effects.Requests = []Exchange{{Method: "POST", Status: 200, Cause: Cause{Background: true}}}
		s.click(name, effects)
	}
	s.expect(t, `stuck[1 3 5] going round in circles until step 6: click button "Open" → click button "Close"`)
}

func TestAMultipartFormReadsAsItsFields(t *testing.T) {
	t.Parallel()
	const part = "--b\r\nContent-Disposition: form-data; name="
	const cutShort = part + "\"title\"\r\n\r\ntwo\nlines\r\n" + part + "\"photo\"; filename=\"a.png\"\r\n\r\n\xff\r\n"
	for body, want := range map[string]string{
		cutShort + "--b--\r\n": "title=\"two\\nlines\"\nphoto=file \"a.png\"\n",
		cutShort:               cutShort,
		"-- a comment in SQL":  "-- a comment in SQL",
	} {
		if got := string(ReadableBody([]byte(body))); got != want {
			t.Errorf("%q reads as %q, want %q", body, got, want)
		}
	}
}

func TestAReplayThatDivergedHasAProblemThoughItsCallsSucceeded(t *testing.T) {
	t.Parallel()
	const diverged = "Step 2 (click) failed. text: expected 4 parts, got 5 parts"
	run := func(replayOf string) story {
		return Steps([]Event{
			{Kind: KindStart, Run: &Run{ReplayOf: replayOf}},
			{Kind: KindCall, Call: 7, Invocation: &Invocation{Tool: "navigate"}},
			{Kind: KindNotice, Notice: &Notice{Level: "warning", Text: "Step 1: fallback"}},
			{Kind: KindCall, Call: 8, Invocation: &Invocation{Tool: "click"}},
			{Kind: KindNotice, Notice: &Notice{Level: "error", Text: diverged}},
		})
	}
	replay, ordinary := run("add-part"), run("")
	replay.expect(t, "diverged[2] "+diverged)
	ordinary.expect(t)
}
