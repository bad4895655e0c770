package engine

import (
	"context"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

func TestCompleteURL(t *testing.T) {
	for typed, want := range map[string]string{
		"localhost:3000":        "http://localhost:3000",
		" example.com/a?b=c ":   "https://example.com/a?b=c",
		"127.0.0.1:8000/x":      "http://127.0.0.1:8000/x",
		"[::1]:8000":            "http://[::1]:8000",
		"shop.test":             "http://shop.test",
		"example.com:8080":      "http://example.com:8080",
		"/orders":               "http://here:1/orders",
		"about:blank":           "about:blank",
		"java\nscript:alert(1)": "javascript:alert(1)",
		"HTTP://Example.com":    "HTTP://Example.com",
		"<example.com>":         "https://example.com",
		`"localhost:3000/a"`:    "http://localhost:3000/a",
		"//example.com/a":       "https://example.com/a",
		":3000":                 "http://localhost:3000",
		"localhost:3000?a=1":    "http://localhost:3000?a=1",
		"example.com/100%":      "https://example.com/100%",
		"example.com/a b":       "https://example.com/a b",
		"bücher.example":        "https://bücher.example",
		"ann:pw@localhost:3000": "http://ann:pw@localhost:3000",
		"mailto:a@example.com":  "mailto:a@example.com",
		"../c":                  "http://here:1/c",
		"?page=2":               "http://here:1/a/b?page=2",
		"#top":                  "http://here:1/a/b#top",
		`C:\site\a.html`:        "file:///C:/site/a.html",
		"http://":               "",
		"two words":             "",
	} {
		if got, err := completeURL(typed, "http://here:1/a/b"); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestQueueGrantsInOrderAndSkipsThoseWhoLeft(t *testing.T) {
	var q queue
	first, second, third := q.join(), q.join(), q.join()
	granted := func(p *place) bool {
		select {
		case <-p.turn:
			return true
		default:
			return false
		}
	}
	second.leave()
	if !granted(first) || granted(third) {
		t.Fatal("only the first may have its turn")
	}
	first.leave()
	first.leave()
	if err := third.wait(context.Background()); err != nil {
		t.Fatal(err)
	}
}

func TestUnreadableArgumentsAreLoggedWithoutTheirText(t *testing.T) {
	logged := string(withholdStrings([]byte(`{"target":"#pw","txet":"hunter22","fields":[{"value":4711}]}`)))
	if strings.Contains(logged, "hunter22") || strings.Contains(logged, "4711") || !strings.Contains(logged, "#pw") {
		t.Error(logged)
	}
}

func TestATabOverTheLimitIsRefusedWithoutAskingTheBrowser(t *testing.T) {
	a := &Agent{engine: &Engine{}, tabs: make([]*Tab, MaxTabs)}
	if _, err := a.OpenTab(t.Context(), false); fault.CodeOf(err) != fault.TooLarge {
		t.Errorf("got %v", err)
	}
}
