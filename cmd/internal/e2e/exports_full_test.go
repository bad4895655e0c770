//go:build full

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

func TestExportsWorkInTheToolsTheyAreFor(t *testing.T) {
	r := recordRun(t)
	chrome, err := cdp.Find(os.Getenv("CHROME_PATH"))
	if err == nil {
		err = os.CopyFS(r.WorkDir, os.DirFS("testdata/exports"))
	}
	if err == nil {
		err = os.Symlink(NPM(t, "."), filepath.Join(r.WorkDir, "node_modules"))
	}
	if err != nil {
		t.Fatal(err)
	}
	node := func(v shop.Variation, args ...string) (string, error) {
		r.shop.Reset(v)
		cmd := exec.CommandContext(t.Context(), "node", args...)
		cmd.Dir, cmd.Env = r.WorkDir, append(os.Environ(), "CHROME_PATH="+chrome, "PITWALL_SECRET_PASSWORD="+shop.Password)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	mended := shop.Variation{SaveWorks: true}

	t.Run("playwright", func(t *testing.T) {
		r.Must("export", "last", "-o", "run.spec.js")
		cli := NPM(t, "@playwright/test/cli.js")
		for _, v := range []shop.Variation{mended, {SaveWorks: true, Restyled: true}} {
			if out, err := node(v, cli, "test"); err != nil {
				t.Fatalf("%+v: %v\n%s\n%s", v, err, out, r.Must("export", "last", "--format", "playwright"))
			}
			r.shop.ReceivedOne("DELETE /api/orders/2")
		}
		if out, err := node(shop.Variation{}, cli, "test"); err == nil || !strings.Contains(out, "500 POST /api/items") {
			t.Errorf("it did not fail on the 500: %v\n%s", err, out)
		}
	})
	t.Run("recorder", func(t *testing.T) {
		r.Must("export", "last", "-o", "run.recorder.json")
		if out, err := node(mended, "play.mjs", "run.recorder.json"); err != nil {
			t.Fatalf("%v\n%s\n%s", err, out, r.Must("export", "last", "--format", "recorder"))
		}
		r.shop.ReceivedOne("DELETE /api/orders/2")
	})
	t.Run("har", func(t *testing.T) {
		r.Must("export", "last", "-o", "run.har")
		if out, err := node(mended, "validate.mjs", "run.har"); err != nil || !strings.Contains(out, "/api/items") {
			t.Fatalf("%v\n%s", err, out)
		}
	})
	t.Run("html", func(t *testing.T) {
		r.Must("export", "last", "-o", "run.html")
		agent := r.Agent("--allow-file")
		agent.Calls("navigate", Args{"url": "file://" + filepath.ToSlash(filepath.Join(r.WorkDir, "run.html"))})
		agent.Calls("evaluate", Args{"expression": `[document.title.startsWith("Pitwall run"), document.querySelectorAll("nav a").length, document.scripts.length,
			document.images.length > 0 && [...document.images].every((i) => i.naturalWidth > 100),
			document.body.innerText.includes("<img src=x onerror=")].join(" ")`}).Has("true 8 0 true true")
	})
}

func TestTheDemoReplaysTwentyTimesInARow(t *testing.T) {
	home := NewHome(t)
	home.Must("demo")
	for range 20 {
		home.exits(t, 0, "replay last --yes", "Same")
	}
	home.exits(t, 0, "replay last last last last --yes --parallel 4", "4 same")
	home.exits(t, 1, "replay last --yes --from 4", "may need a sign-in")
	other := OpenShop(t)
	other.Reset(shop.Variation{Restyled: true})
	home.exits(t, 0, "replay last --yes --base-url "+other.URL, "Same")
	other.Reset(shop.Variation{Fail: "DELETE /api/orders"})
	home.exits(t, 1, "replay last --yes --base-url "+other.URL, "DELETE /api/orders/2 200 500")
}
