//go:build full

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestARunIsKeptAsAFlowAndUpdated(t *testing.T) {
	t.Parallel()
	const path = ".pitwall/flows/basket.flow.yaml"
	h := NewHome(t)
	agent := h.Agent()
	agent.Calls("navigate", Args{"url": serveTotal(t, "Add up", 1500)})
	agent.Calls("type", Args{"target": `textbox "Password"`, "text": "correct-horse-42"})
	agent.Calls("type", Args{"target": "#item", "text": "Tyre"})
	agent.Calls("click", Args{"target": "button"})
	h.exits(t, 1, "export last --var item=Wheel -o "+path, "no step has the value of item")
	h.exits(t, 0, "export last --var item=Tyre -o "+path)
	h.exits(t, 0, "export last --steps 4 -o .pitwall/flows/empty.flow.yaml")
	h.Must("stop")

	// As a person would: a comment, and less patience with the step that is about to fail.
	written := strings.Replace(h.file(t, path), "    expect:\n      - text: $item costs 1500\n",
		"    timeout: 1s\n\n    expect:\n      - text: $item costs 1500   # list price\n", 1)
	h.saves(t, path, written)
	h.saves(t, ".pitwall/flows/empty.flow.yaml", strings.Replace(h.file(t, ".pitwall/flows/empty.flow.yaml"), "Tyre costs 1500", "costs", 1))
	h.exits(t, 2, "replay basket", "set PITWALL_SECRET_PASSWORD")
	h.Env = append(h.Env, "PITWALL_SECRET_PASSWORD=correct-horse-42")
	h.exits(t, 2, "replay basket --var itme=Rim", "--var itme")

	dearer := " --var item=Rim --base-url " + serveTotal(t, "Add up", 9999)
	h.exits(t, 1, "replay .pitwall/flows --parallel 2 --junit flows.xml --save-failed failed"+dearer,
		"Diverged at step 4", "Rim costs 1500", "Rim costs 9999", "See it: pitwall view", "1 same, 1 diverged")
	if report := h.file(t, "flows.xml"); !strings.Contains(report, `<testsuites tests="6" failures="1"`) {
		t.Errorf("the report is\n%s", report)
	}
	h.exits(t, 0, "export failed/1-basket.zip --format markdown", "Add up")

	h.exits(t, 0, "replay basket --update"+dearer, "$item costs 1500 → $item costs 9999", "Updated "+filepath.FromSlash(path))
	if now := h.file(t, path); now != strings.Replace(written, "1500   #", "9999   #", 1) || now == written {
		t.Errorf("the update made\n%s\nof\n%s", now, written)
	}

	h.saves(t, "typo.yaml", "version: 1\nsteps:\n  - navigate: http://127.0.0.1:1\n  - clik: a\n  - click: $b\n")
	h.exits(t, 2, "replay typo.yaml", "typo.yaml:4:5: there is no tool", "typo.yaml:5:12: $b is not")
}
