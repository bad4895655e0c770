package cdp

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp/internal/extension"
)

// events collects what a browser announces.
type events struct {
	mu   sync.Mutex
	seen []Event
}

func listen(b *Browser) *events {
	log := &events{}
	b.Listen(func(e Event) {
		log.mu.Lock()
		defer log.mu.Unlock()
		log.seen = append(log.seen, e)
	})
	return log
}

func (l *events) find(method string, parts ...string) (params object) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range l.seen {
		if e.Method == method && !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(string(e.Params), part) }) {
			_ = e.Decode(&params)
			break
		}
	}
	return params
}

func (l *events) await(t *testing.T, method string, parts ...string) (params object) {
	t.Helper()
	eventually(t, fmt.Sprint(method, parts), func() bool { params = l.find(method, parts...); return params != nil })
	return params
}

func inFront(t *testing.T, b *Browser) string {
	for _, info := range call(t, b, "", "Target.getTargets", nil)["targetInfos"].([]any) {
		if info := info.(object); info["embedderData"].(object)["tabActive"] == true {
			return info["targetId"].(string)
		}
	}
	return ""
}

func TestExtension(t *testing.T) {
	state, data, usersDownloads, url := t.TempDir(), t.TempDir(), t.TempDir(), site(t)
	dir, pairing, err := writeExtension(state, false)
	must(t, err)
	must(t, os.Mkdir(filepath.Join(data, "Default"), 0o700))
	must(t, os.WriteFile(filepath.Join(data, "Default", "Preferences"), fmt.Appendf(nil, `{"download":{"default_directory":%q}}`, usersDownloads), 0o600))
	everyday := open(t, Options{Headless: true, UserDataDir: data, Args: []string{"--load-extension=" + dir, "--disable-extensions-except=" + dir}})
	o := Options{Extension: true, StateDir: state}
	b := open(t, o)
	popup := openTab(t, everyday, "chrome-extension://"+extension.ID+"/popup.html")
	popupSays := func(t *testing.T, text string) {
		t.Helper()
		eventually(t, "the popup says "+text, func() bool { return strings.Contains(popup.eval(`document.body.innerText`), text) })
	}
	settings := openTab(t, everyday, "chrome://version/")
	mine := openTab(t, everyday, url+"/login")
	popupSays(t, "is connected")

	log := listen(b)
	call(t, b, "", "Target.setDiscoverTargets", object{"discover": true})
	call(t, b, "", "Target.setAutoAttach", object{"autoAttach": true, "flatten": true, "waitForDebuggerOnStart": true})
	page := openTab(t, b, url+"/agent")
	call(t, b, page.session, "Page.enable", nil)

	t.Run("the agent's tab shares the sign-in and stays behind", func(t *testing.T) {
		log.await(t, "Target.targetCreated", mine.id)
		log.await(t, "Target.targetInfoChanged", page.id, "/agent")
		if got := page.eval(`cookie.textContent`); got != "user=ada" || inFront(t, b) != mine.id || log.find("Target.attachedToTarget", mine.id) != nil {
			t.Errorf("cookie %q, in front %s, the user's tab %s", got, inFront(t, b), mine.id)
		}
	})
	t.Run("a popup is attached and put behind", func(t *testing.T) {
		page.eval(`void open("/popup")`)
		id := log.await(t, "Target.attachedToTarget", `"openerId":"`+page.id)["targetInfo"].(object)["targetId"].(string)
		eventually(t, "the user's tab is in front", func() bool { return inFront(t, b) == mine.id })
		call(t, b, "", "Target.closeTarget", object{"targetId": id})
		log.await(t, "Target.detachedFromTarget", id)
		log.await(t, "Target.targetDestroyed", id)
	})
	t.Run("a cross-site frame has a session", func(t *testing.T) {
		call(t, b, page.session, "Target.setAutoAttach", object{"autoAttach": true, "flatten": true, "waitForDebuggerOnStart": false})
		page.eval(`document.body.append(Object.assign(document.createElement("iframe"), {src: origin.replace("127.0.0.1", "localhost") + "/frame"}))`)
		frame := tab{t: t, b: b, session: log.await(t, "Target.attachedToTarget", `"iframe"`)["sessionId"].(string)}
		eventually(t, "the frame answers", func() bool { return frame.eval(`document.title`) == "/frame" })
	})
	t.Run("the agent's download is collected and the user's is not", func(t *testing.T) {
		wanted := filepath.Join(t.TempDir(), "new")
		call(t, b, "", "Browser.setDownloadBehavior", object{"behavior": "allowAndName", "downloadPath": wanted, "eventsEnabled": true})
		mine.eval(`location = "/file?mine"`)
		eventually(t, "the user has the file", func() bool { _, err := os.Stat(filepath.Join(usersDownloads, "report.txt")); return err == nil })
		page.eval(`location = "/file"`)
		guid := log.await(t, "Browser.downloadWillBegin", "report.txt", page.id)["guid"].(string)
		log.await(t, "Browser.downloadProgress", guid, "completed")
		got, _ := os.ReadFile(filepath.Join(wanted, guid))
		if left, _ := os.ReadDir(usersDownloads); string(got) != "the report" || len(left) != 1 {
			t.Errorf("collected %q, and the user has %v", got, left)
		}

		// Chrome allows a page one download for each real input.
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			call(t, b, page.session, "Input.dispatchMouseEvent", object{"type": kind, "x": 1, "y": 1, "button": "left"})
		}
		page.eval(`location = "/endless"`)
		guid = log.await(t, "Browser.downloadWillBegin", "/endless")["guid"].(string)
		call(t, b, "", "Browser.cancelDownload", object{"guid": guid})
		log.await(t, "Browser.downloadProgress", guid, "canceled")
	})
	t.Run("the user's tab is attached on request and released", func(t *testing.T) {
		session := call(t, b, "", "Target.attachToTarget", object{"targetId": mine.id, "flatten": true})["sessionId"].(string)
		if got := (tab{t: t, b: b, session: session}).eval(`document.title`); got != "/login" {
			t.Errorf("the title is %s", got)
		}
		call(t, b, "", "Target.detachFromTarget", object{"sessionId": session})
		failsWith(t, b.Call(t.Context(), session, "Page.enable", nil, nil), "not found")
	})
	t.Run("what cannot work says why", func(t *testing.T) {
		refused := func(session, method string, params object, why string) {
			t.Helper()
			failsWith(t, b.Call(t.Context(), session, method, params, nil), method+": unsupported: ", why)
		}
		refused("", "Target.attachToTarget", object{"targetId": settings.id}, "chrome://")
		refused(page.session, "Page.navigate", object{"url": "chrome://version"}, "chrome://")
		refused("", "Target.createBrowserContext", nil, "share")
		refused("", "Browser.close", nil, "Browser.close")
	})

	again := func(t *testing.T) *Browser {
		b := open(t, o)
		call(t, b, "", "Target.setDiscoverTargets", object{"discover": true})
		call(t, b, "", "Target.attachToTarget", object{"targetId": page.id, "flatten": true})
		return b
	}
	t.Run("a restarted worker connects again", func(t *testing.T) {
		call(t, everyday, popup.session, "ServiceWorker.enable", nil)
		call(t, everyday, popup.session, "ServiceWorker.stopAllWorkers", nil)
		<-b.Done()
		must(t, b.Close())
		mine.eval(`document.title = "any event wakes it"`)
		again(t)
	})
	t.Run("the popup disconnects", func(t *testing.T) {
		b := again(t)
		popupSays(t, "Disconnect")
		popup.eval(`toggle.click()`)
		<-b.Done()
		must(t, b.Close())
		popupSays(t, "is off")
		popup.eval(`toggle.click()`)
		popupSays(t, "is waiting")
	})
	t.Run("a listener without the token is not connected to", func(t *testing.T) {
		stranger := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/probe" {
				t.Errorf("the extension asked for %s", r.URL)
			}
		}))
		defer stranger.Close()
		port := stranger.URL[strings.LastIndex(stranger.URL, ":")+1:]
		must(t, os.WriteFile(filepath.Join(dir, "pairing.json"), fmt.Appendf(nil, `{"port":%s,"token":%q}`, port, pairing.Token), 0o600))
		popupSays(t, "is not the Pitwall")
	})
}

func TestMissingExtensionIsExplained(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Open(ctx, Options{Extension: true, StateDir: t.TempDir()})
	failsWith(t, err, "did not connect", "pitwall extension")
}
