//go:build unix

package e2e

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// killChrome kills the renderers that use a profile folder, or else all its processes.
func killChrome(t *testing.T, profile string, renderers bool) {
	t.Helper()
	out, err := exec.Command("ps", "-axww", "-o", "pid,args").Output()
	if err != nil {
		t.Fatal(err)
	}
	killed := 0
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, "--user-data-dir="+profile) && strings.Contains(line, "--type=renderer") == renderers && (renderers || !strings.Contains(line, "--type=")) {
			pid, _ := strconv.Atoi(strings.Fields(line)[0])
			if syscall.Kill(pid, syscall.SIGKILL) == nil {
				killed++
			}
		}
	}
	if killed == 0 {
		t.Fatal("no process has the profile")
	}
}

func TestAKilledRendererOrChromeIsNamedAndTheNextCallWorks(t *testing.T) {
	profile := t.TempDir()
	p := startProving(t, "--user-data-dir", profile)
	began := p.signal("/began")
	endless := Args{"expression": `fetch("/began"), new Promise(() => {})`, "timeout": 60000}

	p.stillWorks()
	call := p.agent.Begins("evaluate", endless)
	began()
	killChrome(t, profile, true)
	p.names(call, "page_crashed", "t1", "may have taken effect")
	p.clicks("button").FailsWith("page_crashed", "Nothing was done")
	p.agent.Calls("tab_status", nil).Has("crashed")
	p.agent.Calls("navigate", Args{"action": "reload"}).Has(`button "Alive"`)

	call = p.agent.Begins("evaluate", endless)
	began()
	killChrome(t, profile, false)
	p.names(call, "browser_restarted", "t1 "+p.url+"/alive", "may have taken effect")
	p.stillWorks()

	killChrome(t, profile, false)
	Eventually(t, "the browser to be missed", func() bool { return fullStatus(p.home).Browser == "" })
	p.human.Sees("The browser went away")
	p.clicks("button").FailsWith("browser_restarted", "t2 "+p.url+"/alive", "Nothing was done")
	p.ends("page_crashed", "browser_restarted")
}
