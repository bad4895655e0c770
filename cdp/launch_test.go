package cdp

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp/internal/system"
)

func TestLaunchedChromeLooksOrdinaryAndLeavesNothing(t *testing.T) {
	for _, transport := range []string{"pipe", "port"} {
		t.Run(transport, func(t *testing.T) {
			temp, err := os.MkdirTemp("", "t") // short, for Chrome's socket
			must(t, err)
			defer os.RemoveAll(temp)
			t.Setenv("TMPDIR", temp)
			b := open(t, Options{Headless: true, Transport: transport})
			if got := pages(t, b); len(got) != 0 {
				t.Errorf("Chrome started with tabs %v", got)
			}
			page := openTab(t, b, site(t)+"/")
			got := page.eval(`[navigator.webdriver, /Headless/.test(navigator.userAgent + agent.textContent),
				navigator.userAgentData.brands.length > 0, matchMedia("(hover: hover)").matches, innerWidth].join()`)
			if want := "false,false,true,true,1280"; got != want {
				t.Errorf("the page sees %s, want %s", got, want)
			}
			if got := page.eval(`"x".repeat(3e6)`); len(got) != 3e6 {
				t.Errorf("a large reply has %d bytes", len(got))
			}
			must(t, b.Close())
			if left, _ := filepath.Glob(filepath.Join(temp, "pitwall*")); len(left) > 0 || system.Alive(b.Info.PID) {
				t.Errorf("after Close: files %v, running %v", left, system.Alive(b.Info.PID))
			}
			if err := b.Call(t.Context(), "", "Browser.getVersion", nil, nil); !errors.Is(err, ErrClosed) {
				t.Errorf("a call after Close gave %v", err)
			}
		})
	}
}

func TestNoStealthShowsAutomation(t *testing.T) {
	page := openTab(t, open(t, Options{Headless: true, NoStealth: true}), site(t)+"/")
	if got := page.eval(`navigator.webdriver`); got != "true" {
		t.Errorf("navigator.webdriver is %s", got)
	}
}

func TestStartFailureQuotesChrome(t *testing.T) {
	t.Setenv("API_KEY", "secret")
	t.Setenv("WANTED", "yes")
	chrome := script(t, `echo "libnss3.so is missing; key=$API_KEY wanted=$WANTED" >&2; exit 127`)
	for _, transport := range []string{"pipe", "port"} {
		_, err := Open(t.Context(), Options{Chrome: chrome, Headless: true, Transport: transport, Env: []string{"WANTED"}})
		failsWith(t, err, "exit status 127", "libnss3.so is missing; key= wanted=yes")
	}
}

func TestCancelledStartKillsAChromeThatIgnoresSIGTERM(t *testing.T) {
	pidFile := filepath.Join(t.TempDir(), "pid")
	chrome := script(t, `trap "" TERM; echo $$ >`+pidFile+`; while :; do sleep 1; done`)
	ctx, cancel := context.WithCancel(t.Context())
	failed := make(chan error)
	go func() {
		_, err := Open(ctx, Options{Chrome: chrome, Headless: true})
		failed <- err
	}()
	var pid int
	eventually(t, "the script runs", func() bool {
		data, _ := os.ReadFile(pidFile)
		pid, _ = strconv.Atoi(strings.TrimSpace(string(data)))
		return pid != 0
	})
	cancel()
	if err := <-failed; !errors.Is(err, context.Canceled) || system.Alive(pid) {
		t.Errorf("got %v, running %v", err, system.Alive(pid))
	}
}

func TestMissingChromeSaysHowToGetOne(t *testing.T) {
	_, err := Open(t.Context(), Options{Chrome: filepath.Join(t.TempDir(), "chrome")})
	failsWith(t, err, "does not exist", "pitwall doctor --fix")
	_, err = Find(t.TempDir())
	failsWith(t, err, "is not an executable file")
}

func TestChromeMakesNoRequestOfItsOwn(t *testing.T) {
	netLog := filepath.Join(t.TempDir(), "net.json")
	b := open(t, Options{Headless: true, UserDataDir: t.TempDir(), Args: []string{"--log-net-log=" + netLog}})
	url := site(t)
	openTab(t, b, url+"/")
	must(t, b.Close())
	data, err := os.ReadFile(netLog)
	must(t, err)
	requests := regexp.MustCompile(`"url":"(http[^"]*)`).FindAllStringSubmatch(string(data), -1)
	if len(requests) == 0 {
		t.Fatal("the log is empty")
	}
	for _, request := range requests {
		if !strings.HasPrefix(request[1], url) {
			t.Errorf("Chrome asked for %s", request[1])
		}
	}
}
