package journal

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/recordings"
)

func stateOf(p *Picture) string {
	synctest.Wait()
	switch {
	case p.over.Err() != nil:
		return "skipped"
	case p.due.Err() != nil:
		return "due"
	}
	return "waiting"
}

func TestAPictureWaitsForALullAndIsSkippedOnlyForALaterOne(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		tab := &desk.OwnedTab{}
		reserve := func(call Answered) *Picture { return Reserve(tab, call, time.Minute) }
		expect := func(p *Picture, want, when string) {
			t.Helper()
			if got := stateOf(p); got != want {
				t.Errorf("%s the picture is %s, want %s", when, got, want)
			}
		}

		click := reserve(Answered{MayHaveChanged: true})
		time.Sleep(pictureDelay / 2) // on the test's own clock
		resume := PostponePictures(tab)
		time.Sleep(time.Second)
		if reserve(Answered{}) != nil {
			t.Error("a read got a picture")
		}
		expect(click, "waiting", "during a read")
		resume()
		time.Sleep(pictureDelay - time.Nanosecond)
		expect(click, "waiting", "just after a read")
		time.Sleep(time.Nanosecond)
		expect(click, "due", "after a lull")

		hurried := reserve(Answered{MayHaveChanged: true})
		risky := reserve(Answered{Risky: true})
		expect(hurried, "skipped", "once a later call has its own,")
		PostponePictures(tab)
		reserve(Answered{MayHaveChanged: true})
		expect(risky, "due", "for a risky call")
		expect(click, "due", "once it has begun,")

		script := Answered{MayHaveChanged: true, Risky: true, Script: true}
		expect(reserve(script), "waiting", "for a script that only read,")
		script.Reply.Effects.Changes = []recordings.Change{{Op: "REMOVED"}}
		expect(reserve(script), "due", "for a script that changed the page,")
	})
}
