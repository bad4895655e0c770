package main

import (
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
)

//go:embed scripts/checkout.mjs
var checkoutScript []byte

// scriptRuns is how often a turn runs the script. The first run warms Node and the browser up.
const scriptRuns = 3

// scriptWork runs one Playwright script on Pitwall's endpoint, and on a Chrome's own port.
func scriptWork(t *turn) {
	endpoint, done := t.cdpAddress()
	defer done()
	path := filepath.Join(t.instance.dir, "checkout.mjs")
	t.must(os.WriteFile(path, checkoutScript, 0o600))
	fields := address(1, func(label string) string { return label })
	values := map[string]string{}
	for _, f := range fields {
		values[f.label] = f.value
	}
	encoded, _ := json.Marshal(values) // strings
	argv := []string{"node", path, t.lab.packages, endpoint, orderNote}
	var visits []*visit
	for range scriptRuns {
		v := t.lab.site.visit("checkout")
		visits = append(visits, v)
		argv = append(argv, v.url)
	}
	if t.err != nil {
		return
	}
	node := t.instance.command(argv...)
	node.Env = append(node.Environ(), "FIELDS="+string(encoded))
	out, err := node.CombinedOutput()
	times := strings.Fields(string(out))
	t.check(err == nil && len(times) == scriptRuns, "the script failed (%v):\n%.2000s", err, out)
	for i := 1; i < scriptRuns && t.err == nil; i++ {
		took, err := strconv.ParseFloat(times[i], 64)
		t.must(err)
		t.ordered(visits[i], fields)
		t.record("script", took)
	}
}

func (t *turn) must(err error) { t.check(err == nil, "%w", err) }

// cdpAddress is where a script finds the contestant's browser. The floor's is on a pipe, so it gets another.
func (t *turn) cdpAddress() (address string, done func()) {
	s := t.instance
	if t.isPitwall() {
		out, err := s.command(s.argv[0], "endpoint").Output()
		t.must(err)
		return strings.TrimSpace(string(out)), func() {}
	}
	profile := filepath.Join(s.dir, "profile")
	options := cdp.Options{Chrome: t.lab.chrome, Headless: true, NoStealth: true, Transport: "port", UserDataDir: profile, Env: s.env}
	browser, err := cdp.Open(t.ctx, options)
	if t.must(err); err != nil {
		return "", func() {}
	}
	port, err := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	t.must(err)
	return "ws://127.0.0.1:" + strings.Join(strings.Fields(string(port)), ""), func() { _ = browser.Close() }
}
