package app

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"time"

	rec "github.com/pitwall-dev/pitwall/recordings"
)

const site = "http://127.0.0.1:8000"

// script writes the events of a run, as the engine would.
type script struct {
	emit  func(rec.Event)
	put   func([]byte) rec.BlobID
	now   time.Time
	agent string
	// calls counts them; call is the one that events are about, in plan if that is set.
	calls, call, plan int64
	url, title        string
}

func (s *script) event(e rec.Event) {
	s.now = s.now.Add(150 * time.Millisecond)
	e.Version, e.Time = 1, s.now
	if e.Kind != rec.KindState && e.Kind != rec.KindNotice {
		e.Agent = s.agent
		if e.Kind != rec.KindJoin && e.Kind != rec.KindStart && e.Kind != rec.KindEnd {
			e.Tab, e.Call, e.Parent = "t1", s.call, s.plan
		}
	}
	s.emit(e)
}

func (s *script) state(state rec.State) { s.event(rec.Event{Kind: rec.KindState, State: &state}) }

func (s *script) notice(level, text string) {
	s.event(rec.Event{Kind: rec.KindNotice, Notice: &rec.Notice{Level: level, Text: text}})
}

func (s *script) join(agent string) {
	s.agent = agent
	s.event(rec.Event{Kind: rec.KindJoin, Run: &rec.Run{Via: "stdio"}})
	s.event(rec.Event{Kind: rec.KindStart, Run: &rec.Run{Via: "stdio"}})
}

func (s *script) begin(tool, args, why string, elements ...rec.Element) {
	s.calls++
	s.call = s.calls
	s.event(rec.Event{Kind: rec.KindCall, Invocation: &rec.Invocation{Tool: tool, Args: json.RawMessage(args), Why: why}})
	target := &rec.Target{Args: json.RawMessage(args), Elements: elements, URL: s.url, Acts: true}
	if len(elements) > 0 && elements[0].Name == "Delete" {
		target.Risk = "name"
	}
	s.event(rec.Event{Kind: rec.KindTarget, Target: target})
}

func (s *script) reply(r rec.Reply) {
	r.URL, r.Title, r.Tokens = s.url, s.title, len(r.Text)/4
	r.Duration = time.Duration(17+len(r.Text)%70) * time.Millisecond
	s.event(rec.Event{Kind: rec.KindReply, Reply: &r})
}

func (s *script) page(tree string, picture []byte) {
	p := &rec.Page{URL: s.url, Title: s.title, Tree: s.put([]byte(tree))}
	if picture != nil {
		p.Picture, p.Width, p.Height = s.put(picture), 640, 360
	}
	s.event(rec.Event{Kind: rec.KindPage, Page: p})
}

func (s *script) console(level, text, source string) {
	s.event(rec.Event{Kind: rec.KindConsole, Console: &rec.Console{Level: level, Text: text, Source: source}})
}

func (s *script) request(id, method, path string, status int, kind, sent, received string) rec.Exchange {
	q := &rec.Request{
		ID: id, Exchange: rec.Exchange{Method: method, URL: site + path, Status: status}, Type: kind, MIME: "application/json",
		Started: s.now, Duration: time.Duration(12+len(sent)) * time.Millisecond, Size: int64(len(received)), ResponseBody: s.put([]byte(received)),
		RequestHeaders:  map[string]string{"Accept": "*/*", "Cookie": "[redacted]"},
		ResponseHeaders: map[string]string{"Content-Type": "application/json"},
	}
	if sent != "" {
		q.RequestBody = s.put([]byte(sent))
	}
	s.event(rec.Event{Kind: rec.KindRequest, Request: &rec.Request{ID: id, Exchange: rec.Exchange{Method: method, URL: q.URL}, Pending: true}})
	s.event(rec.Event{Kind: rec.KindRequest, Request: q})
	return q.Exchange
}

func (s *script) cortex(c rec.Cortex) { s.event(rec.Event{Kind: rec.KindCortex, Cortex: &c}) }

func (s *script) hold(h rec.Hold) {
	h.URL = s.url
	s.event(rec.Event{Kind: rec.KindHeld, Hold: &h})
}

func (s *script) decide(hold int64, verdict, text string) {
	s.event(rec.Event{Kind: rec.KindDecision, Decision: &rec.Decision{Hold: hold, Verdict: verdict, Text: text}})
}

const loginTree = `+heading "Sign in"
+[e1] textbox "Email"
+[e2] textbox "Password" secret
+[e3] button "Sign in"
-[e4] link "Forgot your password?"
`

const ordersTree = `+navigation
+  [e5] link "Draft"
+heading "Orders"
+[e6] searchbox "Filter" value="be"
+[e7] button "Save"
+row "Alpha 8.50"
+  [e8] button "Delete"
+row "Beta 12.00"
+  [e9] button "Delete"
-row "抹茶 4.20"
-  [e10] button "Delete"
-[e11] clickable "Autumn report"
`

// shop signs in with a plan, misses a button and then saves, which answers status.
func (s *script) shop(status int) {
	s.state(rec.State{Ask: "risky", Recording: "on", Browser: "Chromium"})
	s.join("claude-code")
	s.url, s.title = site+"/login", "Sign in"
	s.begin("navigate", `{"url":"`+s.url+`"}`, "")
	s.request("r1", "GET", "/login", 200, "Document", "", "<!doctype html>")
	s.reply(rec.Reply{Subject: "/login", Text: "Sign in · " + s.url + " · t1\n" + sent(loginTree), Effects: rec.Effects{Navigated: true}})
	s.page(loginTree, screenshot(0))
	s.cortex(rec.Cortex{PageType: "login", Signals: []string{"one password field"}, Predictions: []rec.Prediction{{Tool: "fill_form", P: .92}, {Tool: "click", P: .08}}})

	s.begin("run_plan", `{"steps":[{"tool":"fill_form"},{"tool":"click"}]}`, "Sign in")
	s.plan = s.call
	s.begin("fill_form", `{"fields":[{"target":"e1","value":"ada@example.com"},{"target":"e2","value":"{{secret:PASSWORD}}"}]}`, "")
	s.reply(rec.Reply{Subject: "Email, Password", Text: "Filled 2 fields"})
	s.begin("click", `{"target":"e3"}`, "", rec.Element{Ref: "e3", Role: "button", Name: "Sign in"})
	s.request("r2", "POST", "/login", 303, "Document", "password={{secret:PASSWORD}}", "")
	s.request("r3", "GET", "/api/items", 200, "Fetch", "", `[{"title":"Alpha"},{"title":"Beta"}]`)
	s.console("log", "loaded 3 items", "app.js:12")
	s.url, s.title = site+"/orders", "Orders"
	s.reply(rec.Reply{Subject: `button "Sign in"`, Text: `Clicked [e3] button "Sign in"`, Effects: rec.Effects{Navigated: true}})
	s.page(ordersTree, screenshot(3))
	s.call, s.plan = s.plan, 0
	s.reply(rec.Reply{Text: "2 steps done\nOrders · " + s.url + " · t1\n" + sent(ordersTree)})

	s.begin("click", `{"target":"text=Publish"}`, "")
	s.reply(rec.Reply{Code: "not_found", Text: "not_found: nothing matches text=Publish. Nothing was clicked."})
	s.cortex(rec.Cortex{PageType: "data_table", Predictions: []rec.Prediction{{Tool: "view_page", P: .7}}})

	s.begin("click", `{"target":"e7"}`, "Keep the new title", rec.Element{Ref: "e7", Role: "button", Name: "Save", Box: rec.Box{X: 500, Y: 70, Width: 90, Height: 30}})
	if status == 200 {
		x := s.request("r4", "POST", "/api/items", status, "Fetch", `{"title":"Gamma"}`, `{"id":4}`)
		s.reply(rec.Reply{Subject: `button "Save"`, Text: `Clicked [e7] button "Save"`, Effects: rec.Effects{Requests: []rec.Exchange{x}}})
		return
	}
	x := s.request("r4", "POST", "/api/items", status, "Fetch", `{"title":""}`, `{"error":"title is required"}`)
	s.console("warning", "retrying in 2 s", "app.js:38")
	s.console("error", "Uncaught TypeError: x is undefined\n    at save (app.js:41)", "app.js:41")
	s.reply(rec.Reply{Subject: `button "Save"`, Text: `Clicked [e7] button "Save"
NEW alert "Could not save"
CHANGED [e7] button "Save" disabled
REMOVED [e5] link "Draft"
POST /api/items 500 {"error":"title is required"}
console error: Uncaught TypeError: x is undefined (app.js:41)`, Effects: rec.Effects{
		Changes: []rec.Change{
			{Op: "NEW", Line: `alert "Could not save"`},
			{Op: "CHANGED", Line: `[e7] button "Save" disabled`, Was: `[e7] button "Save"`},
			{Op: "REMOVED", Line: `[e5] link "Draft"`},
		},
		Alerts: []string{"Could not save"}, Requests: []rec.Exchange{x}, Errors: []string{"Uncaught TypeError: x is undefined"},
	}})
	s.page(ordersTree, screenshot(3))
	s.cortex(rec.Cortex{
		PageType: "data_table", Signals: []string{"3 rows alike", "a filter field", "a button in each row"},
		Predictions: []rec.Prediction{{Tool: "click", P: .62}, {Tool: "view_page", P: .21}, {Tool: "type", P: .09}},
	})
}

// deleteBeta stops at the gate as hold 1.
func (s *script) deleteBeta() {
	s.begin("click", `{"target":"e9"}`, "Beta is a duplicate", rec.Element{
		Ref: "e9", Role: "button", Name: "Delete", Context: `row "Beta 12.00"`, Box: rec.Box{X: 510, Y: 190, Width: 70, Height: 24},
	})
	s.hold(rec.Hold{ID: 1, Kind: rec.HoldApproval, What: `click button "Delete" in row "Beta 12.00"`, Reason: "risky (name)"})
}

func sent(tree string) string {
	var lines []string
	for line := range strings.Lines(tree) {
		if line[0] == '+' {
			lines = append(lines, line[1:])
		}
	}
	return strings.Join(lines, "")
}

// screenshot is a page with a banner, a button and some rows.
func screenshot(rows int) []byte {
	img := image.NewRGBA(image.Rect(0, 0, 640, 360))
	fill := func(x, y, w, h int, r, g, b uint8) {
		draw.Draw(img, image.Rect(x, y, x+w, y+h), image.NewUniform(color.RGBA{R: r, G: g, B: b, A: 255}), image.Point{}, draw.Src)
	}
	fill(0, 0, 640, 360, 246, 246, 250)
	fill(0, 0, 640, 44, 30, 41, 70)
	fill(40, 76, 140, 18, 60, 60, 70)
	fill(500, 70, 90, 30, 60, 100, 230)
	for i := range rows {
		fill(40, 146+50*i, 260, 12, 150, 150, 160)
		fill(510, 140+50*i, 70, 24, 220, 90, 90)
	}
	var b bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&b, img)
	return b.Bytes()
}
