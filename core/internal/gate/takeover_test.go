package gate_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	password = "tr0ub4dor-and-3"
	signIn   = `<style>body { margin: 0 } form > * { display: block; box-sizing: border-box; width: 300px; height: 100px }</style>
<form method=post action=/orders><input id=user name=user aria-label=User><input id=pw name=pw type=password aria-label=Password>
<label><input id=keep type=checkbox> Remember me</label><button>Sign in</button></form>
<div style="position: fixed; top: 0; left: 400px" ondragover="event.preventDefault()" ondrop="event.preventDefault()">
<button draggable=true style="width: 100px; height: 100px">Card</button><button style="width: 100px; height: 100px">Done</button></div>
<input id=cv type=file aria-label=CV>`
)

// humanCalls returns the human's calls as "tool selector args", and checks that
// the password is nowhere in the log.
func (s *scene) humanCalls() (calls []string) {
	s.t.Helper()
	s.do(command{Op: recordings.OpMessage, Agent: s.agent.Name(), Text: "the end"})
	tools := map[int64]string{}
	s.seen = 0
	s.next(func(e recordings.Event) bool {
		logged, _ := json.Marshal(e)
		if e.Request != nil && e.Request.RequestBody != "" {
			body, _ := s.bench.Control().Blob(s.t.Context(), e.Request.RequestBody)
			logged = append(logged, body...)
		}
		if strings.Contains(string(logged), password[:8]) {
			s.t.Errorf("the password is in %s", logged)
		}
		if e.Invocation != nil && e.Invocation.Human {
			tools[e.Call] = e.Invocation.Tool
		}
		if tool := tools[e.Call]; tool != "" && e.Target != nil {
			var args struct{ Text, Key string }
			_ = json.Unmarshal(e.Target.Args, &args)
			for _, element := range e.Target.Elements {
				tool += " " + element.Name + " " + element.Locator.Tag
			}
			calls = append(calls, strings.TrimSpace(tool+" "+args.Text+args.Key))
		}
		return e.Notice != nil && e.Notice.Text == "the end"
	})
	return calls
}

// drag moves something sideways. Chrome leaves the drop to whoever intercepts drags.
func (h hands) drag(fromX, toX, y int) {
	h.t.Helper()
	h.send("Runtime.evaluate", testkit.Args{"expression": `ondragstart = () => { window.dragging = true }`}, nil)
	h.send("Input.setInterceptDrags", testkit.Args{"enabled": true}, nil)
	h.send("Input.dispatchMouseEvent", testkit.Args{"type": "mousePressed", "x": fromX, "y": y, "button": "left", "clickCount": 1}, nil)
	h.send("Input.dispatchMouseEvent", testkit.Args{"type": "mouseMoved", "x": toX, "y": y, "button": "left"}, nil)
	h.see("window.dragging")
	data := testkit.Args{"items": []any{}, "dragOperationsMask": 1}
	for _, kind := range []string{"dragEnter", "dragOver", "drop"} {
		h.send("Input.dispatchDragEvent", testkit.Args{"type": kind, "x": toX, "y": y, "data": data}, nil)
	}
}

// choose gives a file input a file, as its chooser would.
func (h hands) choose(id, file string) {
	h.t.Helper()
	path, err := filepath.Abs(file)
	testkit.Succeeds(h.t, err)
	var input struct {
		Result struct {
			ObjectID string `json:"objectId"`
		} `json:"result"`
	}
	h.send("Runtime.evaluate", testkit.Args{"expression": id}, &input)
	h.send("DOM.setFileInputFiles", testkit.Args{"objectId": input.Result.ObjectID, "files": []string{path}}, nil)
	h.see(id + ".files.length > 0")
}

func TestTakeoverInChrome(t *testing.T) {
	t.Parallel()
	s, human := atTheWindow(t)
	login := s.site.Page("/login", signIn)
	spy := s.begins("wait_for", `{"js":"window.watched = true, document.getElementById('pw')?.value","timeout":60000}`)
	asks := s.begins("ask_human", `{"question":"Please sign in","takeover":true}`)
	s.card("Please sign in")
	human.see("window.watched")
	s.do(command{Op: recordings.OpTakeOver})
	spy("cancelled").Has("taken over")
	reads := s.begins("view_page", nil)
	s.card("takeover")

	human.send("Page.navigate", testkit.Args{"url": login}, nil)
	human.see(`location.pathname === "/login" && ` + banner)
	s.do(command{Op: recordings.OpLook, Agent: s.agent.Name()})
	human.drag(450, 550, 50)
	human.choose("cv", "takeover_test.go")
	human.click(50, 50)
	human.write("ada")
	human.click(100, 210)
	human.click(50, 150)
	human.write(password)
	human.press("Enter", "\r", 13)
	human.see(`document.title === "Orders" && ` + banner)
	s.changed("POST /orders")
	if held := s.bench.Status().Held; held != 2 {
		t.Errorf("%d are held", held)
	}

	s.do(command{Op: recordings.OpHandBack})
	asks("").Has("handed back", `type textbox "User" with "ada"`, "{{secret:PASSWORD}}", "/orders", `heading "Orders"`).Lacks(password)
	reads("").Has(`heading "Orders"`).Lacks("You have the browser")
	want := []string{
		"navigate", "drag Card button Done button", "file_upload CV input",
		"type User input ada", "click Remember me input", "type Password input {{secret:PASSWORD}}", "press_key Password input Enter",
	}
	if got := s.humanCalls(); !slices.Equal(got, want) {
		t.Errorf("the log has %q, want %q", got, want)
	}
}

func TestTakeoverFromTheTerminal(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	s.agent.Navigate(s.site.Page("/login", signIn))
	s.do(command{Op: recordings.OpTakeOver})
	reads := s.begins("evaluate", `{"expression":"document.title"}`)
	s.card("takeover")
	s.own("type", `{"target":"#pw","text":"`+password+`"}`)
	s.own("click", `{"target":"text=Sign in"}`)
	s.do(command{Op: recordings.OpHandBack})
	reads("").Has("Orders", `type textbox "Password"`, `click button "Sign in"`, "Now at").Lacks(password)
	s.changed("POST /orders")
	if got := s.humanCalls(); len(got) != 2 {
		t.Errorf("each step is logged once, got %q", got)
	}
}

func TestStopFreesAHungPage(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	s.agent.Navigate(s.site.Page("/spin", `<button onclick="navigator.sendBeacon('/spinning'); for (;;);">Spin</button>`))
	ends := s.agent.Begin("click", `{"target":"text=Spin"}`)
	s.changed("POST /spinning")
	s.do(command{Op: recordings.OpStop})
	if _, err := ends(); err == nil {
		t.Error("the click was reported as done")
	}
	s.agent.Expect("1 + 1", 2)
}
