package cdp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/pitwall-dev/pitwall/cdp/internal/system"
)

// driver is a W3C WebDriver endpoint.
type driver struct {
	url     *url.URL
	headers map[string]string
}

type driverSession struct {
	ID           string `json:"sessionId"`
	Capabilities struct {
		CDP    string        `json:"se:cdp"`
		Chrome vendorOptions `json:"goog:chromeOptions"`
		Edge   vendorOptions `json:"ms:edgeOptions"`
	} `json:"capabilities"`
}

type vendorOptions struct {
	DebuggerAddress string `json:"debuggerAddress"`
}

func (b *Browser) borrow(ctx context.Context, o Options) error {
	u, err := parseEndpoint(o.WebDriver)
	if err != nil {
		return err
	}
	d := driver{u, o.Headers}
	b.Info.Kind = WebDriver
	b.Info.Remote = !isLoopback(u.Hostname())
	b.Info.Headless = o.Headless
	if !b.Info.Remote && !o.Headless {
		if _, ok := system.Display(os.Environ()); !ok {
			b.Info.Headless = true
			b.note("No display was found, so Chrome runs headless.")
		}
	}
	session, err := d.newSession(ctx, capabilities(o, b.Info))
	if err != nil {
		return fmt.Errorf("the WebDriver at %s gave no browser: %w", schemeAndHost(u), err)
	}
	b.onClose(func() error { return d.endSession(session.ID) })
	link, err := d.connect(ctx, session)
	if err == nil {
		err = b.greet(ctx, link)
	}
	if err != nil {
		return fmt.Errorf("the WebDriver at %s gave a browser that cannot be reached over CDP: %w", schemeAndHost(u), err)
	}
	b.onClose(d.keepAlive(session.ID))
	if !o.NoStealth {
		b.hideHeadless()
	}
	return nil
}

func capabilities(o Options, info Info) any {
	// A driver waits for a first window.
	args := slices.DeleteFunc(chromeArgs(o, info.Headless, isRoot() && !info.Remote), func(arg string) bool { return arg == "--no-startup-window" })
	vendor := map[string]any{"args": args}
	if !o.NoStealth {
		vendor["excludeSwitches"] = []string{"enable-automation"}
	}
	if o.Chrome != "" && !info.Remote {
		vendor["binary"] = o.Chrome
	}
	return map[string]any{"capabilities": map[string]any{
		// Dialogs are the agent's to answer.
		"alwaysMatch": map[string]any{"unhandledPromptBehavior": "ignore", "acceptInsecureCerts": o.IgnoreHTTPSErrors},
		"firstMatch": []map[string]any{
			{"browserName": "chrome", "goog:chromeOptions": vendor},
			{"browserName": "MicrosoftEdge", "ms:edgeOptions": vendor},
		},
	}}
}

// newSession outlasts a cancellation by a little: a session whose id was never
// heard cannot be ended.
func (d driver) newSession(ctx context.Context, capabilities any) (session driverSession, err error) {
	patient, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer cancel(nil)
	watcher.Go(func() {
		select {
		case <-patient.Done():
		case <-ctx.Done():
			select {
			case <-patient.Done():
			case <-time.After(stopGrace):
				cancel(context.Cause(ctx))
			}
		}
	})
	if err = d.do(patient, http.MethodPost, "session", capabilities, &session); err == nil && session.ID == "" {
		err = errors.New("its answer has no session id")
	}
	return session, err
}

func (d driver) connect(ctx context.Context, s driverSession) (transport, error) {
	if socket, err := url.Parse(s.Capabilities.CDP); err == nil && socket.Host != "" {
		// A grid relays CDP itself, and often names an address inside its own network.
		link, err := dial(ctx, socketOn(d.url, socket).String(), d.headers)
		if err != nil && socket.Host != d.url.Host {
			return dial(ctx, socket.String(), nil)
		}
		return link, err
	}
	host, port, err := net.SplitHostPort(cmp.Or(s.Capabilities.Chrome.DebuggerAddress, s.Capabilities.Edge.DebuggerAddress))
	if err != nil {
		return nil, errors.New("its capabilities have neither se:cdp nor debuggerAddress")
	}
	if isLoopback(host) {
		host = d.url.Hostname()
	}
	return connect(ctx, &url.URL{Scheme: "http", Host: net.JoinHostPort(host, port)}, nil)
}

// keepAlive stops a grid from reaping the session, which it sees as idle.
func (d driver) keepAlive(id string) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	var pinger sync.WaitGroup
	pinger.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(45 * time.Second):
				_ = d.do(ctx, http.MethodGet, "session/"+id+"/timeouts", nil, nil) // a lost session ends the connection
			}
		}
	})
	return func() error {
		cancel()
		pinger.Wait()
		return nil
	}
}

func (d driver) endSession(id string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	err := d.do(ctx, http.MethodDelete, "session/"+id, nil, nil)
	if err != nil && !strings.Contains(err.Error(), "invalid session id") {
		return fmt.Errorf("could not end WebDriver session %s: %w", id, err)
	}
	return nil
}

func (d driver) do(ctx context.Context, method, path string, params, value any) error {
	var body io.Reader
	if params != nil {
		data, err := json.Marshal(params)
		if err != nil {
			return err
		}
		body = bytes.NewReader(data)
	}
	status, data, err := request(ctx, method, d.url.JoinPath(path), d.headers, body)
	if err != nil {
		return err
	}
	type envelope struct {
		Value any `json:"value"`
	}
	if status != http.StatusOK {
		var failure struct {
			Error   string `json:"error"`
			Message string `json:"message"`
		}
		if decode(data, &envelope{&failure}) != nil || failure.Error == "" {
			return fmt.Errorf("it answered %d %s", status, http.StatusText(status))
		}
		return fmt.Errorf("%s: %.400s", failure.Error, strings.TrimPrefix(failure.Message, failure.Error+": "))
	}
	if value != nil && decode(data, &envelope{value}) != nil {
		return errors.New("its answer is not WebDriver's JSON")
	}
	return nil
}
