package core_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/klauspost/compress/zstd"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

// credentials has a value for each $name in the pages and calls below.
var credentials = map[string]string{
	"url":      "5d1e7c0b93a84f26b7e1c4d09a3f8e62",
	"csrf":     "Zk3pQ9vX2mL7rT5wY8bN4cH6jD1sA0eG",
	"meta":     "mT7xK2qW9zR4vB6nL1pJ",
	"oauth":    "Xq4Lr8Vz1Nc6Hd3Kw9Ty",
	"basic":    "b4Sic9pW2xZ7",
	"cookie":   "q8w3x7k2z9v4j6n1m5b0c3d7f2g8h4l9",
	"jwt":      "sW3kZ8xQ1vN6mR4tY7uB2cD9",
	"bearer":   "Bq7Zx2Wv9Km4Nr6Tj1Lp",
	"socket":   "Ws5Xk9Qz3Vn7Rm2Jt8Lb",
	"frame":    "Fr2Zq8Xw4Vk6Nm9Jt3Hb",
	"sse":      "Ss9Kx3Qw7Zv1Nm5Rt8Jd",
	"xml":      "Xm6Qz2Wk8Vn4Rt9Jb3Lp",
	"graphql":  "Gq3Zx7Wk1Vn9Rm5Jt2Hb",
	"early":    "Ea8Qx4Zw2Vk7Nm3Rt6Jb",
	"stored":   "St1Zq5Xw9Vk3Nm7Rj4Hb",
	"unnamed":  "Un7Xq3Zw8Vk2Nm6Rj9Hb",
	"password": "correct horse & 7",
	"apikey":   "plain-words-for-a-key",
	"access":   "other-words-for-access",
	"client":   "third-words-for-client",
	"private":  "fourth-words-for-private",
	"beside":   "fifth-words-beside-a-cell",
	"editor":   "sixth-words-in-an-editor",
	"prompt":   "seventh-words-in-a-prompt",
	"filled":   "eighth-words-filled-in",
	"pieces":   "open sesame7",
}

// ordinary values stand under names like those of credentials.
var ordinary = []string{"token=ETH", "session=keynote", "pageToken=abc", `"passwordMinLength":12`, "code=SUMMER2024SALE", "deploy-from-laptop"}

func planted(text string) string {
	for name, value := range credentials {
		text = strings.ReplaceAll(text, "$"+name, value)
	}
	return text
}

const credentialsPage = `<meta name="csrf-token" content="$meta"><title>Keys</title>
<script type="application/json" id=config>{"copy": "$url", "passwordMinLength":12}</script>
<p>Reference $early</p>
<form onsubmit="send(this); return false"><input type=hidden name=_csrf value="$csrf">
<label>Password <input type=password name=f1></label>
<label>API key <input name=f2></label>
<span id=l3>Access token</span><input aria-labelledby=l3 name=f3>
<input placeholder="Client secret" name=f4>
<label>Private key <textarea name=f5></textarea></label>
<label>API key name <input name=f6></label>
<table><tr><td>Access token<td><input name=f7></table>
<div id=f8 contenteditable role=textbox aria-label="Private key" style="height:30px"></div>
<input type=password id=f9 oninput="console.log('strength of', value.length > 8 ? value : '')">
<button>Save</button></form><output></output>
<p id=signing><label>Signing key <textarea></textarea></label></p>
<button onclick="fetch('/save', { method: 'POST', body: prompt('Enter your API key') })">Ask</button>
<script>
const apart = (text) => [...text].reverse().join("");
console.log("reference", "$early");
async function send(form) {
  const later = JSON.parse(apart(await (await fetch("/later")).text()));
  console.log("signed in with eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiJhZGEifQ." + later.jwt);
  console.error("refused: Bearer " + later.bearer);
  localStorage.setItem("refresh", JSON.stringify({ refreshToken: later.stored }));
  signing.querySelector("textarea").textContent = later.filled;
  window.csrfValue = later.unnamed;
  await fetch("/save", { method: "POST", body: new URLSearchParams(new FormData(form)) });
  await fetch("/save", { method: "POST", body: JSON.stringify({ query: 'mutation { link(apiKey: "' + later.graphql + '") { ok } }' }) });
  await fetch("/soap.xml");
  await fetch("/save?token=ETH&session=keynote&pageToken=abc&code=SUMMER2024SALE");
  await fetch("/save", { headers: { "X-Auth-Token": "$early" } });
  await (await fetch("/events")).text();
  const socket = new WebSocket("/socket", ["chat", later.socket]);
  await new Promise((done) => (socket.onmessage = done));
  document.querySelector("output").textContent = "Saved";
}
</script>`

func serveCredentials(t *testing.T) *testkit.Site {
	site := testkit.Serve(t)
	site.Page("/keys", planted(credentialsPage))
	site.Page("/callback", `<h1>Welcome</h1>`)
	site.Page("/soap.xml", planted(`<auth:Response xmlns:auth="urn:a"><auth:SessionToken>$xml</auth:SessionToken></auth:Response>`))
	site.HandleFunc("/save", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", planted("visit=$cookie; HttpOnly"))
		_, _ = io.WriteString(w, planted("saved for $cookie"))
	})
	site.HandleFunc("/later", func(w http.ResponseWriter, _ *http.Request) {
		// Backwards, so that each of these is first seen where the page puts it.
		text := []byte(planted(`{"jwt":"$jwt","bearer":"$bearer","stored":"$stored","unnamed":"$unnamed","graphql":"$graphql","socket":"$socket","filled":"$filled"}`))
		slices.Reverse(text)
		_, _ = w.Write(text)
	})
	site.HandleFunc("/events", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, planted("event: hello\ndata: {\"access_token\":\"$sse\"}\n\n"))
	})
	site.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"chat"}})
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		_ = conn.Write(r.Context(), websocket.MessageText, []byte(planted(`42["auth",{"token":"$frame"}]`)))
		_, _, _ = conn.Read(r.Context())
	})
	return site
}

// unpacked is all the files of a recording's folder or zip, with blobs decompressed.
func unpacked(t *testing.T, files fs.FS) string {
	t.Helper()
	decoder, err := zstd.NewReader(nil)
	testkit.Succeeds(t, err)
	defer decoder.Close()
	var all strings.Builder
	testkit.Succeeds(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err == nil && strings.HasSuffix(name, ".zst") {
			data, err = decoder.DecodeAll(data, nil)
		}
		all.Write(data)
		return err
	}))
	return all.String()
}

// everyByte returns the recording in a folder and each export of it, by format.
func everyByte(t *testing.T, folder string) map[string]string {
	t.Helper()
	r, err := recordings.Open(folder)
	testkit.Succeeds(t, err)
	defer r.Close()
	all := map[string]string{"recording": unpacked(t, os.DirFS(folder))}
	for _, format := range recordings.Formats() {
		var out bytes.Buffer
		_, err := recordings.Export(t.Context(), &out, r, recordings.ExportOptions{Format: format})
		testkit.Succeeds(t, err)
		all[format] = out.String()
		if archive, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len())); err == nil {
			all[format] = unpacked(t, archive)
		}
	}
	return all
}

// showing returns the text around a credential in content, or "".
func showing(content, credential string) string {
	start := credential[:12] // so that one that was cut short is seen too
	for _, form := range []string{start, strings.ReplaceAll(start, " ", "+"), base64.StdEncoding.EncodeToString([]byte(start))} {
		if at := strings.Index(content, form); at >= 0 {
			return content[max(0, at-150):min(len(content), at+60)]
		}
	}
	return ""
}

func TestNoCredentialIsRecordedOrExported(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	notes := t.TempDir()
	site := serveCredentials(t)
	w := testkit.Open(t, core.Options{RecordingsDir: dir, NotesDir: notes, OutputDir: t.TempDir()})
	agent := testkit.Connect(t, w, core.AgentOptions{CloseTabs: true}).Pictured()

	agent.Navigate(strings.Replace(site.URL, "://", planted("://ada:$basic@"), 1) + planted("/callback?state=1&code=$oauth"))
	agent.Must("evaluate", testkit.Args{"expression": "document.URL"})
	agent.Navigate(site.URL + planted("/keys?token=$url")).Has("token={{secret:TOKEN}}")
	agent.Must("view_page", `{"filter":"all"}`)
	agent.Must("fill_form", planted(`{"fields":[{"target":"[name=f1]","value":"$password"},{"target":"[name=f2]","value":"$apikey"},
		{"target":"[name=f3]","value":"$access"},{"target":"[name=f4]","value":"$client"},{"target":"[name=f5]","value":"$private"},
		{"target":"[name=f7]","value":"$beside"},{"target":"#f8","value":"$editor"},
		{"target":"[name=f6]","value":"deploy-from-laptop"}]}`))
	agent.Must("type", `{"target":"#f9","text":"open se"}`)
	agent.Must("type", `{"target":"#f9","text":"same","clear":false}`)
	agent.Must("press_key", `{"key":"7"}`)
	agent.Click("text=Ask")
	agent.Must("handle_dialog", planted(`{"action":"accept","text":"$prompt","why":"give $prompt"}`))
	agent.Must("click", `{"target":"text=Save","until":"Saved"}`)
	agent.Must("console_logs", nil).Has("{{secret:JWT}}", "Bearer {{secret:BEARER}}")
	socket := agent.Must("network_monitor", nil).Match(`(r\d+) \w+ \S*/socket`)[1]
	agent.Must("network_monitor", testkit.Args{"id": socket}).Has(`received 42["auth"`)
	agent.Must("dom_snapshot", nil)
	for _, target := range []string{"#signing", "form"} {
		_, err := w.Control().Do(t.Context(), recordings.Command{Op: recordings.OpPick, Agent: agent.Name(), Target: target, Text: planted("try $password")})
		testkit.Succeeds(t, err)
		agent.Must("notes", nil).Has("try {{secret:PASSWORD_2}}")
	}

	// What is read on purpose reaches the reader, unless it was typed.
	agent.Expect(`document.forms[0]._csrf.value`, credentials["csrf"])
	agent.Expect(`window.csrfValue`, credentials["unnamed"])
	agent.Expect(`document.forms[0].f2.value`, "{{secret:API_KEY}}")
	agent.Must("navigate", `{"url":"javascript:document.querySelector('meta').content"}`).Has(credentials["meta"])
	agent.Must("storage", `{"key":"refresh"}`).Has(credentials["stored"])
	agent.Must("run_plan", `{"steps":[{"tool":"evaluate","args":{"expression":"document.forms[0]._csrf.value"}}]}`).Has(credentials["csrf"])
	saved, err := os.ReadFile(agent.Must("storage", `{"action":"save"}`).Match(`\S+\.json`)[0])
	testkit.Succeeds(t, err)
	if showing(string(saved), credentials["cookie"]) == "" || showing(string(saved), credentials["stored"]) == "" {
		t.Errorf("storage save kept %s", saved)
	}
	agent.Close()

	folders, _ := filepath.Glob(filepath.Join(dir, "*"))
	all := everyByte(t, folders[0])
	all["notes"] = unpacked(t, os.DirFS(notes))
	for where, content := range all {
		for name, credential := range credentials {
			if around := showing(content, credential); around != "" {
				t.Errorf("the %s has the credential %q: %s", where, name, around)
			}
		}
	}
	// The stand-ins show that the bodies which held those were recorded at all.
	for _, want := range append(ordinary, "SessionToken>{{secret:", `"access_token":"{{secret:`, `apiKey: \"{{secret:`, "saved for {{secret:VISIT}}") {
		if !strings.Contains(all["recording"], want) || !strings.Contains(all["zip"], want) {
			t.Errorf("%s is missing", want)
		}
	}
}

func TestARunWithATokenInItsArgumentsReplays(t *testing.T) {
	t.Parallel()
	w := recorder{dir: t.TempDir()}
	w.Workbench = testkit.Open(t, core.Options{RecordingsDir: w.dir})
	site := testkit.Serve(t)
	site.HandleFunc("/hit", func(http.ResponseWriter, *http.Request) {})
	site.Page("/", planted(`<input type=hidden name=_csrf value="$csrf">
		<button onclick="fetch('/hit' + location.search + '&kept=' + localStorage.auth)">Work</button>
		<button onclick="fetch('/hit?said=' + prompt('Password:'))">Ask</button>`))
	run := w.record(t, func(agent *testkit.Agent) {
		agent.Navigate(site.URL + "/?token=ETH&session=keynote")
		agent.Click("text=Work")
		agent.Navigate(site.URL + planted("/?token=$url"))
		agent.Must("storage", planted(`{"action":"set","kind":"local","key":"auth","value":"$stored"}`))
		agent.Click("text=Work")
		agent.Click("text=Ask")
		agent.Must("handle_dialog", `{"action":"accept","text":"sesame"}`)
		agent.Fails("invalid_args", "evaluate", `{"expression":"'{{secret:CSRF}}'"}`)
	})
	if _, err := run.Preview(); err == nil || !strings.HasSuffix(err.Error(), "set PITWALL_SECRET_AUTH, PITWALL_SECRET_PASSWORD, PITWALL_SECRET_TOKEN") {
		t.Fatalf("without secrets: %v", err)
	}

	const fresh = "n3w+T0k/en9Zq"
	run.Agent.Grants.Secrets = map[string]core.Secret{"TOKEN": {Value: fresh}, "AUTH": {Value: credentials["early"]}, "PASSWORD": {Value: "barley"}}
	result := w.replays(t, run, "same")
	if timesReceived(site, planted("GET /hit?token=n3w%2BT0k%2Fen9Zq&kept=$early")) != 1 || timesReceived(site, "GET /hit?said=barley") != 1 {
		t.Errorf("the site received %q", site.Received())
	}
	if around := showing(unpacked(t, os.DirFS(filepath.Join(w.dir, result.Recording))), "n3w%2BT0k%2Fen9Zq"); around != "" {
		t.Errorf("the replay recorded %s", around)
	}
}

func TestASecretInAURLKeepsToItsOrigins(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Page("/", "<h1>In</h1>")
	grants := core.Grants{Secrets: map[string]core.Secret{"TOKEN": {Value: credentials["url"], Origins: []string{site.URL}}}}
	agent := testkit.Connect(t, testkit.Shared(t), core.AgentOptions{Grants: grants})
	for _, url := range []string{site.Other + "/?t={{secret:TOKEN}}", "http://{{secret:TOKEN}}.localhost/", "javascript:'{{secret:TOKEN}}'"} {
		agent.Fails("forbidden", "navigate", testkit.Args{"url": url})
	}
	agent.Navigate(site.URL + "/?t={{secret:TOKEN}}").Has("?t={{secret:TOKEN}}")
	if got := fmt.Sprint(site.Received()); got != planted("[GET /?t=$url]") {
		t.Errorf("the site received %s", got)
	}
}
