//go:build interop

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// idleClaude starts Claude Code in a terminal, on a mock model, and returns once it has finished a turn.
func (h *Home) idleClaude(t *testing.T, server string) (*model, *Human) {
	m := newModel(t)
	cmd := h.client("claude")
	terminal := *h
	terminal.Program = cmd.Path
	terminal.Env = append(cmd.Env, "ANTHROPIC_BASE_URL="+m.URL, "ANTHROPIC_AUTH_TOKEN=mock")
	screen := terminal.Human("Say hello.", "--allowedTools", server)
	t.Cleanup(func() { t.Log("\n" + screen.Screen()) })
	m.isAsked("Say hello.")
	m.says("Hello there.")
	screen.Sees("Hello there.")
	return m, screen
}

func TestInteropANoteWakesClaudeCode(t *testing.T) {
	for server, optIn := range map[string]func(*testing.T, *Home){
		"mcp__pitwall": func(_ *testing.T, h *Home) { h.Must("setup", "claude-code", "--wake") },
		"mcp__plugin_pitwall_pitwall": func(t *testing.T, h *Home) {
			h.addMarketplace(t)
			prints(t, h.client("claude", "plugin", "install", "pitwall@pitwall"))
			prints(t, h.client("claude", "plugin", "install", "pitwall-wake@pitwall"))
		},
	} {
		t.Run(server, func(t *testing.T) {
			h := newUser(t)
			seen, _ := json.Marshal(Args{"hasCompletedOnboarding": true, "projects": Args{h.WorkDir: Args{"hasTrustDialogAccepted": true}}})
			if err := os.WriteFile(filepath.Join(h.getenv("HOME"), ".claude.json"), seen, 0o600); err != nil {
				t.Fatal(err)
			}
			optIn(t, h)
			h.Must("open", serveCart(t))
			human := h.Human()
			model, claude := h.idleClaude(t, server)

			human.opensPicker()
			human.finds("Total 1500")
			human.comments(1, "make it bold")
			model.isAsked("the human has left a note")
			model.calls(server+"__notes", Args{})
			model.isTold("make it bold", "src/Total.jsx:10:7", "type:image")
			model.calls(server+"__notes", Args{"action": "resolve", "id": "n1", "text": "It is bold now"})
			model.isTold("Resolved n1")
			model.says("The total is bold.")
			claude.Sees("The total is bold.")
			human.Presses("N")
			human.Sees("It is bold now", "resolved by claude-code")
		})
	}
}
