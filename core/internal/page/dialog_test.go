package page_test

import (
	"net/http"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	asksFirst = `<button id=go onclick="window.answer = confirm('Delete all?')">Go</button>`
	accept    = `{"action":"accept"}`
	dismiss   = `{"action":"dismiss"}`
)

// stillAsks checks that the page's dialog opens and waits for its answer.
func stillAsks(agent *testkit.Agent) {
	agent.Click("#go").Lacks("Accepted")
	agent.Must("handle_dialog", dismiss).Has(`Dismissed confirm "Delete all?"`)
	agent.Expect("window.answer", false)
}

func TestAnAnswerInAdvanceIsForOneDocument(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, asksFirst)
	agent.Must("handle_dialog", accept)
	agent.Eval("history.pushState(null, '', '#same')")
	agent.Click("#go").Has("Accepted")
	agent.Expect("window.answer", true)

	agent.Must("handle_dialog", accept)
	agent.Must("navigate", `{"action":"reload"}`)
	stillAsks(agent)
}

func TestAnAnswerWaitsForWhatThePageThenDoes(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	agent := testkit.NewAgent(t)
	agent.Navigate(site.Page("/", `<button id=later onclick="confirm('Sure?') && setTimeout(() => this.textContent = 'Gone', 100)">Later</button>
		<button id=send onclick="confirm('Sure?') && fetch('/never', {method: 'POST'})">Send</button>`))
	agent.Click("#later")
	agent.Fails("dialog_open", "view_page", nil)
	agent.Must("handle_dialog", accept).Has(`button "Gone"`).Lacks("by itself", "Before this call")
	agent.Click("#send")
	agent.Must("handle_dialog", accept).Has("pending: POST /never")
}

// guardsEdits asks before it is left with edits, and takes a key's release for one.
const guardsEdits = `<form action=/saved onkeyup="edited = true" onsubmit="edited = false"><input aria-label=Name></form>
	<script>edited = false; onbeforeunload = e => { if (edited) e.preventDefault() }</script>`

func TestEnterSendsItsFormBeforeItIsReleased(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Page("/saved", "<h1>Saved</h1>")
	form := site.Page("/form", guardsEdits)
	framed := site.Page("/framed", `<iframe src=/form></iframe>`)
	scriptless := site.Page("/scriptless", `<iframe sandbox=allow-forms src=/form></iframe>`)
	agent := testkit.NewAgent(t)
	for _, url := range []string{form, framed, scriptless} {
		agent.Navigate(url)
		agent.Must("type", testkit.Args{"target": `textbox "Name"`, "text": "Ada", "submit": true}).Lacks("dialog")
		agent.Must("wait_for", `{"text":"Saved"}`)
	}
}

func TestEnterInATakeoverSendsItsFormBeforeItIsReleased(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Page("/saved", "<h1>Saved</h1>")
	form := site.Page("/form", guardsEdits)
	framed := site.Page("/framed", `<iframe src=/form></iframe>`)
	agent := testkit.NewAgent(t)
	for _, url := range []string{form, framed} {
		agent.Navigate(url)
		agent.Click(`textbox "Name"`)
		for _, command := range []recordings.Command{
			{Op: recordings.OpTakeOver},
			{Op: recordings.OpInput, Input: &recordings.Input{Kind: recordings.InputKey, Text: "Enter"}},
			{Op: recordings.OpHandBack},
		} {
			_, err := testkit.Shared(t).Control().Do(t.Context(), command)
			testkit.Succeeds(t, err)
		}
		agent.Must("wait_for", `{"text":"Saved"}`)
	}
}

func TestAnAnswerInAdvanceLeavesWithItsAgent(t *testing.T) {
	t.Parallel()
	bench := testkit.Open(t, core.Options{})
	// An agent inherits the tabs that one of its name left open.
	connect := func() *testkit.Agent {
		agent := testkit.Connect(t, bench, core.AgentOptions{})
		twin, err := bench.Agent(core.AgentOptions{Name: "twin"})
		testkit.Succeeds(t, err)
		testkit.Succeeds(t, agent.Close())
		agent.Agent = twin
		return agent
	}
	first := connect()
	first.Navigate(testkit.Serve(t).Page("/", asksFirst))
	first.Must("handle_dialog", accept)
	testkit.Succeeds(t, first.Close())
	stillAsks(connect())
}

func TestAnAnswerInAdvanceNeverAnswersTheHuman(t *testing.T) {
	t.Parallel()
	control := testkit.Shared(t).Control()
	agent := testkit.Visit(t, asksFirst)
	do := func(command recordings.Command) {
		t.Helper()
		_, err := control.Do(t.Context(), command)
		testkit.Succeeds(t, err)
	}
	ownClick := recordings.Command{Op: recordings.OpCall, Agent: agent.Name(), Tool: "click", Args: []byte(`{"target":"#go"}`)}
	agent.Must("handle_dialog", accept)
	do(ownClick)
	agent.Must("handle_dialog", dismiss).Has(`Dismissed confirm "Delete all?"`)

	agent.Must("handle_dialog", accept)
	do(recordings.Command{Op: recordings.OpTakeOver})
	do(ownClick)
	do(recordings.Command{Op: recordings.OpHandBack})
	agent.Must("handle_dialog", dismiss).Has(`Dismissed confirm "Delete all?"`)
	agent.Expect("window.answer", false)
}
