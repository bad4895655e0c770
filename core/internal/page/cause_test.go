package page_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

// loggedCall is a call's id and the changes that the log has for it.
type loggedCall struct {
	t       *testing.T
	id      int64
	changes []recordings.Change
}

// callAndLog makes a call and finds its reply in the shared workbench's log.
func callAndLog(t *testing.T, agent *testkit.Agent, tool string, arguments testkit.Args) loggedCall {
	t.Helper()
	why := fmt.Sprint(t.Name(), " ", tool, " ", arguments)
	arguments["why"] = why
	agent.Must(tool, arguments)
	call := loggedCall{t: t}
	for seq := uint64(0); ; {
		events, err := testkit.Shared(t).Control().Events(t.Context(), seq)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range events {
			seq = e.Seq
			if e.Kind == recordings.KindCall && e.Invocation.Why == why {
				call.id = e.Call
			}
			if e.Kind == recordings.KindReply && e.Call == call.id {
				call.changes = e.Reply.Effects.Changes
				return call
			}
		}
	}
}

func (c loggedCall) asCause() recordings.Cause { return recordings.Cause{Call: c.id} }

// blames checks the cause of the change whose line starts so.
func (c loggedCall) blames(line string, want recordings.Cause) {
	c.t.Helper()
	for _, change := range c.changes {
		if !strings.HasPrefix(change.Op+" "+change.Line, line) {
			continue
		}
		if change.Cause != want {
			c.t.Errorf("%s has the cause %+v, want %+v", change.Line, change.Cause, want)
		}
		return
	}
	c.t.Errorf("no change starts with %s in %+v", line, c.changes)
}

// holdPage serves /held, which answers when the returned function is called.
// That function then waits for the page to ask for /done.
func holdPage(t *testing.T, site *testkit.Site) (release func()) {
	released := make(chan struct{})
	done := make(chan struct{})
	site.HandleFunc("/held", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
		case <-r.Context().Done():
		}
	})
	site.HandleFunc("/done", func(http.ResponseWriter, *http.Request) { close(done) })
	return func() {
		close(released)
		select {
		case <-done:
		case <-t.Context().Done():
		}
	}
}

func TestEachChangeHasItsOwnCause(t *testing.T) {
	t.Parallel()
	clocks := map[string]string{
		"interval":        `setInterval(tick, 5)`,
		"chain of timers": `(function again() { tick(); setTimeout(again, 5) })()`,
		"frames":          `(function again() { tick(); requestAnimationFrame(again) })()`,
	}
	for name, clock := range clocks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := testkit.Serve(t)
			agent := testkit.NewAgent(t)
			release := holdPage(t, site)
			agent.Navigate(site.Page("/", `Tick <span id=clock>0</span>
				<button id=order>Order</button><button id=save>Save</button>
				<p id=late>Waiting</p><p id=saved>Unsaved</p><p id=draft>Draft</p><p id=old>Old news</p>
				<script>
				let ticks = 0, onTick = () => {};
				const tick = () => { clock.textContent = ++ticks; onTick() };
				`+clock+`;
				order.onclick = () => setTimeout(async () => {
					await fetch("/held");
					late.textContent = "Shipped";
					old.remove();
					const from = ticks;
					onTick = () => ticks === from + 2 && fetch("/done");
				}, 350);
				save.onclick = async () => {
					await (await fetch("/")).text();
					saved.textContent = "Saved";
					draft.remove();
					document.body.append(Object.assign(document.createElement("h2"), {textContent: "Thanks"}));
				};
				</script>`))
			agent.Must("wait_for", testkit.Args{"js": "ticks > 20"})
			order := callAndLog(t, agent, "click", testkit.Args{"target": "#order"})
			release()
			save := callAndLog(t, agent, "click", testkit.Args{"target": "#save"})

			save.blames(`CHANGED text "Tick`, recordings.Cause{Background: true})
			save.blames(`CHANGED text "Shipped"`, order.asCause())
			save.blames(`REMOVED text "Old news"`, order.asCause())
			save.blames(`CHANGED text "Saved"`, save.asCause())
			save.blames(`REMOVED text "Draft"`, save.asCause())
			save.blames(`NEW heading "Thanks"`, save.asCause())
		})
	}
}

func TestChangesWithoutATimerOrAClickHaveTheirCauses(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	agent := testkit.NewAgent(t)
	release := holdPage(t, site)
	url := site.Page("/", `<style>#menu p { display: none } #menu.open p { display: block }</style>
		<p id=loaded>Loading</p><p id=pushed>Quiet</p><p id=scripted>Before</p>
		<div id=menu><p>Inside</p></div><button onclick="menu.className = 'open'">Open</button>
		<label><input type=checkbox>Agree</label>
		<script>
		// The hook does not follow a worker's messages.
		const worker = new Worker(URL.createObjectURL(new Blob(["onmessage = () => postMessage(0)"])));
		worker.onmessage = () => { pushed.textContent = "Pushed"; fetch("/done") };
		fetch("/held").then(() => { loaded.textContent = "Loaded"; worker.postMessage(0) });
		</script>`)
	navigate := callAndLog(t, agent, "navigate", testkit.Args{"url": url})
	release()

	open := callAndLog(t, agent, "click", testkit.Args{"target": `button "Open"`})
	open.blames(`CHANGED text "Loaded"`, navigate.asCause())
	open.blames(`CHANGED text "Pushed"`, recordings.Cause{})
	open.blames(`NEW text "Inside"`, open.asCause())

	check := callAndLog(t, agent, "click", testkit.Args{"target": `checkbox "Agree"`})
	check.blames(`CHANGED [`, check.asCause())

	script := callAndLog(t, agent, "evaluate", testkit.Args{"expression": `scripted.textContent = "After"`})
	script.blames(`CHANGED text "After"`, script.asCause())
}
