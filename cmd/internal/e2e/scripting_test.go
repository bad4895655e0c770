//go:build full && unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

// runsIn runs a program in a home's environment, and returns all that it printed.
func runsIn(t *testing.T, h *Home, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, h.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}

func scriptHome(t *testing.T) (*Home, *Shop) {
	h, site := NewHome(t), OpenShop(t)
	h.Env = append(h.Env, "SHOP="+site.URL, "SHOP_PASSWORD="+shop.Password, "PIP_DISABLE_PIP_VERSION_CHECK=1",
		"PATH="+filepath.Dir(Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	return h, site
}

// cleanPython builds the wheel and installs it into a new environment.
func cleanPython(t *testing.T, h *Home) string {
	dir := t.TempDir()
	python := filepath.Join(dir, "env", "bin", "python")
	runsIn(t, h, dir, "python3", "-m", "venv", "env")
	runsIn(t, h, dir, python, "-m", "pip", "wheel", "--no-index", "-w", "dist", filepath.Join(Root(), "cmd", "python"))
	runsIn(t, h, dir, python, "-m", "pip", "install", "--no-index", "--find-links", "dist", "pitwall")
	return python
}

// otherModule makes a module that depends on this one, as a user's would.
func otherModule(t *testing.T, source string) string {
	dir := t.TempDir()
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(Root(), name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	const pitwall = "github.com/pitwall-dev/pitwall"
	mod := strings.Replace(read("go.mod"), pitwall, "example.com/user", 1) + fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", pitwall, Root())
	for name, content := range map[string]string{"main.go": source, "go.mod": mod, "go.sum": read("go.sum")} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestEveryScriptingExampleRuns(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(Root(), "docs", "scripting.md"))
	examples := regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```").FindAllStringSubmatch(string(page), -1)
	if err != nil || len(examples) == 0 {
		t.Fatal("no examples:", err)
	}
	for _, example := range examples {
		language, source := example[1], example[2]
		t.Run(language, func(t *testing.T) {
			h, site := scriptHome(t)
			switch {
			case language == "sh" && strings.HasPrefix(source, "go run"):
				runsIn(t, h, Root(), "bash", "-ec", source)
			case language == "sh":
				runsIn(t, h, h.WorkDir, "bash", "-euo", "pipefail", "-c", source)
			case language == "python":
				runsIn(t, h, h.WorkDir, cleanPython(t, h), "-c", source)
			case language == "go" && strings.Contains(source, "core.Connect"):
				h.Serve()
				runsIn(t, h, otherModule(t, source), "go", "run", ".")
			case language == "go":
				// The library must not follow the variables of the command.
				h.Env = append(h.Env, "PITWALL_ASK=all", "PITWALL_CHROME=/missing")
				out := runsIn(t, h, otherModule(t, source), "go", "run", ".")
				if !strings.Contains(out, `"first=1"`) || !strings.Contains(out, `"second=1"`) {
					t.Errorf("the browsers are not separate:\n%s", out)
				}
				if left, _ := os.ReadDir(h.Dir); len(left) > 0 {
					t.Errorf("the library wrote to PITWALL_HOME: %v", left)
				}
			default:
				t.Fatalf("nothing runs examples in %q", language)
			}
			if len(site.Received()) == 0 {
				t.Error("the example never reached the shop")
			}
		})
	}
}

func TestThePythonPackageWorksBesideAnAgent(t *testing.T) {
	t.Parallel()
	h, site := scriptHome(t)
	python := cleanPython(t, h)
	h.Serve("--allow-cdp")
	agent := h.Agent()
	agent.Calls("navigate", Args{"url": site.URL + "/login"})
	agent.Calls("type", Args{"target": `textbox "Email"`, "text": "agent@shop.example"})

	runsIn(t, h, h.WorkDir, python, "-B", filepath.Join(Root(), "cmd", "python", "tests", "test_pitwall.py"))

	site.ReceivedOne("POST /login")
	agent.Calls("view_page", nil).Has("agent@shop.example")
	awaitAgents(t, h, 1)
}
