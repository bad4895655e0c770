package renderer

import (
	"testing"

	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

func TestANewDocumentIsJudgedByItsOwnOriginBeforeItRunsAScript(t *testing.T) {
	const inside, outside = "http://inside.test", "http://outside.test"
	p := New(Config{ID: "t1", Target: "main", Forbids: func(origin string) bool { return origin == outside }})
	arrive := func(origin string) error {
		p.Frames.Navigated(&cdppage.EventFrameNavigated{Frame: &proto.Frame{ID: "main", URL: origin + "/", SecurityOrigin: origin}})
		return p.Obstacle()
	}
	if err := arrive(outside); fault.CodeOf(err) != fault.Forbidden {
		t.Errorf("outside the allowlist: %v", err)
	}
	if err := arrive(inside); err != nil {
		t.Errorf("back inside it: %v", err)
	}
}
