package page_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestHardBeforeUnloadNeverHangs(t *testing.T) {
	t.Parallel()
	site, agent := testkit.Serve(t), testkit.NewAgent(t)
	site.Page("/next", `<h1>Next page</h1>`)
	agent.Navigate(site.Page("/", `<a href=/next>Leave</a><script>onbeforeunload = e => e.preventDefault()</script>`))
	agent.Click("text=Leave").Has("beforeunload")
	agent.Must("handle_dialog", `{"action":"dismiss"}`)
	agent.Expect("location.pathname", "/")
	agent.Click("text=Leave").Has("beforeunload")
	agent.Must("handle_dialog", `{"action":"accept"}`).Has("Next page")
}

func TestHardAlertWhileLoading(t *testing.T) {
	t.Parallel()
	site, agent := testkit.Serve(t), testkit.NewAgent(t)
	agent.Navigate(site.Page("/", `<script>alert('Welcome back')</script><h1>Home</h1>`)).Has("Welcome back")
	agent.Fails("dialog_open", "view_page", nil).Has("Welcome back")
	agent.Must("handle_dialog", `{"action":"accept"}`)
	agent.Must("wait_for", `{"text":"Home"}`)
}

func TestHardAnswersThatOvertakeEachOther(t *testing.T) {
	t.Parallel()
	site, agent := testkit.Serve(t), testkit.NewAgent(t)
	const whole = "Silverstone Circuit, Towcester"
	heard := make(chan struct{})
	site.HandleFunc("/check", func(w http.ResponseWriter, r *http.Request) {
		switch r.FormValue("q") {
		case whole:
			close(heard)
		case "Sil": // a slow answer, which would come after the last
			select {
			case <-heard:
				<-time.After(100 * time.Millisecond)
			case <-time.After(500 * time.Millisecond):
			}
		}
		fmt.Fprint(w, r.FormValue("q"))
	})
	agent.Navigate(site.Page("/", `<input onkeyup="fetch('/check?q=' + value).then(r => r.text()).then(q => out.textContent = q)"><p id=out></p>`))
	agent.Must("type", testkit.Args{"target": "input", "text": whole, "settle": "network_idle"})
	agent.Expect("out.textContent", whole)
}

func TestHardRoutesAndHistory(t *testing.T) {
	t.Parallel()
	site, agent := testkit.Serve(t), testkit.NewAgent(t)
	site.Page("/far", `<h1>Far away</h1><button onclick="this.textContent = 'Pressed'">Press</button>`)
	agent.Navigate(site.Page("/", `<h1 id=h>Start</h1><button id=go>Route</button><a href="{{other}}/far">Out</a><script>
		onpopstate = () => h.textContent = location.search ? 'Second view' : 'First view';
		go.onclick = () => { history.pushState(0, '', '?two'); onpopstate() }</script>`))
	agent.Click("#go").Has("?two", "Second view")
	agent.Must("navigate", `{"action":"back"}`).Has("First view")
	agent.Must("navigate", `{"action":"forward"}`).Has("Second view")

	old := agent.Ref("button", "Route")
	agent.Click("text=Out").Has("Far away")
	agent.Fails("stale_ref", "click", testkit.Args{"target": old})
	agent.Must("navigate", `{"action":"back"}`).Has(`button "Route"`)
	agent.Must("navigate", `{"action":"forward"}`).Has("Far away")
	agent.Click("text=Press").Has("Pressed")
	agent.Must("navigate", `{"action":"reload"}`).Has(`button "Press"`)
}

func TestHardPopupThatClosesItself(t *testing.T) {
	t.Parallel()
	site, agent := testkit.Serve(t), testkit.NewAgent(t)
	site.Page("/consent", `<button onclick="opener.postMessage('Signed in', '*'); window.close()">Allow</button>`)
	agent.Navigate(site.Page("/", `<button onclick="window.open('{{other}}/consent', 'c', 'popup')">Connect</button><h1 id=h></h1>
		<script>onmessage = e => h.textContent = e.data</script>`))
	agent.Click("text=Connect").Has("/consent")
	agent.Click(`button "Allow"`).Has("closed")
	agent.Must("wait_for", `{"text":"Signed in"}`)
}

func TestImageMapsAndFramesWrittenByScript(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<iframe id=f></iframe><p style="height:2000px"></p>
		<img width=200 height=100 usemap=#m src="data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7">
		<map name=m><area shape=rect coords=0,0,50,50 href=#west alt=West><area shape=circle coords=150,50,20 href=#east alt=East></map>
		<script>f.contentDocument.write('<div onclick="this.textContent = 7 * 6">Written</div>'); f.contentDocument.close()</script>`)
	agent.Click(`link "East"`).Has("#east")
	agent.Click(`clickable "Written"`).Has(`"42"`)
}
