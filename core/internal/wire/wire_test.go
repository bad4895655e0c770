package wire

import (
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/cdp"
)

func event(method, params string) cdp.Event {
	return cdp.Event{Session: "s1", Method: method, Params: []byte(params)}
}

func TestAnEventSurvivesWhatItsTypeDoesNotExpect(t *testing.T) {
	t.Parallel()
	cases := map[string]struct{ params, want string }{
		"a lone surrogate":      {params: `{"message":"a\ud800b"}`, want: "a\ufffdb"},
		"an unknown enum value": {params: `{"type":"hologram","message":"hi"}`, want: "hi"},
		"an unknown field":      {params: `{"novel":{},"message":"hi"}`, want: "hi"},
		"a field of a new type": {params: `{"hasBrowserHandler":"maybe","message":"hi"}`, want: "hi"},
		"no parameters":         {params: ``, want: ""},
	}
	for name, c := range cases {
		got, ok := Decode(event("Page.javascriptDialogOpening", c.params), page.JavascriptDialogOpening)
		if !ok || got.Message != c.want {
			t.Errorf("%s: got %+v, %v; want the message %q", name, got, ok, c.want)
		}
	}
}

func TestALoneSurrogateSurvivesATypeThatDecodesItself(t *testing.T) {
	t.Parallel()
	frame := event("Network.webSocketFrameReceived", `{"response":{"opcode":1,"payloadData":"a\udc00"}}`)
	got, ok := Decode(frame, network.WebSocketFrameReceived)
	if !ok || string(got.Response.PayloadData) != "a\ufffd" {
		t.Fatalf("got %+v, %v", got, ok)
	}
}

func TestARouterDeliversOnlyItsOwnEvents(t *testing.T) {
	t.Parallel()
	router := NewRouter(On(page.WindowOpen, func(seen *string, session string, e *page.EventWindowOpen) {
		*seen += session + " " + e.URL
	}))
	var seen string
	if router.Handle(&seen, event("Page.frameResized", `{"url":"/no"}`)) {
		t.Error("an event without a route was handled")
	}
	router.Handle(&seen, event("Page.windowOpen", `{"url":"/yes"}`))
	if seen != "s1 /yes" {
		t.Errorf("seen = %q", seen)
	}
}
