package config

import (
	"path/filepath"
	"strings"
)

// scope says what becomes of a setting when the workbench is already running.
type scope int

const (
	ofWorkbench scope = iota // fixed at the start; another value is reported
	ofBrowser                // names the browser; another value is an error
	ofAgent                  // a relay applies it to its own agent
)

// setting is one flag, with its variable and its key in config.toml.
type setting struct {
	name  string
	scope scope
	value value
	// help has the name of the flag's argument in backquotes.
	help string
}

func (s setting) key() string      { return strings.ReplaceAll(s.name, "-", "_") }
func (s setting) variable() string { return "PITWALL_" + strings.ToUpper(s.key()) }

// settings is the one table behind flags, variables and the file.
func (c *Config) settings() []setting {
	o := &c.options
	b := &c.options.Browser
	g := &c.options.Grants
	return []setting{
		{"name", ofWorkbench, text{&c.Name, workbenchName}, "`NAME` of the workbench; each has its own browser"},
		{"port", ofWorkbench, port{&c.Port}, "HTTP `PORT` on loopback, or the next free one; 0 is any"},
		{"no-record", ofWorkbench, toggle{&c.noRecord}, "keep no recordings"},
		{"keep-for", ofWorkbench, age{&c.Retention.MaxAge}, "remove recordings older than `AGE`; 0 is no limit"},
		{"keep-size", ofWorkbench, size{&c.Retention.MaxSize}, "remove the oldest recordings beyond this `SIZE` in all; 0 is no limit"},
		{"verbose", ofWorkbench, toggle{&c.Verbose}, "log in detail"},
		{"linger", ofWorkbench, duration{&c.Linger, true}, "`DURATION` for which a background workbench outlives its last agent and viewer"},
		{"idle", ofWorkbench, duration{&c.Idle, false}, "`DURATION` without a call that ends an HTTP agent or a script session"},

		{"headless", ofWorkbench, toggle{&b.Headless}, "hide the browser (automatic without a display)"},
		{"chrome", ofBrowser, text{&b.Chrome, program}, "`PATH` of the browser to launch; a script will do"},
		{"chrome-arg", ofWorkbench, list{&b.Args, splitFlags, nil}, "extra `ARG` for the browser (repeatable)"},
		{"chrome-env", ofWorkbench, list{&b.Env, splitOn(","), nil}, "pass `NAME`, PREFIX* or NAME=value to the browser (repeatable)"},
		{"load-extension", ofWorkbench, list{&b.Unpacked, filepath.SplitList, absolute}, "load the unpacked extension in this `DIR` (repeatable)"},
		{"transport", ofWorkbench, text{&b.Transport, oneOf("pipe", "port")}, "talk to a launched browser over `pipe|port`"},
		{"user-data-dir", ofBrowser, text{&b.UserDataDir, absolute}, "profile `DIR` to use and keep"},
		{"profile", ofBrowser, text{&b.Profile, nil}, "start on a copy of your Chrome profile `NAME`"},
		{"cdp", ofBrowser, text{&b.Endpoint, nil}, "attach to the browser at this `URL` or port"},
		{"cdp-header", ofWorkbench, list{&c.headers, splitOn("\n"), header}, "send `\"Name: value\"` to --cdp or --webdriver (repeatable)"},
		{"attach", ofBrowser, toggle{&b.Attach}, "attach to a running Chrome that has remote debugging on"},
		{"extension", ofBrowser, toggle{&b.Extension}, "drive your everyday browser through Pitwall's extension"},
		{"webdriver", ofBrowser, text{&b.WebDriver, nil}, "ask the WebDriver endpoint at this `URL` for a browser"},
		{"no-stealth", ofWorkbench, toggle{&b.NoStealth}, "leave navigator.webdriver true"},
		{"ignore-https-errors", ofWorkbench, toggle{&b.IgnoreHTTPSErrors}, "accept bad certificates"},
		{"no-settle-hook", ofWorkbench, toggle{&o.NoSettleHook}, "keep the timer and fetch wrappers out of pages"},

		{"ask", ofAgent, text{&o.Ask, oneOf(AskModes()...)}, "calls that wait for approval: `none|risky|actions|all`"},
		{"hold", ofAgent, duration{&o.Hold, false}, "`DURATION` for which a call waits for you before it answers \"held\""},
		{"rule", ofWorkbench, list{&o.Rules, splitOn("\n"), rule}, "allow, ask or deny `RULE` (repeatable)"},
		{"allow-origin", ofWorkbench, list{&o.AllowOrigins, splitOn(", \n"), origin}, "let pages load this `ORIGIN` and no others (repeatable)"},
		{"secrets", ofAgent, text{&c.secretsFile, absolute}, "`FILE` of NAME=value lines for {{secret:NAME}}"},
		{"allow-file", ofAgent, toggle{&g.AllowFile}, "allow file: and chrome: URLs"},
		{"allow-cdp", ofAgent, toggle{&g.AllowCDP}, "add the raw cdp tool"},
		{"tools", ofAgent, text{&g.Tools, oneOf("all", "core")}, "offer `all|core` tools"},
		{"isolated", ofAgent, toggle{&c.Isolated}, "give each agent its own cookies and storage"},
		{"pause-on-friction", ofWorkbench, toggle{&o.PauseOnFriction}, "pause an agent that seems stuck"},
		{"transcripts", ofWorkbench, toggle{&o.Transcripts}, "show each call's prompt, words and tokens from Claude Code's and Codex's files"},
		{"friction-log", ofWorkbench, toggle{&o.FrictionLog}, "count where agents get stuck, on this machine"},

		{"upload-dir", ofAgent, list{&g.UploadDirs, filepath.SplitList, absolute}, "`DIR` that files may be uploaded from (repeatable)"},
		{"output-dir", ofWorkbench, text{&o.OutputDir, absolute}, "`DIR` in which tools save files"},
		{"download-dir", ofWorkbench, text{&o.DownloadDir, absolute}, "`DIR` that keeps downloads (default: a temporary one)"},
		{"download-hash", ofWorkbench, toggle{&o.DownloadHash}, "report each download's SHA-256"},
		{"download-naming", ofWorkbench, text{&o.DownloadNaming, oneOf("suggested", "guid")}, "name downloads by `suggested|guid`"},
	}
}

// AskModes lists the ask modes from the most lenient to the strictest.
func AskModes() []string { return []string{"none", "risky", "actions", "all"} }
