package testkit

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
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

// Everyday is the user's own visible browser, with the user's hand on it.
type Everyday struct {
	*cdp.Browser
	// Reach is how a workbench gets to it.
	Reach cdp.Options
	// Downloads is the user's download folder.
	Downloads string

	t       testing.TB
	options cdp.Options
}

// Succeeds ends the test at an error.
func Succeeds(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runDuringTest runs a program for the length of the test, and returns its output.
func runDuringTest(t testing.TB, name string, args ...string) *bufio.Scanner {
	cmd := exec.Command(name, args...)
	out, err := cmd.StdoutPipe()
	Succeeds(t, err)
	Succeeds(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	return bufio.NewScanner(out)
}

// StartEveryday starts a browser, with a home and a display of its own, for a
// workbench to attach to or to reach through the extension.
func StartEveryday(t testing.TB, kind cdp.Kind, opts cdp.Options) *Everyday {
	home := t.TempDir()
	u := &Everyday{t: t, Downloads: filepath.Join(home, "Downloads"), options: opts}
	Succeeds(t, os.Mkdir(u.Downloads, 0o700))
	chrome, err := cdp.Find("")
	Succeeds(t, err)
	o := &u.options
	o.Chrome = filepath.Join(home, "chrome")
	o.Args = append(o.Args, loopbackOnly)
	Succeeds(t, writeProgram(o.Chrome, fmt.Appendf(nil, asTheUserStartsIt, chrome)))
	display := runDuringTest(t, "Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-nolisten", "unix")
	display.Scan()
	o.Env = []string{"DISPLAY=:" + display.Text(), "HOME=" + home, "XDG_CONFIG_HOME="}
	if o.UserDataDir == "" {
		o.UserDataDir = t.TempDir()
	}
	if kind == cdp.Extension {
		u.Reach = cdp.Options{Extension: true, StateDir: home}
		dir, err := cdp.WriteExtension(home, false)
		Succeeds(t, err)
		o.Args = append(o.Args, "--load-extension="+dir, "--disable-extensions-except="+dir)
	} else {
		u.Reach = cdp.Options{Attach: true, UserDataDir: o.UserDataDir}
		o.Transport = "port"
	}
	u.Start()
	t.Cleanup(func() { Succeeds(t, u.Close()) })
	return u
}

// Start starts the browser again after it was closed.
func (u *Everyday) Start() {
	var err error
	u.Browser, err = cdp.Open(context.Background(), u.options)
	Succeeds(u.t, err)
}

func (u *Everyday) do(session, method string, params Args) (result Args) {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	Succeeds(u.t, u.Call(ctx, session, method, params, &result))
	return result
}

// Opens puts a tab in front, and returns a way to run JavaScript in it.
func (u *Everyday) Opens(url string) (eval func(expression string) string) {
	id := u.do("", "Target.createTarget", Args{"url": url})["targetId"]
	session := u.do("", "Target.attachToTarget", Args{"targetId": id, "flatten": true})["sessionId"].(string)
	eval = func(expression string) string {
		result := u.do(session, "Runtime.evaluate", Args{"expression": expression, "returnByValue": true})
		return fmt.Sprint(result["result"].(Args)["value"])
	}
	Eventually(u.t, "the user's tab", func() bool { return strings.HasSuffix(eval(`location.href + document.readyState`), url+"complete") })
	return eval
}

// StartChromedriver runs a WebDriver endpoint for the length of the test.
func StartChromedriver(t testing.TB) (url string) {
	for out := runDuringTest(t, "chromedriver", "--port=0"); out.Scan(); {
		if _, port, ok := strings.Cut(out.Text(), "started successfully on port "); ok {
			return "http://127.0.0.1:" + strings.TrimSuffix(port, ".")
		}
	}
	t.Fatal("chromedriver did not start")
	return ""
}

// browserKinds has the kind of browser of the tests that RunIn is running.
var browserKinds byTest[cdp.Kind]

func browserKind(t testing.TB) cdp.Kind {
	kind, _ := browserKinds.get(t)
	return kind
}

// RunIn runs tests, one after another, with another kind of browser behind Shared
// and Open. In the user's browser, a tab of the user's keeps the agents' in the
// background.
func RunIn(t *testing.T, kind cdp.Kind, tests ...func(*testing.T)) {
	t.Run(string(kind), func(t *testing.T) {
		browserKinds.set(t, kind)
		workbenches.lent.set(t, Open(t, core.Options{DownloadHash: true}))
		for i, test := range tests {
			path := runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name()
			name := path[strings.LastIndex(path, ".")+1:]
			// The extra level waits for a test that calls t.Parallel.
			t.Run(strconv.Itoa(i+1), func(t *testing.T) { t.Run(name, test) })
		}
	})
}

// reach turns the options of a launch into those of the browser that RunIn is using.
func reach(t testing.TB, opts cdp.Options) cdp.Options {
	kind := browserKind(t)
	switch kind {
	case cdp.Attached, cdp.Extension:
		user := StartEveryday(t, kind, opts)
		user.Opens(Serve(t).Page("/", "The user's tab"))
		return user.Reach
	case cdp.WebDriver:
		opts.WebDriver = StartChromedriver(t)
	}
	opts.Headless = true
	opts.Args = append(opts.Args, loopbackOnly)
	return opts
}

// writeProgram writes an executable file. A child that another test starts meanwhile
// would inherit the open file, which could then not be run ("text file busy").
func writeProgram(path string, content []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, 0o700)
}
