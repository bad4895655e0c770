package recordings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"testing"
	"time"
)

// markup is page text that would do harm anywhere it was not kept as text.
const markup = "</pre><script>document.title='owned'</script> ``` \x1b[31m\u2028*/ ${1}"

// run writes a recording the way the pipeline does.
type run struct {
	*Log
	origin, folder string
	calls          int64
}

func newRun(dir, origin string, about Run) *run {
	r := &run{Log: NewLog(dir), origin: origin}
	r.Append(Event{Kind: KindState, State: &State{Ask: "none", Browser: "Chromium 156", Recording: "on"}})
	r.Append(Event{Kind: KindStart, Agent: "agent", Run: &about})
	r.folder = r.Recordings()[0]
	return r
}

func (r *run) log(e Event) {
	e.Agent, e.Tab, e.Call = "agent", "t1", r.calls
	r.Append(e)
}

func (r *run) call(tool, args string, reply Reply, elements ...Element) {
	r.calls++
	reply.URL, reply.Duration, reply.Tokens = r.origin+reply.URL, 20*time.Millisecond, 10
	r.log(Event{Kind: KindCall, Invocation: &Invocation{Tool: tool}})
	r.log(Event{Kind: KindTarget, Target: &Target{Args: json.RawMessage(args), Elements: elements, Acts: tool != "view_page"}})
	for i, x := range reply.Effects.Requests {
		r.log(Event{Kind: KindRequest, Request: &Request{ID: fmt.Sprint("r", r.calls, i), Exchange: x, Type: "Fetch", Started: time.Now(),
			RequestHeaders: map[string]string{"Cookie": "session=hunter5"},
			RequestBody:    r.Put("agent", r.Redactor().Body("application/json", marshal(map[string]any{"password": password}))),
			ResponseBody:   r.Put("agent", []byte("echo "+password))}})
	}
	r.log(Event{Kind: KindReply, Reply: &reply})
}

// shopRun records a sign-in and a save that answers with status.
func shopRun(dir, origin string, status int) string {
	r := newRun(dir, origin, Run{Via: "stdio", Pitwall: "0.1.0"})
	defer r.Close()
	var picture bytes.Buffer
	_ = jpeg.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8)), nil)
	r.call("navigate", `{"url":"`+origin+`/login"}`, Reply{URL: "/login", Effects: Effects{Navigated: true}})
	r.Redactor().Learn("PASSWORD", password, "password")
	r.call("type", string(marshal(map[string]any{"target": "e2", "text": password, "submit": true})),
		Reply{URL: "/orders", Effects: Effects{Navigated: true, Requests: []Exchange{{Method: "POST", URL: origin + "/login", Status: 303}}}},
		Element{Arg: "target", Ref: "e2", Role: "textbox", Name: "Password", Locator: Locator{CSS: "#password", Tag: "input"}})
	r.log(Event{Kind: KindPage, Page: &Page{Tree: r.Put("agent", []byte("+[e7] button \"Save\"\n-text "+markup))}})
	r.log(Event{Kind: KindPage, Page: &Page{Picture: r.Put("agent", picture.Bytes()), Width: 800, Height: 600}})
	r.call("click", `{"target":"e7"}`, Reply{URL: "/orders", Text: markup, Effects: Effects{Alerts: []string{markup},
		Requests: []Exchange{{Method: "POST", URL: origin + "/api/items", Status: status}}}},
		Element{Arg: "target", Ref: "e7", Role: "button", Name: "Save", Locator: Locator{CSS: "#save"}})
	r.call("click", `{"target":"e9"}`, Reply{URL: "/orders", Code: "denied"},
		Element{Arg: "target", Ref: "e9", Role: "button", Name: "Delete", Context: `row "Beta"`, Locator: Locator{CSS: "#beta button"}})
	r.call("evaluate", `{"expression":"localStorage.key"}`, Reply{URL: "/orders", Text: "private-result"})
	return r.folder
}

func shopSteps(t *testing.T, origin string, status int) []Step {
	return open(t, shopRun(t.TempDir(), origin, status)).Steps()
}
