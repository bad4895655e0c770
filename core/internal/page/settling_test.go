package page_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestAnActionWaitsForContentThatFadesOut(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<button id=go onclick="panel.style.opacity = 0">Close</button>
		<div id=panel style="transition:opacity .2s" ontransitionend="panel.remove()"><button>Inside</button></div>`)
	agent.Click("#go").Has(`REMOVED`, `button "Inside"`).Lacks("pending")
}

// Settling reads the page as it ends. What it saw must be neither lost nor the last word.
func TestADiffCoversAllThatTheActionWaitedFor(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Page("/frame", `<script>parent.document.body.append('Loaded')</script>`)
	agent := testkit.NewAgent(t)
	agent.Navigate(site.Page("/", `<button id=go>Go</button><p role=status id=toast></p><script>go.onclick = () => {
		toast.textContent = 'Working';
		setTimeout(() => {
			toast.textContent = '';
			document.body.append(Object.assign(document.createElement('iframe'), {src: '/frame'}));
		}, 150) }</script>`))
	agent.Click("#go").Has("Loaded", `"Working" (came and went)`)
}

func TestAToastBeforeADialogIsReportedAfterIt(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<button id=go>Go</button><p role=status id=toast></p><script>go.onclick = () => {
		toast.textContent = 'Saved';
		requestAnimationFrame(() => setTimeout(() => { toast.textContent = ''; alert('Done') }, 150)) }</script>`)
	agent.Click("#go").Has("Done")
	agent.Must("handle_dialog", `{"action":"accept"}`).Has(`"Saved" (came and went)`)
	agent.Must("evaluate", `{"expression":"1"}`).Lacks("Saved")
}
