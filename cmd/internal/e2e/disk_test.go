//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// withRoom makes every file that pitwall writes end at a size, as on a full disk.
// Root is bound by that too. The browser is let off, as if on another disk.
func withRoom(t *testing.T, h *Home, bytes int) {
	t.Helper()
	h.Program = script(t, `ulimit -S -f %d; exec "%s" "$@"`, bytes/512, Binary(t))
	h.Env = append(h.Env, "CHROME_PATH="+script(t, `ulimit -S -f "$(ulimit -H -f)"; exec "%s" "$@"`, installedChrome(t)))
}

func TestAFullDiskStopsOnlyTheRecording(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	withRoom(t, h, 64<<10)
	site, agent, human := h.Start()
	h.Program = ""
	agent.Calls("navigate", Args{"url": site.URL + "/login"})
	human.Sees("● rec")

	// It fills between calls, so no reply is there to bring the news.
	answer := make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-answer }))
	defer slow.Close()
	fill := sync.OnceFunc(func() { close(answer) })
	defer fill()
	agent.Calls("evaluate", Args{"expression": fmt.Sprintf(`void fetch(%q, {mode: "no-cors"}).then(() => {
		for (let i = 0; i < 200; i++) console.log(String(i).repeat(400));
	})`, slow.URL)})
	other := h.Agent()
	other.Calls("virtual_desk", nil)
	fill()
	human.Sees("rec stopped", "Recording stopped")
	agent.SignsIn(site)
	human.Sees(`button "Sign in"`)

	// The next run is recorded, which does not make up for the two that are not.
	h.Agent().Calls("virtual_desk", nil)
	if s := fullStatus(h); !strings.Contains(s.Recording, "stopped: ") || !strings.Contains(s.Recording, "file too large") || len(s.Recordings) != 1 {
		t.Errorf("status says %q of %v", s.Recording, s.Recordings)
	}
	agent.Leaves()
	other.Leaves()
	human.Sees("● rec")

	all := listed(t, h)
	cut := all[len(all)-1]
	if len(all) != 3 || !cut.CutShort || cut.Calls != 2 || !strings.Contains(h.Must("list"), "(cut short)") {
		t.Errorf("recorded %+v", all)
	}
	h.Human("view", cut.ID).Sees("VIEWING", "navigate", "evaluate")
	h.Must("export", cut.ID, "-o", "cut.html")
}

func TestFoldersThatCannotBeWrittenStopNoCall(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	// Permissions mean nothing to root, but a file where a folder should be does.
	for _, name := range []string{"recordings", "cortex", "output"} {
		if err := os.WriteFile(filepath.Join(h.Dir, name), nil, 0o400); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.MkdirAll(filepath.Join(h.Dir, "workbenches", "default", "log"), 0o700); err != nil {
		t.Fatal(err)
	}
	site, agent := OpenShop(t), h.Agent()
	agent.SignsIn(site)
	if reply := agent.Begins("capture_image", Args{"save": "page.png"}).Reply(); !reply.IsError {
		t.Errorf("a picture was saved nowhere: %s", reply.Text)
	} else {
		reply.Has("not a directory").Lacks("bug")
	}
	h.Human().Sees("rec stopped", "not a directory", `button "Sign in"`)
	if out := h.Must("status"); !strings.Contains(out, "Recording  stopped: ") {
		t.Errorf("status says:\n%s", out)
	}
}

func TestAWorkbenchWithNoRoomToStartSaysSo(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	withRoom(t, h, 0)
	agent := h.Agent()
	agent.Begins("virtual_desk", nil).FailsWith("browser_unavailable", "file too large", "PITWALL_HOME", "Nothing was done")

	h.Program = ""
	h.Serve()
	agent.Calls("virtual_desk", nil)
}
