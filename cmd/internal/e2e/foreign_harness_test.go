//go:build full

package e2e

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
	"github.com/pitwall-dev/pitwall/recordings"
)

// watcher is a human without a screen: it follows the workbench's log and gives commands.
type watcher struct {
	*link.Client
	home *Home

	mu     sync.Mutex
	events []recordings.Event
}

func (h *Home) joins(t *testing.T, hello link.Hello) *link.Client {
	t.Helper()
	info, err := discovery.Place{State: h.Dir, Name: "default"}.Read()
	if err != nil {
		t.Fatal(err)
	}
	hello.Role = link.RoleViewer
	hello.Version = info.Version
	client, err := link.Dial(t.Context(), info.Socket, hello)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func (h *Home) watcher(t *testing.T) *watcher {
	var following sync.WaitGroup
	t.Cleanup(following.Wait)
	w := &watcher{Client: h.joins(t, link.Hello{}), home: h}
	following.Go(func() {
		var after uint64
		for {
			events, err := w.Events(context.Background(), after)
			if err != nil {
				return
			}
			w.mu.Lock()
			w.events = append(w.events, events...)
			w.mu.Unlock()
			after = events[len(events)-1].Seq
		}
	})
	return w
}

func (w *watcher) does(t *testing.T, c recordings.Command) {
	t.Helper()
	if _, err := w.Do(t.Context(), c); err != nil {
		t.Fatal(err)
	}
}

func (w *watcher) eventsOf(agent string) []recordings.Event {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.events), func(e recordings.Event) bool { return e.Agent != agent })
}

// card waits until one thing of an agent's waits for the human.
func (w *watcher) card(t *testing.T, agent, what string) recordings.OpenHold {
	t.Helper()
	var holds []recordings.OpenHold
	Eventually(t, "a card for "+agent, func() bool {
		var fold recordings.Fold
		for _, e := range w.eventsOf(agent) {
			fold.Add(e)
		}
		holds = fold.Holds()
		return len(holds) == 1 && strings.Contains(holds[0].What, what)
	})
	return holds[0]
}

// runOf waits until an agent has left, and returns its recording's id and steps.
func (w *watcher) runOf(t *testing.T, agent string) (id string, steps []recordings.Step) {
	t.Helper()
	Eventually(t, agent+" to leave", func() bool {
		return slices.ContainsFunc(w.eventsOf(agent), func(e recordings.Event) bool { return e.Kind == recordings.KindEnd })
	})
	events := w.eventsOf(agent)
	for _, e := range events {
		if e.Kind == recordings.KindStart {
			id = e.Run.ID
		}
	}
	t.Log(w.home.Run("show", id).Stdout)
	return id, recordings.Steps(events)
}

// inferred names the steps that stand for a client's input, with the code of each that failed.
func inferred(steps []recordings.Step) []string {
	var names []string
	for _, s := range steps {
		if s.Inferred && s.Reply != nil {
			names = append(names, strings.TrimSpace(s.String()+" "+s.Reply.Code))
		}
	}
	return names
}

// shopSteps are a sign-in and a save.
var shopSteps = []string{
	"navigate /login",
	`type textbox "Email"`,
	`type textbox "Password"`,
	`click button "Sign in"`,
	`type textbox "Title"`,
	`click button "Save"`,
}

// checkShopRun checks that the 500 is on the Save and nowhere else, and that the password is not kept.
func (w *watcher) checkShopRun(t *testing.T, id string, steps []recordings.Step) {
	t.Helper()
	for _, s := range steps {
		isSave := s.Inferred && s.String() == `click button "Save"`
		has500 := slices.ContainsFunc(s.Requests, func(r *recordings.Request) bool { return r.Status == 500 })
		if isSave != has500 {
			t.Errorf("step %d, %s: has the 500 is %t", s.N, s, has500)
		}
		if isSave && (s.Page.Picture == "" || len(s.Console) == 0 || !slices.Contains(s.Reply.Effects.Alerts, "Could not save")) {
			t.Errorf("the Save lacks its picture, console or diff: %+v\n%s", s, s.Reply.Text)
		}
	}
	logs, _ := filepath.Glob(filepath.Join(w.home.Dir, "recordings", id, "events.jsonl"))
	if len(logs) != 1 {
		t.Fatalf("there is no recording %s", id)
	}
	log, err := os.ReadFile(logs[0])
	stored := string(log) + w.home.Must("export", id, "--format", "har", "-o", "-")
	if err != nil || strings.Contains(stored, shop.Password) || len(absent(stored, []string{shop.Email, "password={{secret:PASSWORD}}"})) > 0 {
		t.Errorf("the recording should have the address, and a name for the password (%v)", err)
	}
}
