package tools_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestOneReplyHoldsAllThatAClickCaused(t *testing.T) {
	t.Parallel()
	site, agent := testkit.Serve(t), testkit.NewAgent(t)
	site.HandleFunc("POST /api/items", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":"title is required"}`, http.StatusInternalServerError)
	})
	agent.Navigate(site.Page("/", `<a id=draft href=#>Draft</a><button id=save>Save</button><script>
		save.onclick = () => setTimeout(async () => {
			await fetch('/api/items', {method: 'POST'});
			save.disabled = true; draft.remove(); history.pushState(0, '', '/failed');
			document.body.insertAdjacentHTML('beforeend', '<p role=alert>Could not save');
			missing.x }, 50)</script>`))
	agent.Must("click", `{"target":"#save","until":"Could not save"}`).Has(`button "Save" disabled`, `NEW alert "Could not save"`,
		`link "Draft"`, `POST /api/items 500 {"error":"title is required"}`, "console error: Uncaught", "missing", "/failed")
}

func TestChangesThatNoMutationShows(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<style>#more{display:none} #on:checked ~ #more{display:block}</style>
		<input type=checkbox id=on aria-label=More><p id=more>Fine print</p>
		<label for=town id=name>Town</label><input id=town>
		<button id=fill onclick="town.value = 'Spa'">Fill</button><button id=rename onclick="document.getElementById('name').textContent = 'City'">Rename</button>`)
	agent.Click("#on").Has(`NEW text "Fine print"`)
	agent.Click("#on").Has(`REMOVED text "Fine print"`, "no longer checked")
	agent.Click("#fill").Has(`textbox "Town" value="Spa"`)
	agent.Click("#rename").Has(`textbox "City"`)
	agent.Click("#fill").Has("No change")
}

func TestWhatArrivesLaterIsInTheNextReply(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	site, agent := testkit.Serve(t), testkit.NewAgent(t)
	site.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { <-release })
	agent.Navigate(site.Page("/", `<button id=go onclick="fetch('/slow').then(() => out.textContent = 'Arrived')">Go</button><p id=out>`))
	agent.Click("#go").Has("pending", "/slow").Lacks("Arrived")
	close(release)
	agent.Must("wait_for", `{"text":"Arrived"}`).Has(`NEW text "Arrived"`)
}

func TestTheBrowsersOwnValidationIsReported(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<form><input required aria-label=Email><button>Send</button></form>`)
	agent.Click(`button "Send"`).Has(`Not submitted: textbox "Email"`)
}

func table(rows int) string {
	var html strings.Builder
	html.WriteString("<h1>Stock</h1><table>")
	for i := range rows {
		fmt.Fprintf(&html, `<tr><td>Part %d<td>%d.00<td><button onclick="this.closest('tr').remove()">Delete</button>`, i, i%90)
	}
	return html.String() + "</table>"
}

func withinLimit(t *testing.T, reply testkit.Reply) {
	t.Helper()
	if chars, lines := utf8.RuneCountInString(reply.Text), strings.Count(reply.Text, "\n")+1; chars > 10_000 || lines > 250 || !utf8.ValidString(reply.Text) {
		t.Errorf("the reply has %d characters in %d lines, valid: %v", chars, lines, utf8.ValidString(reply.Text))
	}
}

var cursorPattern = regexp.MustCompile(`cursor=(c\d+)`)

// allPages follows a reply's cursors to the end.
func allPages(t *testing.T, agent *testkit.Agent, reply testkit.Reply) string {
	t.Helper()
	text := reply.Text
	for withinLimit(t, reply); cursorPattern.MatchString(reply.Text); withinLimit(t, reply) {
		reply = agent.Must("view_page", testkit.Args{"cursor": reply.Match(cursorPattern.String())[1]})
		text += "\n" + reply.Text
	}
	return text
}

func TestLongValuesAreCutAndReachable(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<p>`+strings.Repeat("wörd ", 6000)+`THE END`)
	if text := allPages(t, agent, agent.Must("view_page", `{"filter":"text"}`)); strings.Count(text, "wörd") != 6000 || !strings.Contains(text, "THE END") {
		t.Errorf("paging showed %d of 6000 words", strings.Count(text, "wörd"))
	}
	if text := allPages(t, agent, agent.Must("evaluate", `{"expression":"'§'.repeat(25000)"}`)); strings.Count(text, "§") != 25000 {
		t.Errorf("paging showed %d of 25000 characters", strings.Count(text, "§"))
	}
	huge := agent.Must("evaluate", `{"expression":"'x'.repeat(2e6)"}`)
	withinLimit(t, huge)
	path := huge.Match(`all of it is in (.*)`)[1]
	defer os.Remove(path)
	if saved, err := os.ReadFile(path); err != nil || len(saved) != 2e6+2 {
		t.Errorf("the saved reply has %d bytes: %v", len(saved), err)
	}
}

func TestADeepPageIsRead(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<body><script>let at = document.body;
		for (let i = 0; i < 1200; i++) at = at.appendChild(document.createElement('span'));
		at.innerHTML = '<button>Bottom</button>'</script>`)
	agent.View().Has(`button "Bottom"`)
}
