package core_test

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

// stagingSecrets are short or plain on purpose: only their place says what they are.
var stagingSecrets = map[string]core.Secret{"HTTP_PASSWORD": {Value: "mudflap"}, "STAGING_KEY": {Value: "letmein"}, "GATE": {Value: "q7Lw92xTb4"}}

func serveStaging(t *testing.T) *testkit.Site {
	site := testkit.Serve(t)
	site.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		if password != "mudflap" || r.Header.Get("X-Staging-Key") != "letmein" || r.Header.Get("X-Gate") != "q7Lw92xTb4" {
			w.Header().Set("WWW-Authenticate", `Basic realm="staging"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, `<!doctype html><button onclick="fetch('/hit?' + early + new Date(0).getHours(), {method: 'POST'})">Go</button>`)
	})
	site.HandleFunc("/hit", func(http.ResponseWriter, *http.Request) {})
	return site
}

func TestSessionSettingsAreRecordedHiddenAndReplay(t *testing.T) {
	t.Parallel()
	w := newRecorder(t) // its secrets get the first of their names
	site := serveStaging(t)
	r := w.record(t, func(a *testkit.Agent) {
		a.Must("configure_session", testkit.Args{
			"origin": site.URL, "http_auth": "ada:mudflap", "why": "sign in with mudflap",
			"headers":  testkit.Args{"X-Staging-Key": "letmein", "X-Gate": "q7Lw92xTb4", "X-Env": "staging"},
			"timezone": "Asia/Tokyo", "init_script": "window.early = 'at'", "viewport": "900x700",
		})
		a.Navigate(site.URL)
		a.Click("button")
	})
	export := func(format string) (text, notes string) {
		var out strings.Builder
		said, err := recordings.Export(t.Context(), &out, r.Blobs.(*recordings.Recording), recordings.ExportOptions{Format: format})
		testkit.Succeeds(t, err)
		return out.String(), strings.Join(said, "\n")
	}
	testkit.Succeeds(t, filepath.WalkDir(filepath.Join(w.dir, r.ID), func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path) // a folder has none
		for _, secret := range []string{"mudflap", "letmein", "q7Lw92xTb4", base64.StdEncoding.EncodeToString([]byte("ada:mudflap"))} {
			if strings.Contains(string(text), secret) {
				t.Errorf("%s holds %s", path, secret)
			}
		}
		return err
	}))
	for _, format := range []string{"playwright", "recorder"} {
		if _, notes := export(format); !strings.Contains(notes, "Left out: step 1 (configure_session headers, http_auth, init_script, timezone)") {
			t.Errorf("%s says only %q", format, notes)
		}
	}
	text, _ := export("flow")
	testkit.Succeeds(t, checkSchema(t, text))

	other := serveStaging(t)
	r.BaseURL = other.URL
	asFlow := flowOf(t, text, other.URL)
	for _, again := range []core.Replay{r, asFlow} {
		again.Agent.Isolated = true
		again.Agent.Grants.Secrets = stagingSecrets
		w.replays(t, again, "same")
	}
	if got := timesReceived(other, "POST /hit?at9"); got != 2 {
		t.Errorf("the other site got %v from the recording and from\n%s", other.Received(), text)
	}
}
