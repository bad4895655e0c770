//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/core"
)

// fullStatus is the zero Status when no workbench is running.
func fullStatus(h *Home) (s link.Status) {
	_ = json.Unmarshal([]byte(h.Run("status", "--json").Stdout), &s)
	return s
}

func awaitAgents(t *testing.T, h *Home, n int) (s link.Status) {
	t.Helper()
	Eventually(t, fmt.Sprint(n, " agents"), func() bool {
		s = fullStatus(h)
		return s.PID != 0 && len(s.Agents) == n
	})
	return s
}

func killWorkbench(t *testing.T, h *Home) {
	t.Helper()
	pid := h.Status().PID
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	Eventually(t, "the lock to be free", func() bool { return fullStatus(h).PID != pid })
}

// browsersOf counts the live processes that use a profile folder.
func browsersOf(t *testing.T, profile string) int {
	t.Helper()
	out, err := exec.Command("ps", "-axww", "-o", "args").Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Count(string(out), "--user-data-dir="+profile)
}

func parentOf(t *testing.T, pid int) (parent int) {
	t.Helper()
	out, err := exec.Command("ps", "-o", "ppid=", "-p", fmt.Sprint(pid)).Output()
	if _, unread := fmt.Sscan(string(out), &parent); err != nil || unread != nil {
		t.Fatalf("the parent of %d: %v, %v", pid, err, unread)
	}
	return parent
}

func TestTenRelaysMakeOneWorkbenchThatLingersAndEnds(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	agents := make([]*Agent, 10)
	var starting sync.WaitGroup
	for i := range agents {
		starting.Go(func() { agents[i] = h.Agent("--linger", "200ms") })
	}
	starting.Wait()
	status := awaitAgents(t, h, 10)
	if n := strings.Count(h.Must("logs"), "workbench started"); n != 1 || !status.Background || !slices.Contains(status.Agents, AgentName) {
		t.Errorf("%d workbenches started: %+v", n, status)
	}
	// opencode ends all of its server's descendants when it quits.
	parent := parentOf(t, status.PID)
	for _, agent := range agents {
		if parent == agent.Relay.Pid || parentOf(t, agent.Relay.Pid) != os.Getpid() {
			t.Errorf("the workbench is a child of %d, and a relay is %d", parent, agent.Relay.Pid)
		}
	}
	for _, file := range []string{status.TokenFile, filepath.Join(h.Dir, "workbenches", "default", "workbench.json")} {
		if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s is not private: %v, %v", file, info, err)
		}
	}
	for _, agent := range agents[1:] {
		agent.Leaves()
	}
	if now := awaitAgents(t, h, 1); now.PID != status.PID {
		t.Error("the workbench was replaced while an agent used it")
	}
	agents[0].Leaves()
	Eventually(t, "the workbench to end", func() bool { return h.Run("status").Exit == 1 })
}

func TestAKilledWorkbenchLeavesNothingAndNoCallIsSentTwice(t *testing.T) {
	t.Parallel()
	h, site, profile := NewHome(t), OpenShop(t), t.TempDir()
	agent := h.Agent("--user-data-dir", profile)
	agent.Calls("navigate", Args{"url": site.URL + "/login"})
	token := h.Token()
	call := agent.Begins("evaluate", Args{"expression": `fetch("/once"), new Promise(() => {})`, "timeout": 60000})
	site.ReceivedOne("GET /once")
	if browsersOf(t, profile) == 0 {
		t.Fatal("the browser cannot be seen")
	}
	killWorkbench(t, h)
	call.FailsWith("browser_restarted", "not sent again")
	Eventually(t, "the browser to end", func() bool { return browsersOf(t, profile) == 0 })

	agent.Calls("navigate", Args{"url": site.URL + "/login"}).Has("Sign in")
	site.ReceivedOne("GET /once")
	if h.Token() != token {
		t.Error("the token changed")
	}

	// Its successor is there before the browser has let go of the profile.
	killWorkbench(t, h)
	agent.Begins("view_page", nil).FailsWith("browser_restarted")
	agent.Calls("navigate", Args{"url": site.URL + "/login"})

	h.Must("stop")
	if browsersOf(t, profile) != 0 || h.Run("status").Exit != 1 {
		t.Error("stop returned before all was closed")
	}
	agent.Begins("view_page", nil).FailsWith("browser_restarted")
	agent.Calls("navigate", Args{"url": site.URL + "/login"})
}

func TestTheScreenAndTheAgentStartInEitherOrder(t *testing.T) {
	t.Parallel()
	h, site := NewHome(t), OpenShop(t)
	agent := h.Agent()
	agent.Calls("navigate", Args{"url": site.URL + "/login"})
	human := h.Human("--ask", "risky", "--no-stealth")
	human.Sees("navigate", AgentName, "risky", "--no-stealth is ignored")
	human.Presses("q")
	human.SeesExit()
	agent.Calls("view_page", nil).Has("Sign in")

	h.Must("stop")
	human = h.Human()
	human.Sees(AgentName, "risky")
	if status := awaitAgents(t, h, 1); status.PID != human.Process().Pid {
		t.Errorf("the screen does not host the workbench: %+v", status)
	}
	h.Must("stop")
	if code := human.SeesExit(); code != 0 {
		t.Errorf("the stopped screen exited %d", code)
	}
}

func TestARelaysSettingsAreItsOwn(t *testing.T) {
	t.Parallel()
	h, site := NewHome(t), OpenShop(t)
	strict := h.Agent("--ask", "all", "--hold", "50ms", "--allow-cdp")
	awaitAgents(t, h, 1)
	plain := h.Agent("--no-record")
	strict.Begins("navigate", Args{"url": site.URL + "/strict"}).FailsWith("held")
	site.ReceivedNo("GET /strict")
	plain.Calls("navigate", Args{"url": site.URL + "/login"})
	if !plain.Begins("cdp", Args{"method": "Browser.getVersion"}).Reply().IsError {
		t.Error("another agent's --allow-cdp was shared")
	}
	if log := h.Must("logs"); !strings.Contains(log, "--no-record is ignored") {
		t.Errorf("nothing reported the flag:\n%s", log)
	}

	h.Agent("--cdp", site.URL).Begins("view_page", nil).FailsWith("browser_unavailable", "different browser", "--name")
	if out := h.Run("mcp", "--user-data-dir", t.TempDir()); out.Exit != 1 || !strings.Contains(out.Stderr, "--name") {
		t.Errorf("another browser gave %+v", out)
	}
	if out := h.Run("serve"); out.Exit != 1 || !strings.Contains(out.Stderr, "already running") {
		t.Errorf("a second serve gave %+v", out)
	}
}

func TestARelayListsTheToolsThatItsAgentHas(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	h.Serve("--tools", "core")
	for flags, grants := range map[string]core.Grants{"": {Tools: "core"}, "--tools all --allow-cdp": {AllowCDP: true}} {
		list, err := h.Agent(strings.Fields(flags)...).Client.ListTools(t.Context(), mcp.ListToolsRequest{})
		if err != nil || len(list.Tools) != len(core.Tools(grants)) {
			t.Errorf("with %q: %+v, %v", flags, list, err)
		}
	}
}

func TestAHeldCallSendsProgress(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	h.Serve("--ask", "all")
	for _, agent := range []*Agent{h.Agent(), h.HTTPAgent("web")} {
		ctx, cancel := context.WithTimeout(t.Context(), Patience)
		agent.Client.OnNotification(func(n mcp.JSONRPCNotification) {
			if n.Method == string(mcp.MethodNotificationProgress) {
				cancel()
			}
		})
		_, err := agent.Client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "virtual_desk", Meta: &mcp.Meta{ProgressToken: 1}}})
		if !errors.Is(ctx.Err(), context.Canceled) {
			t.Errorf("no progress came: %v", err)
		}
		cancel()
		agent.Leaves()
		Eventually(t, "the abandoned call to go", func() bool { return fullStatus(h).Held == 0 })
	}
}

func TestSettingsReachTheWorkbench(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	configure := func(content string) {
		if err := os.WriteFile(filepath.Join(h.Dir, "config.toml"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	askMode := func(flags ...string) string {
		defer h.Must("stop")
		h.Must(append([]string{"serve", "--detach"}, flags...)...)
		return fullStatus(h).Ask
	}
	configure("\ufeff# As Notepad saves it\r\nAsk = 'Risky'\r\n")
	got := []string{askMode()}
	agent := h.Agent("--ask", "none")
	if s := awaitAgents(t, h, 1); s.Ask != "none" {
		t.Errorf("the file beat the flag of the relay that started the workbench: %+v", s)
	}
	agent.Leaves()
	h.Must("stop")
	h.Env = append(h.Env, "PITWALL_ASK=actions")
	if got = append(got, askMode(), askMode("--ask", "all")); !slices.Equal(got, []string{"risky", "actions", "all"}) {
		t.Errorf("file, variable and flag gave %v", got)
	}

	// This relay read the file while it was sound, and has to start a workbench now.
	agent = h.Agent()
	awaitAgents(t, h, 1)
	h.Must("stop")
	configure("ask = 'none'\nrules = ['deny tol:click']")
	agent.Begins("view_page", nil).FailsWith("browser_unavailable", "config.toml:2", "did you mean tool?")
	for _, command := range [][]string{{"serve"}, {"mcp"}, {"call", "view_page"}} {
		if out := h.Run(command...); out.Exit != 2 || !strings.Contains(out.Stderr, "config.toml:2") || fullStatus(h).PID != 0 {
			t.Errorf("%s with a broken rule gave %+v", command, out)
		}
	}
	if out := h.Run("doctor"); out.Exit != 1 || !strings.Contains(out.Stdout, "tol:click") {
		t.Errorf("doctor gave %+v", out)
	}
	configure("")
	h.Must("doctor")
}
