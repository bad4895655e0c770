package core_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

func exampleSite() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Draft</title><button onclick="document.title = 'Deleted'">Delete</button>`)
	}))
}

func Example() {
	site := exampleSite()
	defer site.Close()
	ctx := context.Background()

	bench, err := core.Open(ctx, core.Options{Browser: cdp.Options{Headless: true}})
	if err != nil {
		log.Fatal(err)
	}
	defer bench.Close()
	agent, err := bench.Agent(core.AgentOptions{Name: "example"})
	if err != nil {
		log.Fatal(err)
	}

	if _, err := agent.Call(ctx, "navigate", map[string]any{"url": site.URL}); err != nil {
		log.Fatal(err)
	}
	title, err := agent.Call(ctx, "evaluate", map[string]any{"expression": "document.title"})
	fmt.Println(string(title.Data), err)

	_, err = agent.Call(ctx, "click", map[string]any{"target": `button "Save"`})
	if failure, ok := errors.AsType[*core.Error](err); ok {
		fmt.Println(failure.Code)
	}
	// Output:
	// "Draft" <nil>
	// not_found
}

// A program can stand where the human does: follow the events, and decide on
// each call that waits at the gate.
func ExampleControl() {
	site := exampleSite()
	defer site.Close()
	ctx := context.Background()

	bench, err := core.Open(ctx, core.Options{Browser: cdp.Options{Headless: true}, Ask: "risky"})
	if err != nil {
		log.Fatal(err)
	}
	defer bench.Close()
	agent, err := bench.Agent(core.AgentOptions{Name: "example"})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := agent.Call(ctx, "navigate", map[string]any{"url": site.URL}); err != nil {
		log.Fatal(err)
	}
	wait := agent.Start(ctx, "click", map[string]any{"target": `button "Delete"`}, nil)

	go func() {
		control := bench.Control()
		for after := uint64(0); ; {
			events, err := control.Events(ctx, after)
			if err != nil {
				return // the workbench is closed
			}
			for _, e := range events {
				if after = e.Seq; e.Kind == recordings.KindHeld {
					fmt.Println("held:", e.Hold.What)
					if _, err := control.Do(ctx, recordings.Command{Op: recordings.OpDeny, Hold: e.Hold.ID, Text: "keep the draft"}); err != nil {
						log.Print(err)
					}
				}
			}
		}
	}()

	_, err = wait()
	if failure, ok := errors.AsType[*core.Error](err); ok {
		fmt.Println(failure.Code)
	}
	// Output:
	// held: click button "Delete"
	// denied
}

func ExampleConnect() {
	_, err := core.Connect(context.Background(), core.ConnectOptions{Workbench: "never-started"})
	if errors.Is(err, core.ErrNotRunning) {
		fmt.Println("start it with: pitwall --name never-started")
	}
	// Output: start it with: pitwall --name never-started
}
