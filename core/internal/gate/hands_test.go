package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

// hands use a tab past Pitwall, as a person at the window does.
type hands struct {
	t       *testing.T
	chrome  *cdp.Browser
	session string
}

// atTheWindow sets a scene on a workbench of its own, whose tab hands can reach.
func atTheWindow(t *testing.T) (*scene, hands) { return atTheWindowWith(t, core.Options{}) }

func atTheWindowWith(t *testing.T, options core.Options) (*scene, hands) {
	profile := t.TempDir()
	options.Browser = cdp.Options{UserDataDir: profile, Transport: "port"}
	bench := testkit.Open(t, options)
	s := stage(t, bench, core.AgentOptions{})
	return s, handsOn(t, profile)
}

// handsOn reach the tab that shows /orders, in the browser that has this profile.
func handsOn(t *testing.T, profile string) hands {
	active, err := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	if err != nil {
		t.Fatal(err)
	}
	h := hands{t: t}
	if h.chrome, err = cdp.Open(t.Context(), cdp.Options{Endpoint: strings.Fields(string(active))[0]}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.chrome.Close() })
	var targets struct {
		Infos []struct {
			ID  string `json:"targetId"`
			URL string `json:"url"`
		} `json:"targetInfos"`
	}
	h.send("Target.getTargets", nil, &targets)
	var attached struct {
		Session string `json:"sessionId"`
	}
	for _, info := range targets.Infos {
		if strings.HasSuffix(info.URL, "/orders") {
			h.send("Target.attachToTarget", testkit.Args{"targetId": info.ID, "flatten": true}, &attached)
		}
	}
	h.session = attached.Session
	return h
}

func (h hands) send(method string, params, result any) {
	h.t.Helper()
	if err := h.chrome.Call(h.t.Context(), h.session, method, params, result); err != nil {
		h.t.Fatal(err)
	}
}

// see waits until an expression is true in the page.
func (h hands) see(expression string) {
	h.t.Helper()
	testkit.Eventually(h.t, expression, func() bool {
		var reply struct {
			Result struct {
				Value any `json:"value"`
			} `json:"result"`
		}
		err := h.chrome.Call(h.t.Context(), h.session, "Runtime.evaluate", testkit.Args{"expression": expression}, &reply)
		return err == nil && reply.Result.Value == true
	})
}

const banner = `getComputedStyle(document.documentElement, "::after").content !== "none"`

func (h hands) click(x, y int) {
	h.t.Helper()
	h.send("Input.dispatchMouseEvent", testkit.Args{"type": "mouseMoved", "x": x, "y": y}, nil)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		h.send("Input.dispatchMouseEvent", testkit.Args{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
	}
}

func (h hands) press(key, text string, code int) {
	h.t.Helper()
	down := "keyDown"
	if text == "" {
		down = "rawKeyDown"
	}
	h.send("Input.dispatchKeyEvent", testkit.Args{"type": down, "key": key, "text": text, "windowsVirtualKeyCode": code}, nil)
	h.send("Input.dispatchKeyEvent", testkit.Args{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code}, nil)
}

func (h hands) write(text string) {
	h.t.Helper()
	for _, r := range text {
		h.press(string(r), string(r), 0)
	}
}

func TestACardGoesWhenItsTabIsClosed(t *testing.T) {
	t.Parallel()
	s, h := atTheWindow(t)
	s.addRule("ask tool:evaluate")
	ends := s.agent.Begin("evaluate", testkit.Args{"expression": "1"})
	card := s.card()
	// The tab may be gone before it has answered.
	_ = h.chrome.Call(t.Context(), h.session, "Page.close", nil, nil)
	s.next(func(e recordings.Event) bool {
		return e.Decision != nil && e.Decision.Hold == card && e.Decision.Verdict == "lapsed"
	})
	if reply, err := ends(); err == nil {
		t.Errorf("the call ran: %s", reply.Text)
	}
}
