package tools_test

import (
	"net/http"
	"os"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func isolatedAgent(t *testing.T, grants core.Grants) *testkit.Agent {
	t.Helper()
	return testkit.Connect(t, testkit.Shared(t), core.AgentOptions{Isolated: true, Grants: grants})
}

func TestStorageGetSetDelete(t *testing.T) {
	t.Parallel()
	agent := isolatedAgent(t, core.Grants{})
	agent.Fails("unsupported", "storage", nil)
	agent.Navigate(testkit.Serve(t).Page("/", "Shop"))
	for kind, read := range map[string]string{"cookies": `document.cookie.split("=")[1] ?? null`, "local": `localStorage.getItem("theme")`, "session": `sessionStorage.getItem("theme")`} {
		agent.Must("storage", testkit.Args{"kind": kind, "action": "set", "key": "theme", "value": "dark"})
		agent.Expect(read, "dark")
		agent.Must("storage", testkit.Args{"kind": kind}).Has(`theme="dark"`)
		agent.Must("storage", testkit.Args{"kind": kind, "action": "delete", "key": "theme"})
		agent.Expect(read, nil)
		agent.Fails("not_found", "storage", testkit.Args{"kind": kind, "key": "theme"})
	}
	agent.Must("storage", `{"kind":"local","action":"set","key":"authToken","value":"st0r3Qz7Xw9Vk2"}`)
	agent.Must("storage", `{"kind":"local","action":"set","key":"session","value":"keynote"}`)
	agent.Must("storage", nil).Has(`local authToken="{{secret:AUTH_TOKEN}}"`, `local session="keynote"`)
	agent.Must("storage", `{"kind":"local","action":"delete","key":"session"}`)
	agent.Must("storage", `{"key":"authToken"}`).Has("st0r3Qz7Xw9Vk2")
	agent.Must("storage", `{"kind":"local","action":"delete"}`).Has("Deleted 1 item")
	agent.Fails("invalid_args", "storage", `{"kind":"cookies","action":"set","key":"a","value":"b;c"}`)
}

func TestASavedSignInLoadsIntoAFreshBrowser(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "who", Value: "signed-in-ada", HttpOnly: true, Path: "/"})
		_, _ = w.Write([]byte(`<script>localStorage.cart = 3; sessionStorage.step = 2</script>`))
	})
	site.HandleFunc("/me", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte(`<script>window.atStart = ["` + r.Header.Get("Cookie") + `", localStorage.cart, sessionStorage.step]; localStorage.cart = 4</script>`))
	})
	first := isolatedAgent(t, core.Grants{})
	first.Navigate(site.Other + "/login")
	first.Navigate(site.URL + "/login")
	first.Must("storage", `{"key":"who"}`).Has("who=[redacted] httpOnly")
	var saved struct{ Path string }
	first.Must("storage", `{"action":"save","path":"ada.json"}`).Has("1 cookie and 2 items").Decode(&saved)
	defer os.Remove(saved.Path)

	second := isolatedAgent(t, core.Grants{UploadDirs: []string{"testdata"}})
	second.Must("storage", testkit.Args{"action": "load", "path": saved.Path})
	second.Navigate(site.URL + "/me")
	second.Expect("atStart", []string{"who=signed-in-ada", "3", "2"})
	second.Must("navigate", `{"action":"reload"}`)
	second.Expect("atStart[1]", "4")

	second.Must("storage", `{"action":"load","path":"state-v1.json"}`).Has("1 cookie; 2 items for http://shop.test")
	second.Expect("document.cookie", "sample=kept")
	second.Fails("not_found", "storage", `{"action":"load","path":"none.json"}`)
}
