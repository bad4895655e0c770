package recordings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
)

// fetches logs a request as a tab does: when it begins, and with its body when it has ended.
func (r *run) fetches(id, path string, status int, cause Cause) BlobID {
	request := Request{ID: id, Exchange: Exchange{Method: "GET", URL: r.origin + path, Cause: cause}, Type: "Fetch", Pending: true}
	r.log(Event{Kind: KindRequest, Request: new(request)})
	request.Pending = false
	request.Status = status
	request.ResponseBody, _ = r.PutBody("agent", &request, []byte("body of "+id))
	r.log(Event{Kind: KindRequest, Request: &request})
	return request.ResponseBody
}

func TestBackgroundTrafficIsThinnedAndStepsAreWhole(t *testing.T) {
	t.Parallel()
	const steps, pollsEach = 100, 5
	background := Cause{Background: true}
	dir := t.TempDir()
	r := newRun(dir, "http://a.test", Run{})
	var lastPoll BlobID
	for step := range steps {
		r.call("click", `{}`, Reply{})
		r.fetches(fmt.Sprint("save", step), "/save", 200, Cause{Call: r.calls})
		for i := range pollsEach {
			lastPoll = r.fetches(fmt.Sprint("poll", step, "-", i), fmt.Sprint("/poll?t=", step), 200, background)
			r.log(Event{Kind: KindConsole, Console: &Console{Level: "log", Text: fmt.Sprint("tick ", step), Cause: background}})
		}
	}
	r.fetches("failed", "/poll", 503, background)
	r.fetches("rare", "/session/renew", 200, background)
	if _, err := r.Blob(t.Context(), lastPoll); err != nil {
		t.Errorf("a viewer does not get the latest poll: %v", err)
	}
	r.Close()

	recording := open(t, r.folder)
	kept := map[string]int{}
	requests := 0
	for _, step := range recording.Steps() {
		for _, request := range step.Requests {
			requests++
			kept[strings.TrimRight(request.ID, "0123456789-")]++
			if body, err := recording.Blob(t.Context(), request.ResponseBody); string(body) != "body of "+request.ID {
				t.Errorf("%s has the body %q: %v", request.ID, body, err)
			}
		}
		kept["tick"] += len(step.Console)
	}
	if got, want := fmt.Sprint(kept), "map[failed:1 poll:159 rare:1 save:100 tick:159]"; got != want {
		t.Errorf("kept %s, want %s", got, want)
	}
	if files := len(must(os.ReadDir(filepath.Join(r.folder, disk.BlobsDir)))); files != requests {
		t.Errorf("%d files for %d requests", files, requests)
	}
	want := LeftOut{Requests: steps*pollsEach - kept["poll"], Messages: steps*pollsEach - kept["tick"]}
	shown := must(recording.Show(0, PartSummary)).Text
	if got := must(List(dir))[0].LeftOut; got != want || !strings.Contains(shown, want.String()) {
		t.Errorf("listed %+v, want %+v, and shown:\n%.300s", got, want, shown)
	}
}

func TestTrafficThatNeverRepeatsIsBoundedToo(t *testing.T) {
	t.Parallel()
	thin := newThinner()
	now := time.Now()
	for i := range maxBackground + 50 {
		word := string([]rune{'g' + rune(i%20), 'g' + rune(i/20%20), 'g' + rune(i/400%20), 'g' + rune(i/8000)})
		thin.keepsMessage(&Console{Level: "log", Text: word}, now)
	}
	if thin.left.Messages != 50 || !thin.keepsMessage(&Console{Level: "error", Text: "broken"}, now) {
		t.Errorf("left out %+v", thin.left)
	}
	if !thin.affordsBody(verdict{}, maxBackgroundBodies) || thin.affordsBody(verdict{}, 1) || !thin.affordsBody(verdict{ofStep: true}, 1) {
		t.Error("only the background's bodies should be bounded")
	}
}

func TestAFullRecordingKeepsStepsAndTrees(t *testing.T) {
	t.Parallel()
	picture := []byte("\xff\xd8\xff\xe0 a JPEG")
	r := newRun(t.TempDir(), "http://a.test", Run{})
	if r.Put("agent", picture) == "" {
		t.Fatal("no picture was taken before it was full")
	}
	r.writers["agent"].thinner.full = true
	r.call("click", `{}`, Reply{})
	body := r.fetches("save", "/save", 200, Cause{Call: r.calls})
	if body != "" || r.Put("agent", picture) != "" || r.Put("agent", []byte("+tree")) == "" {
		t.Error("it should take trees alone")
	}
	r.Close()
	recording := open(t, r.folder)
	if steps := recording.Steps(); len(steps[0].Requests) != 1 || recording.LeftOut() != (LeftOut{Blobs: 2}) {
		t.Errorf("%+v, with %+v left out", steps, recording.LeftOut())
	}
}

func TestWhatIsLeftOutCountsThoseThatItStoodFor(t *testing.T) {
	t.Parallel()
	const events, dropped = 200, 9
	background := Cause{Background: true}
	thinner := newThinner()
	var kept LeftOut
	for i := range events {
		request := Request{ID: fmt.Sprint(i), Exchange: Exchange{URL: "http://a.test/poll", Cause: background}, Dropped: dropped}
		if thinner.keeps(Event{Kind: KindRequest, Request: &request}) {
			kept.Requests += 1 + dropped
		}
		if thinner.keeps(Event{Kind: KindConsole, Console: &Console{Text: "tick", Cause: background, Dropped: dropped}}) {
			kept.Messages += 1 + dropped
		}
	}
	all := events * (1 + dropped)
	want := LeftOut{Requests: all - kept.Requests, Messages: all - kept.Messages}
	if thinner.left != want || want.Requests == 0 {
		t.Errorf("left out %+v, want %+v", thinner.left, want)
	}
}
