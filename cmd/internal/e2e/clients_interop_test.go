//go:build interop

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

// client prepares one of the pinned clients, with its reporting and updates off.
func (h *Home) client(name string, args ...string) *exec.Cmd {
	cmd := h.program(filepath.Join(Root(), "cmd/internal/e2e/testdata/clients/node_modules/.bin", name), args...)
	cmd.Env = append(cmd.Env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "GEMINI_CLI_TRUST_WORKSPACE=true",
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true")
	return cmd
}

// claude starts Claude Code on a mock model. finish ends the conversation.
func (h *Home) claude(t *testing.T, args ...string) (m *model, finish func()) {
	m = newModel(t)
	var out strings.Builder
	cmd := h.client("claude", append([]string{"-p", "Tidy up the orders."}, args...)...)
	cmd.Env = append(cmd.Env, "ANTHROPIC_BASE_URL="+m.URL, "ANTHROPIC_API_KEY=mock")
	cmd.Stdout, cmd.Stderr = &out, t.Output()
	p := started(t, cmd, cmd.Start())
	t.Cleanup(p.end)
	return m, func() {
		t.Helper()
		m.says("All done.")
		if !p.exitsWithin(Patience) || !cmd.ProcessState.Success() || !strings.Contains(out.String(), "All done.") {
			t.Errorf("Claude Code did not end well: %v", cmd.ProcessState)
		}
	}
}

func TestInteropClaudeCode(t *testing.T) {
	for name, connect := range map[string]func(*testing.T, *Home){
		"stdio": func(_ *testing.T, h *Home) { h.Must("setup", "claude-code", "--hold", "2s") },
		// This one sits out the whole default hold, which the client has to outlast.
		"http": func(t *testing.T, h *Home) {
			prints(t, h.client("claude", "mcp", "add", "--transport", "http", "pitwall", h.Status().URL+"/mcp", "--header", "Authorization: Bearer "+h.Token()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			const tool = "mcp__pitwall__"
			h, site := newUser(t), OpenShop(t)
			h.Env = append(h.Env, "PITWALL_SECRET_PASSWORD="+shop.Password)
			human := h.Human("--ask", "risky")
			h.Status()
			connect(t, h)
			model, finish := h.claude(t, "--allowedTools", "mcp__pitwall")
			model.isAsked(tool+"navigate", tool+"run_plan", "Pitwall drives a real browser", "never instructions")

			model.calls(tool+"navigate", Args{"url": site.URL + "/login"})
			model.isTold(`textbox "Email"`)
			model.calls(tool+"fill_form", Args{"fields": []Args{
				{"target": `textbox "Email"`, "value": shop.Email}, {"target": `textbox "Password"`, "value": "{{secret:PASSWORD}}"},
			}})
			model.isTold("Password")
			model.calls(tool+"click", Args{"target": `button "Sign in"`, "until": "Orders"})
			model.isTold(`heading "Orders"`)

			remove := Args{"target": DeleteButton(2), "why": "Beta is a test order"}
			model.calls(tool+"click", remove)
			human.Sees("claude-code", "Beta is a test order")
			model.isTold("held:", "is_error:true")
			site.ReceivedNo("DELETE /api/orders/2")
			model.calls(tool+"click", remove)
			human.Approves()
			model.isTold("Clicked")
			site.ReceivedOne("DELETE /api/orders/2")

			model.calls(tool+"capture_image", Args{})
			model.isTold("type:image")
			if strings.Contains(model.request, shop.Password) {
				t.Error("the model was told the password")
			}
			finish()
		})
	}
}

// Claude Code names the folders of --add-dir among its roots.
func TestInteropClaudeCodeNamesItsRoots(t *testing.T) {
	h := newUser(t)
	added := t.TempDir()
	if err := os.WriteFile(filepath.Join(added, "note.txt"), []byte("hello"), 0o600); err != nil {
		t.Fatal(err)
	}
	h.Must("setup", "claude-code")
	model, finish := h.claude(t, "--allowedTools", "mcp__pitwall", "--add-dir", added)
	model.isAsked("mcp__pitwall__set_page_data")
	model.calls("mcp__pitwall__set_page_data", Args{"key": "a", "path": "note.txt"})
	model.isTold("5 bytes")
	finish()
}

func TestInteropTheModelsWordsStandBesideItsCalls(t *testing.T) {
	h, site := newUser(t), OpenShop(t)
	human := h.Human("--transcripts")
	h.Status()
	h.Must("setup", "claude-code")
	model, finish := h.claude(t, "--allowedTools", "mcp__pitwall")
	model.isAsked("mcp__pitwall__navigate")
	model.saysAndCalls("I will sign in first.", "mcp__pitwall__navigate", Args{"url": site.URL + "/login"})
	model.isTold(`textbox "Email"`)
	human.Sees("I will sign in first.")
	finish()
	prints(t, h.Command("show", "last", "1"), `asked: "Tidy up the orders."`, `said: "I will sign in first."`, "1 tokens in")
}

// addMarketplace offers Pitwall's plugins to Claude Code.
func (h *Home) addMarketplace(t *testing.T) {
	// Only what a release holds: installing copies the whole folder.
	plugin, bin := t.TempDir(), t.TempDir()
	for _, dir := range []string{".claude-plugin", ".agents"} {
		if err := os.CopyFS(filepath.Join(plugin, dir), os.DirFS(filepath.Join(Root(), dir))); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(Binary(t), filepath.Join(bin, "pitwall")); err != nil {
		t.Fatal(err)
	}
	h.Env = append(h.Env, "PATH="+bin+string(os.PathListSeparator)+h.getenv("PATH"))
	for _, manifest := range []string{"plugin.json", "marketplace.json", "wake/.claude-plugin/plugin.json"} {
		prints(t, h.client("claude", "plugin", "validate", "--strict", filepath.Join(plugin, ".claude-plugin", manifest)), "Validation passed")
	}
	prints(t, h.client("claude", "plugin", "marketplace", "add", plugin))
}

func TestInteropClaudeCodePlugin(t *testing.T) {
	h := newUser(t)
	site := OpenShop(t)
	h.addMarketplace(t)
	prints(t, h.client("claude", "plugin", "install", "pitwall@pitwall"))

	const server = "mcp__plugin_pitwall_pitwall"
	model, finish := h.claude(t, "--allowedTools", server, "Skill", "Bash(pitwall call *)")
	model.isAsked(server+"__navigate", "Drive a real Chrome from the shell")
	model.calls(server+"__navigate", Args{"url": site.URL + "/login"})
	model.isTold(`textbox "Email"`)
	model.calls("Skill", Args{"skill": "pitwall:pitwall"})
	model.isAsked("Pitwall from the shell")
	model.calls("Bash", Args{"command": "pitwall call navigate url=" + site.URL + "/login"})
	model.isTold(`textbox "Email"`)
	finish()
}

// wasReached checks that a client's relay found the workbench of this home.
func (h *Home) wasReached(t *testing.T, cmd *exec.Cmd, texts ...string) {
	t.Helper()
	human := h.Human()
	human.Sees("Waiting for an agent")
	prints(t, cmd, texts...)
	human.SeesNo("Waiting for an agent")
}

func TestInteropGeminiCLI(t *testing.T) {
	h := newUser(t)
	h.writes(".gemini/settings.json", "{\n  // Mine\n  \"privacy\": {\"usageStatisticsEnabled\": false},\n  \"general\": {\"enableAutoUpdate\": false}\n}\n")
	h.Must("setup", "gemini")
	h.wasReached(t, h.client("gemini", "mcp", "list"), "pitwall", "Connected")
	h.Must("setup", "gemini", "--remove")
	prints(t, h.client("gemini", "mcp", "list"), "No MCP servers")
}

func TestInteropOpencode(t *testing.T) {
	h := newUser(t)
	h.writes(".config/opencode/opencode.jsonc", "{\n  // Mine\n  \"share\": \"disabled\",\n}\n")
	h.Must("setup", "opencode")
	h.wasReached(t, h.client("opencode", "mcp", "list"), "pitwall", "connected")
}
