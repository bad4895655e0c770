//go:build full

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
	"github.com/pitwall-dev/pitwall/recordings"
)

// The stories share one workbench, in which an agent of Pitwall's own has a dialog open throughout.
func TestAgentsOfOtherStacks(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	err := os.CopyFS(h.WorkDir, os.DirFS("testdata/foreign"))
	if err == nil {
		err = os.Symlink(NPM(t, "."), filepath.Join(h.WorkDir, "node_modules"))
	}
	if err != nil {
		t.Fatal(err)
	}
	h.Serve()
	human := h.watcher(t)
	site := OpenShop(t)
	own := h.Agent()
	own.SignsIn(site)
	own.Calls("evaluate", Args{"expression": "window.answer = confirm('Mine?')"}).Has("Mine?")

	t.Run("guards", func(t *testing.T) { endpointGuards(t, human) })
	t.Run("scripts", func(t *testing.T) { scriptsOnTheEndpoint(t, human) })
	t.Run("widgets", func(t *testing.T) { widgetsOnTheEndpoint(t, human) })
	t.Run("interrupted", func(t *testing.T) { interruptedCalls(t, human) })
	t.Run("wrapped", func(t *testing.T) { wrappedServers(t, human) })

	own.Calls("handle_dialog", Args{"action": "accept"}).Has("Accepted", "Mine?")
	own.Calls("click", Args{"target": DeleteButton(1)}).Has("Deleted Alpha")
}

func (h *Home) endpoint(agent string) string {
	return strings.TrimSpace(h.Must("endpoint", "--agent", agent))
}

func scriptsOnTheEndpoint(t *testing.T, human *watcher) {
	h := human.home
	site := OpenShop(t)
	var id string
	for _, library := range []string{"puppeteer", "playwright"} {
		site.Reset(shop.Variation{})
		prints(t, h.program("node", library+".mjs", h.endpoint(library), site.URL, shop.Email, shop.Password), "pages at first: 1")
		site.ReceivedOne("DELETE /api/orders/2")
		var steps []recordings.Step
		id, steps = human.runOf(t, library)
		want := append(slices.Clone(shopSteps), `click button "Delete" in row "Beta 12.00"`)
		if diff := cmp.Diff(want, inferred(steps)); diff != "" {
			t.Errorf("%s's steps:\n%s", library, diff)
		}
		human.checkShopRun(t, id, steps)
	}

	site.Reset(shop.Variation{})
	h.exits(t, 0, "export "+id+" --format flow -o shop.flow.yaml")
	t.Log(h.file(t, "shop.flow.yaml"))
	replay := h.Command("replay", "shop.flow.yaml", "--yes")
	replay.Env = append(slices.Clone(h.Env), "PITWALL_SECRET_PASSWORD="+shop.Password)
	prints(t, replay)
	site.ReceivedOne("DELETE /api/orders/2")
}

func widgetsOnTheEndpoint(t *testing.T, human *watcher) {
	h := human.home
	var hits sync.Map
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hits.Store(r.URL.Path, true)
		http.ServeFile(w, r, "testdata/foreign/widgets.html")
	}))
	defer site.Close()
	for _, rule := range []string{"ask name:Wipe", "deny name:Large", "deny method:GET url:/blocked"} {
		human.does(t, recordings.Command{Op: recordings.OpAddRule, Text: rule})
		defer human.does(t, recordings.Command{Op: recordings.OpRemoveRule, Text: rule})
	}
	prints(t, h.program("node", "widgets.mjs", h.endpoint("widgets"), site.URL), "needs the human's approval")
	_, steps := human.runOf(t, "widgets")
	want := []string{
		"navigate /", `select_option combobox "Size"`, `type textbox "Day"`, `type textbox "Note"`, `type textbox "Note"`,
		`press_key textbox "Note"`, `file_upload button "Photo"`, `click button "Ask"`, `handle_dialog accept confirm "Sure?"`,
		`click button "Twice"`, `click button "Wipe" denied`, `click button "Send"`, `click link "More"`, `click button "Twice"`, "navigate reload",
		`click link "Keep"`,
	}
	if diff := cmp.Diff(want, inferred(steps)); diff != "" {
		t.Fatal(diff)
	}
	if !strings.Contains(h.file(t, "kept.html"), "Widgets") {
		t.Error("the script did not get its download")
	}
	if choice := steps[1]; !strings.Contains(choice.Reply.Text, "Not stopped") || len(choice.Requests) != 1 {
		t.Errorf("the choice should have its request, and say that the rule was not kept:\n%s", choice.Reply.Text)
	}
	for n, args := range map[int]string{4: `"text":"er","clear":false`, 9: `"count":2`} {
		if !strings.Contains(string(steps[n].Args), args) {
			t.Errorf("%s has %s, not %s", steps[n], steps[n].Args, args)
		}
	}
	for path, want := range map[string]bool{"/size": true, "/wiped": false, "/blocked": false} {
		if _, hit := hits.Load(path); hit != want {
			t.Errorf("the site got %s: %t", path, hit)
		}
	}
}

// rawClient speaks CDP by hand.
type rawClient struct {
	t      *testing.T
	socket *websocket.Conn
	lastID int
}

// sends returns the result or the error, as JSON.
func (c *rawClient) sends(session, method, params string) string {
	c.t.Helper()
	c.lastID++
	err := wsjson.Write(c.t.Context(), c.socket, Args{"id": c.lastID, "sessionId": session, "method": method, "params": json.RawMessage(params)})
	for err == nil {
		var answer struct {
			ID            int
			Result, Error json.RawMessage
		}
		if err = wsjson.Read(c.t.Context(), c.socket, &answer); answer.ID == c.lastID {
			return string(answer.Result) + string(answer.Error)
		}
	}
	c.t.Fatalf("%s: %v", method, err)
	return ""
}

func (c *rawClient) gets(want, session, method, params string) {
	c.t.Helper()
	if got := c.sends(session, method, params); !strings.Contains(got, want) {
		c.t.Errorf("%s %s: want %q, got %s", method, params, want, got)
	}
}

// dialRaw returns a client with its one tab, and a session in that.
func dialRaw(t *testing.T, address string) (c *rawClient, tab, session string) {
	socket, _, err := websocket.Dial(t.Context(), address, nil) //nolint:bodyclose // the socket has the body
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.CloseNow() })
	c = &rawClient{t: t, socket: socket}
	var found struct {
		TargetInfos []struct{ TargetID string }
		SessionID   string
	}
	decodeJSON(t, c.sends("", "Target.getTargets", "{}"), &found)
	if len(found.TargetInfos) != 1 {
		t.Fatalf("a client should see one tab, its own: %v", found)
	}
	tab = found.TargetInfos[0].TargetID
	decodeJSON(t, c.sends("", "Target.attachToTarget", fmt.Sprintf(`{"targetId":%q,"flatten":true}`, tab)), &found)
	return c, tab, found.SessionID
}

func endpointGuards(t *testing.T, human *watcher) {
	h := human.home
	address := h.endpoint("raw")
	refuses := func(status int, address string, header http.Header) {
		t.Helper()
		_, answer, err := websocket.Dial(t.Context(), address, &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // Dial has
		if err == nil || answer == nil || answer.StatusCode != status {
			t.Errorf("want %d, got %v", status, err)
		}
	}
	refuses(http.StatusForbidden, address, http.Header{"Origin": {"http://localhost:3000"}})
	refuses(http.StatusUnauthorized, address[:strings.LastIndex(address, "/")+1]+h.Token(), nil)

	c, tab, session := dialRaw(t, address)
	_, othersTab, othersSession := dialRaw(t, address)
	outside := filepath.Join(t.TempDir(), "outside.txt")
	if err := os.WriteFile(outside, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c.gets(tab, "", "Target.getTargetInfo", fmt.Sprintf(`{"targetId":%q}`, tab))
	for _, method := range []string{"Target.getTargetInfo", "Target.attachToTarget", "Target.closeTarget"} {
		c.gets("No target", session, method, fmt.Sprintf(`{"targetId":%q,"flatten":true}`, othersTab))
	}
	c.gets("not found", othersSession, "Runtime.evaluate", `{"expression":"1"}`)
	c.gets(`"cookies":[]`, session, "Storage.getCookies", "{}")
	c.gets("--allow-file", session, "Page.navigate", fmt.Sprintf(`{"url":%q}`, "file://"+outside))
	c.gets("--allow-file", "", "Target.createTarget", fmt.Sprintf(`{"url":%q}`, "file://"+outside))
	c.gets("own port", session, "Page.navigate", fmt.Sprintf(`{"url":%q}`, h.Status().URL))
	c.gets("outside the upload folders", session, "DOM.setFileInputFiles", fmt.Sprintf(`{"files":[%q],"nodeId":1}`, outside))
	c.gets("proxy", "", "Target.createBrowserContext", fmt.Sprintf(`{"proxyServer":%q}`, OpenShop(t).URL))
	c.gets("does not offer", "", "Fetch.disable", "{}")
	c.gets("Pitwall's own", session, "Page.createIsolatedWorld", fmt.Sprintf(`{"frameId":%q,"worldName":"pitwall"}`, tab))

	const press = `{"type":"keyDown","key":"Escape"}`
	human.does(t, recordings.Command{Op: recordings.OpPause, Agent: "raw"})
	c.gets("paused", session, "Input.dispatchKeyEvent", press)
	human.does(t, recordings.Command{Op: recordings.OpResume})
	c.gets("{}", session, "Input.dispatchKeyEvent", press)
	human.does(t, recordings.Command{Op: recordings.OpTakeOver})
	c.gets("taken over", session, "Input.dispatchKeyEvent", press)
	human.does(t, recordings.Command{Op: recordings.OpHandBack})

	c.gets("{}", "", "Browser.close", "{}")
	h.Must("endpoint", "--close")
	refuses(http.StatusUnauthorized, address, nil)
	human.runOf(t, "raw")
}
