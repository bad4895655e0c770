package main

import (
	"path/filepath"
	"slices"
)

type kind int

const (
	ours      kind = iota
	oursBare       // with no recording and no screen
	peer           // at its default settings; goals are held against these
	tunedPeer      // with a switch or tool that is faster than its default
	bareCDP
)

type contestant struct {
	name, title string
	kind        kind
	dialect     dialect
	// launch gives the server's command line, and what it adds to the environment.
	launch func(l *lab, dir string) (argv, env []string)
	// only names the work in which a variant can differ. Empty is all.
	only []string
}

func (c contestant) String() string { return c.name }

func (c contestant) isPeer() bool { return c.kind == peer || c.kind == tunedPeer }

func contestants() []contestant {
	actions := []string{"flow", "click", "fill", "evaluate", "navigate", "react"}
	return []contestant{
		{
			name:    "pitwall",
			title:   "Pitwall",
			kind:    ours,
			dialect: pitwallDialect(),
			launch:  launchPitwall(),
		},
		{
			name:    "playwright",
			title:   "Playwright MCP",
			kind:    peer,
			dialect: playwrightDialect(),
			launch:  launchPlaywright(),
		},
		{
			name:    "devtools",
			title:   "Chrome DevTools MCP",
			kind:    peer,
			dialect: devtoolsDialect(true),
			launch:  launchDevtools,
		},
		{
			name:    "agent-browser",
			title:   "agent-browser",
			kind:    peer,
			dialect: agentBrowserDialect(false),
			launch:  launchAgentBrowser(),
		},
		{
			name:    "floor",
			title:   "Bare CDP",
			kind:    bareCDP,
			dialect: floorDialect(),
		},
		{
			name:    "pitwall-bare",
			title:   "Pitwall, no recording or screen",
			kind:    oursBare,
			dialect: pitwallDialect(),
			launch:  launchPitwall("--no-record"),
			only:    append([]string{"screen"}, actions...),
		},
		{
			name:    "playwright-tuned",
			title:   "Playwright MCP, `--timeout-settle 0`",
			kind:    tunedPeer,
			dialect: playwrightDialect(),
			launch:  launchPlaywright("--timeout-settle", "0"),
			only:    actions,
		},
		{
			name:    "devtools-tuned",
			title:   "Chrome DevTools MCP, `waitForStableDom: false`",
			kind:    tunedPeer,
			dialect: devtoolsDialect(false),
			launch:  launchDevtools,
			only:    []string{"evaluate"},
		},
		{
			name:    "agent-browser-tuned",
			title:   "agent-browser, `batch`",
			kind:    tunedPeer,
			dialect: agentBrowserDialect(true),
			launch:  launchAgentBrowser("--tools", "core,debug"),
			only:    []string{"flow", "fill"},
		},
	}
}

func launchPitwall(flags ...string) func(*lab, string) (argv, env []string) {
	return func(l *lab, dir string) (argv, env []string) {
		return slices.Concat([]string{l.pitwall, "mcp"}, flags),
			[]string{"PITWALL_HOME=" + filepath.Join(dir, "pitwall"), "PITWALL_PORT=0", "PITWALL_HEADLESS=true", "CHROME_PATH=" + l.chrome}
	}
}

func launchPlaywright(flags ...string) func(*lab, string) (argv, env []string) {
	return func(l *lab, _ string) (argv, env []string) {
		return slices.Concat([]string{filepath.Join(l.packages, ".bin", "playwright-mcp"),
			"--headless", "--isolated", "--executable-path", l.chrome}, flags), nil
	}
}

func launchDevtools(l *lab, _ string) (argv, env []string) {
	return []string{filepath.Join(l.packages, ".bin", "chrome-devtools-mcp"), "--headless", "--isolated", "--executablePath", l.chrome,
		"--no-usage-statistics", "--no-performance-crux"}, []string{"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1"}
}

func launchAgentBrowser(flags ...string) func(*lab, string) (argv, env []string) {
	return func(l *lab, dir string) (argv, env []string) {
		return slices.Concat([]string{l.agentBrowser(), "mcp"}, flags), []string{"AGENT_BROWSER_NO_VERSION_CHECK=1",
			"AGENT_BROWSER_EXECUTABLE_PATH=" + l.chrome, "AGENT_BROWSER_SOCKET_DIR=" + dir}
	}
}
