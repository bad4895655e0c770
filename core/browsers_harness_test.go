package core_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

// asTheUserStartsIt drops the switches that keep background tabs running, which
// an everyday browser does not have.
const asTheUserStartsIt = `#!/bin/sh
for arg; do
	shift
	case $arg in
	--disable-background-timer-throttling | --disable-*backgrounding* | --disable-back-forward-cache) ;;
	--disable-ipc-flooding-protection | --allow-pre-commit-input | --disable-hang-monitor) ;;
	--disable-features=*) set -- "$@" "$(echo "$arg" | sed 's/BackForwardCache,PaintHolding,//')" ;;
	*) set -- "$@" "$arg" ;;
	esac
done
exec %q "$@"
`

// everyday is the user's own visible browser, with the user's hand on it.
type everyday struct {
	*cdp.Browser
	t *testing.T
	// reach is how a workbench gets to it.
	reach     cdp.Options
	downloads string
	options   cdp.Options
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runBeside runs a program for the length of the test, and returns its output.
func runBeside(t *testing.T, name string, args ...string) *bufio.Scanner {
	cmd := exec.Command(name, args...)
	out, err := cmd.StdoutPipe()
	succeeds(t, err)
	succeeds(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	return bufio.NewScanner(out)
}

func startEveryday(t *testing.T, kind cdp.Kind) *everyday {
	home, data := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	u := &everyday{t: t, downloads: filepath.Join(home, "Downloads")}
	succeeds(t, os.Mkdir(u.downloads, 0o700))
	chrome, err := cdp.Find("")
	succeeds(t, err)
	script := filepath.Join(home, "chrome")
	succeeds(t, os.WriteFile(script, fmt.Appendf(nil, asTheUserStartsIt, chrome), 0o700))
	display := runBeside(t, "Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-nolisten", "unix")
	display.Scan()

	u.options = cdp.Options{Chrome: script, UserDataDir: data, Env: []string{"DISPLAY=:" + display.Text()}}
	if kind == cdp.Extension {
		u.reach = cdp.Options{Extension: true, StateDir: home}
		dir, err := cdp.WriteExtension(home, false)
		succeeds(t, err)
		u.options.Args = []string{"--load-extension=" + dir, "--disable-extensions-except=" + dir}
	} else {
		u.reach, u.options.Transport = cdp.Options{Attach: true, UserDataDir: data}, "port"
	}
	u.start()
	t.Cleanup(func() { succeeds(t, u.Close()) })
	return u
}

func (u *everyday) start() {
	var err error
	u.Browser, err = cdp.Open(context.Background(), u.options)
	succeeds(u.t, err)
}

func (u *everyday) do(session, method string, params testkit.Args) (result testkit.Args) {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), testkit.Patience)
	defer cancel()
	succeeds(u.t, u.Call(ctx, session, method, params, &result))
	return result
}

// opens puts a tab in front, and returns a way to run JavaScript in it.
func (u *everyday) opens(url string) (eval func(expression string) string) {
	id := u.do("", "Target.createTarget", testkit.Args{"url": url})["targetId"]
	session := u.do("", "Target.attachToTarget", testkit.Args{"targetId": id, "flatten": true})["sessionId"].(string)
	eval = func(expression string) string {
		result := u.do(session, "Runtime.evaluate", testkit.Args{"expression": expression, "returnByValue": true})
		return fmt.Sprint(result["result"].(testkit.Args)["value"])
	}
	testkit.Eventually(u.t, "the user's tab", func() bool { return strings.HasSuffix(eval(`location.href + document.readyState`), url+"complete") })
	return eval
}

func startChromedriver(t *testing.T) (url string) {
	for out := runBeside(t, "chromedriver", "--port=0"); out.Scan(); {
		if _, port, ok := strings.Cut(out.Text(), "started successfully on port "); ok {
			return "http://127.0.0.1:" + strings.TrimSuffix(port, ".")
		}
	}
	t.Fatal("chromedriver did not start")
	return ""
}
