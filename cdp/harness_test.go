package cdp

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// offline makes every host but loopback unknown to Chrome.
const offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"

type object = map[string]any

func open(t *testing.T, o Options) *Browser {
	t.Helper()
	o.Args = append(o.Args, offline)
	b, err := Open(t.Context(), o)
	must(t, err)
	t.Cleanup(func() { must(t, b.Close()) })
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failsWith(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

func call(t *testing.T, b *Browser, session, method string, params object) object {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var result object
	must(t, b.Call(ctx, session, method, params, &result))
	return result
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// site serves a page that shows the request's cookies and user agent.
func site(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/login":
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "ada", MaxAge: 3600})
		case "/endless":
			w.Header().Set("Content-Disposition", "attachment")
			fmt.Fprint(w, strings.Repeat("x", 1<<16))
			<-r.Context().Done()
			return
		case "/file":
			w.Header().Set("Content-Disposition", `attachment; filename="report.txt"`)
			fmt.Fprint(w, "the report")
			return
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, "<title>%s</title><p id=cookie>%s</p><p id=agent>%s</p>", r.URL.Path, r.Header.Get("Cookie"), r.UserAgent())
	}))
	t.Cleanup(server.Close)
	t.Cleanup(server.CloseClientConnections)
	return server.URL
}

type tab struct {
	t           *testing.T
	b           *Browser
	id, session string
}

func openTab(t *testing.T, b *Browser, url string) tab {
	t.Helper()
	id := call(t, b, "", "Target.createTarget", object{"url": "about:blank"})["targetId"].(string)
	session := call(t, b, "", "Target.attachToTarget", object{"targetId": id, "flatten": true})["sessionId"].(string)
	page := tab{t, b, id, session}
	call(t, b, session, "Page.navigate", object{"url": url})
	eventually(t, url+" has loaded", func() bool { return page.eval(`location.href+document.readyState`) == url+"complete" })
	return page
}

func (p tab) eval(expression string) string {
	p.t.Helper()
	result := call(p.t, p.b, p.session, "Runtime.evaluate", object{
		"expression": expression, "returnByValue": true, "awaitPromise": true, "userGesture": true,
	})
	return fmt.Sprint(result["result"].(object)["value"])
}

func pages(t *testing.T, b *Browser) (urls []string) {
	t.Helper()
	for _, info := range call(t, b, "", "Target.getTargets", nil)["targetInfos"].([]any) {
		if info := info.(object); info["type"] == "page" {
			urls = append(urls, info["url"].(string))
		}
	}
	return urls
}

func script(t *testing.T, body string) string {
	path := filepath.Join(t.TempDir(), "chrome.sh")
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700))
	return path
}

// background runs a program for the length of the test, and returns its output.
func background(t *testing.T, name string, args ...string) *bufio.Scanner {
	cmd := exec.Command(name, args...)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	return bufio.NewScanner(out)
}
