package recordings

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

const password = `hunter2 & "c0/mpany"+é`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func drain(t testing.TB, feed Feed) []Event {
	t.Helper()
	var all []Event
	for after := uint64(0); ; after = all[len(all)-1].Seq {
		batch, err := feed.Events(t.Context(), after)
		if errors.Is(err, io.EOF) {
			return all
		}
		if err != nil {
			t.Error(err)
			return all
		}
		all = append(all, batch...)
	}
}

func kinds(events []Event) string {
	var names []string
	for _, e := range events {
		names = append(names, string(e.Kind))
	}
	return strings.Join(names, " ")
}

func open(t testing.TB, path string) *Recording {
	t.Helper()
	r, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r
}

func TestEachAgentGetsItsOwnRecording(t *testing.T) {
	t.Parallel()
	l := NewLog(t.TempDir())
	l.Append(Event{Kind: KindState, State: &State{Ask: "risky"}})
	l.Append(Event{Kind: KindStart, Agent: "a/../A"})
	l.Append(Event{Kind: KindStart, Agent: "b"})
	l.Append(Event{Kind: KindCall, Agent: "b", Invocation: &Invocation{Tool: "click"}})
	l.Append(Event{Kind: KindNotice, Notice: &Notice{Text: "for all"}})
	folders := l.Recordings()
	l.Flush("b")
	if got := kinds(drain(t, open(t, folders[1]))); got != "start state call notice" {
		t.Errorf("b after a flush: %s", got)
	}
	l.Append(Event{Kind: KindEnd, Agent: "b"})
	if got := l.Recordings(); !slices.Equal(got, folders[:1]) {
		t.Errorf("open recordings: %v", got)
	}
	if err := l.Close(); err != nil {
		t.Fatal(err)
	}
	a := open(t, folders[0])
	if events := drain(t, a); kinds(events) != "start state notice end" || events[1].State.Ask != "risky" {
		t.Errorf("a: %s", kinds(events))
	}
	if id := a.Run().ID; id != filepath.Base(folders[0]) || !strings.HasSuffix(id, "-a-a") {
		t.Errorf("id %q in %s", id, folders[0])
	}
}

func TestEventsAndBlobsAreScrubbedButCallersValuesAreNot(t *testing.T) {
	t.Parallel()
	l := NewLog(t.TempDir())
	l.Redactor().Learn("PW", password)
	l.Append(Event{Kind: KindStart, Agent: "a"})
	picture := append([]byte("\xff\xd8\xff"), password...)
	text, jpeg := l.Put("a", []byte("is "+password)), l.Put("a", picture)
	reply := &Reply{Text: password, Effects: Effects{Alerts: []string{password}}}
	l.Append(Event{Kind: KindReply, Agent: "a", Reply: reply, Target: &Target{Args: marshal([]string{password})},
		Request: &Request{Exchange: Exchange{URL: "/?token=hunter3x9Qz7Lm2"}, RequestHeaders: map[string]string{"Cookie": "hunter4"}}})
	folder := l.Recordings()[0]
	l.Close()

	if log := must(os.ReadFile(filepath.Join(folder, eventsFile))); bytes.Contains(log, []byte("hunter")) {
		t.Errorf("a secret is in the log:\n%s", log)
	}
	if reply.Text != password || reply.Effects.Alerts[0] != password {
		t.Error("Append changed its caller's event")
	}
	for _, feed := range []Feed{l, open(t, folder)} {
		if got := must(feed.Blob(t.Context(), text)); string(got) != "is {{secret:PW}}" {
			t.Errorf("text blob: %s", got)
		}
		if got := must(feed.Blob(t.Context(), jpeg)); !bytes.Equal(got, picture) {
			t.Errorf("picture: %q", got)
		}
	}
}

func TestViewersSeeEveryEventInOrder(t *testing.T) {
	t.Parallel()
	l := NewLog(t.TempDir())
	var viewers, agents sync.WaitGroup
	for range 3 {
		viewers.Go(func() {
			events := drain(t, l)
			if len(events) != 4*502 {
				t.Errorf("saw %d events", len(events))
			}
			for i, e := range events {
				if e.Seq != uint64(i+1) {
					t.Errorf("event %d has seq %d", i+1, e.Seq)
					return
				}
			}
		})
	}
	for _, agent := range []string{"a", "b", "c", "d"} {
		agents.Go(func() {
			l.Append(Event{Kind: KindStart, Agent: agent})
			l.Redactor().Learn(agent, password+agent)
			for range 500 {
				l.Append(Event{Kind: KindPage, Agent: agent, Page: &Page{Tree: l.Put(agent, []byte("tree"))}})
			}
		})
	}
	agents.Wait()
	if err := l.Close(); err != nil {
		t.Error(err)
	}
	viewers.Wait()
}

func TestWaitingViewerCanBeCancelled(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := NewLog("").Events(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
}

func TestMemoryIsBoundedAndLateViewersStillLearnWhoIsThere(t *testing.T) {
	t.Parallel()
	l := NewLog("")
	l.ring.Limit = 4000
	l.cache.Limit = 4000
	l.Append(Event{Kind: KindJoin, Agent: "gone"})
	l.Append(Event{Kind: KindJoin, Agent: "here"})
	l.Append(Event{Kind: KindEnd, Agent: "gone"})
	l.Append(Event{Kind: KindState, State: &State{Ask: "all"}})
	var ids []BlobID
	for i := range 200 {
		l.Append(Event{Kind: KindConsole, Console: &Console{Text: "noise"}})
		ids = append(ids, l.Put("here", fmt.Appendf(nil, "%100d", i)))
	}
	l.Close()
	events := drain(t, l)
	if len(events) > 40 || kinds(events[:3]) != "join state console" || events[0].Agent != "here" {
		t.Errorf("kept %s", kinds(events))
	}
	if _, err := l.Blob(t.Context(), ids[0]); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("oldest blob: %v", err)
	}
	if _, err := l.Blob(t.Context(), ids[199]); err != nil {
		t.Errorf("newest blob: %v", err)
	}
}

func TestCallsGoOnWhenTheDiskFails(t *testing.T) {
	t.Parallel()
	l := NewLog(t.TempDir())
	l.Append(Event{Kind: KindState, State: &State{Recording: "on"}})
	l.Append(Event{Kind: KindStart, Agent: "a"})
	l.writers["a"].Close()
	l.Append(Event{Kind: KindCall, Agent: "a"})
	l.Flush("a")
	if l.Err() == nil || len(l.Recordings()) != 0 {
		t.Fatalf("err %v, recordings %v", l.Err(), l.Recordings())
	}
	if got := must(l.Blob(t.Context(), l.Put("a", []byte("kept")))); string(got) != "kept" {
		t.Errorf("blob %q", got)
	}
	l.Append(Event{Kind: KindStart, Agent: "b"})
	if l.Err() == nil || len(l.Recordings()) != 1 {
		t.Errorf("with one of two agents recorded: %v, %v", l.Err(), l.Recordings())
	}
	l.Append(Event{Kind: KindEnd, Agent: "a"})
	if err := l.Close(); err != nil {
		t.Errorf("the next run did not record: %v", err)
	}
	events := drain(t, l)
	if got := kinds(events); got != "state start state call notice state start state end state end" {
		t.Fatalf("viewers saw %s", got)
	}
	if during, after := events[7].State.Recording, events[9].State.Recording; !strings.HasPrefix(during, "stopped: ") || after != "on" {
		t.Errorf("viewers were told %q and then %q", during, after)
	}
}

func TestEventsThatDoNotEncodeLeaveTheLogReadable(t *testing.T) {
	t.Parallel()
	l := NewLog("")
	l.Append(Event{Kind: KindCall, Invocation: &Invocation{Args: json.RawMessage(`{"torn`)}})
	l.Append(Event{Kind: KindCortex, Cortex: &Cortex{Predictions: []Prediction{{P: math.NaN()}}}})
	l.Close()
	if got := kinds(drain(t, l)); got != "call notice" {
		t.Error(got)
	}
}

func BenchmarkAppend(b *testing.B) {
	l := NewLog(b.TempDir())
	defer l.Close()
	l.Redactor().Learn("PW", password, "pw")
	l.Append(Event{Kind: KindStart, Agent: "a"})
	e := Event{Kind: KindRequest, Agent: "a", Request: &Request{ID: "r1", Exchange: Exchange{Method: "GET", URL: "http://shop.test/api/items?page=2"},
		RequestHeaders: map[string]string{"Accept": "application/json", "User-Agent": strings.Repeat("Mozilla/5.0 ", 10), "Accept-Language": "en"}}}
	for b.Loop() {
		l.Append(e)
	}
}
