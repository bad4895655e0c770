package tools_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

// downloaded returns what the one file that a reply reports holds.
func downloaded(t *testing.T, reply testkit.Reply) string {
	t.Helper()
	var files []struct{ Path, SHA256 string }
	if reply.Decode(&files); len(files) != 1 {
		t.Fatalf("want one download in:\n%s", reply.Text)
	}
	content, err := os.ReadFile(files[0].Path)
	if err != nil || files[0].SHA256 != fmt.Sprintf("%x", sha256.Sum256(content)) {
		t.Fatalf("%v, or a wrong hash, in:\n%s", err, reply.Text)
	}
	return string(content)
}

func TestAClickedDownloadIsReportedToItsAgentAlone(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.HandleFunc("/export", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="orders.csv"`)
		_, _ = io.WriteString(w, "a,b\n")
	})
	agent := testkit.NewAgent(t)
	agent.Navigate(site.Page("/", `<a href=/export?token=l1nk7Qz3Xw9Vk2>Export</a> <a href=/export target=_blank>Aside</a>`))
	agent.Must("download", nil).Has("No download began in 250ms")
	for _, link := range []string{"text=Export", "text=Aside"} {
		agent.Click(link).Has(`"orders.csv"`).Lacks("cancelled")
		if got := downloaded(t, agent.Must("download", `{"start_wait":50000}`)); got != "a,b\n" {
			t.Errorf("the file holds %q", got)
		}
	}
	list := agent.Must("download", `{"action":"list"}`).Has("orders.csv sha256=", "orders (1).csv sha256=")
	if data := string(list.Data); !strings.Contains(data, "/export?token={{secret:TOKEN") {
		t.Errorf("data = %s", data)
	}
	agent.Must("download", `{"start_wait":0}`).Has("No download began", "orders (1).csv")
	testkit.NewAgent(t).Must("download", `{"action":"list"}`).Has("No downloads")
}

func TestStartingADownloadLeavesThePageAlone(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.HandleFunc("/private.txt", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "for "+r.Header.Get("Cookie")) })
	site.Page("/data.bin", "bytes")
	agent := testkit.Connect(t, testkit.Shared(t), core.AgentOptions{Isolated: true})
	agent.Navigate(site.Page("/", `<script>document.cookie = "who=ada"; window.kept = 1</script>`))
	blob := agent.Eval(`URL.createObjectURL(new Blob(["from a blob"]))`)
	for url, want := range map[any]string{"/private.txt": "for who=ada", site.Other + "/data.bin": "bytes", blob: "from a blob", "data:text/plain,inline": "inline"} {
		id := agent.Must("download", testkit.Args{"action": "start", "url": url}).Match(`download (d\d+)`)[1]
		if got := downloaded(t, agent.Must("download", testkit.Args{"id": id})); got != want {
			t.Errorf("%s saved %q, want %q", url, got, want)
		}
	}
	agent.Fails("navigation_failed", "download", `{"action":"start","url":"/missing"}`).Has("404")
	agent.Fails("invalid_args", "download", `{"action":"start"}`)
	agent.Expect("kept", 1)
}

func TestCancellingADownload(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.HandleFunc("/endless.bin", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = io.WriteString(w, strings.Repeat("x", 8192))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	agent := testkit.Connect(t, testkit.Shared(t), core.AgentOptions{Isolated: true})
	agent.Navigate(site.Page("/", `<a href=/endless.bin download>Get</a>`))
	agent.Click("text=Get")
	testkit.Eventually(t, "it to run", func() bool { return strings.Contains(agent.Must("download", `{"action":"list"}`).Text, "running") })
	agent.Must("download", `{"timeout":400}`).Has("running")
	agent.Fails("not_found", "download", `{"action":"cancel","id":"d0"}`)
	agent.Must("download", `{"action":"cancel"}`).Has(`"endless.bin" cancelled`)
}
