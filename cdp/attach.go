package cdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/cdp/internal/profile"
	"github.com/pitwall-dev/pitwall/cdp/internal/system"
)

const (
	probeLimit = 10 * time.Second
	// browserPath is the start of the address of a whole browser, not of a tab.
	browserPath = "/devtools/browser"
	// customaryPort is where guides tell people to open remote debugging.
	customaryPort = "9222"
)

var (
	errNoVersionPage = errors.New("/json/version answered 404")
	errNoConsent     = errors.New("Chrome did not let Pitwall in. If it asks whether to allow remote debugging, press Allow, then try again") //nolint:staticcheck // a name
)

// parseEndpoint reads a URL, a host and port, or a bare port.
func parseEndpoint(endpoint string) (*url.URL, error) {
	text := endpoint
	if _, err := strconv.Atoi(text); err == nil {
		text = "127.0.0.1:" + text
	}
	bare := !strings.Contains(text, "://")
	if bare {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || bare && u.Port() == "" {
		return nil, errors.New("is not a port, a host:port, or an http, https, ws or wss URL")
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return nil, fmt.Errorf("has the port %s; ports run from 1 to 65535", u.Port())
	}
	switch u.Scheme {
	case "http", "https", "ws", "wss":
	default:
		return nil, fmt.Errorf("has the scheme %s; use http, https, ws or wss", u.Scheme)
	}
	if strings.HasPrefix(u.Path, "/devtools/page/") {
		return nil, fmt.Errorf("is the address of one tab; give the browser's, http://%s", u.Host)
	}
	return u, nil
}

// shown leaves out the parts of an address where services put their keys.
func shown(u *url.URL) string { return u.Scheme + "://" + u.Host }

func isLoopback(host string) bool {
	ip := net.ParseIP(host)
	return strings.EqualFold(host, "localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

func (b *Browser) attach(ctx context.Context, o Options) error {
	u, err := parseEndpoint(o.Endpoint)
	if err != nil {
		return err
	}
	link, err := connect(ctx, u, o.Headers)
	if err != nil {
		return fmt.Errorf("could not attach to %s: %w. Check that Chrome runs with --remote-debugging-port and its own --user-data-dir", shown(u), err)
	}
	b.Info.Kind, b.Info.Remote = Attached, !isLoopback(u.Hostname())
	if err := b.greet(ctx, link); err != nil {
		return fmt.Errorf("%s does not speak the DevTools protocol: %w", shown(u), err)
	}
	return nil
}

func connect(ctx context.Context, u *url.URL, headers map[string]string) (transport, error) {
	if strings.HasPrefix(u.Scheme, "ws") {
		link, err := dial(ctx, u.String(), headers)
		if !isStatus(err, http.StatusNotFound) || u.Path != "" && u.Path != "/" && !strings.HasPrefix(u.Path, browserPath) {
			return link, err
		}
		// Chrome's path changes at every start: ask for the present one.
		root := *u
		root.Scheme, root.Path = strings.Replace(u.Scheme, "ws", "http", 1), ""
		u = &root
	}
	socket, err := probe(ctx, u, headers)
	if errors.Is(err, errNoVersionPage) {
		// Debugging switched on at chrome://inspect serves the socket alone.
		socket, err = socketOn(u, u.JoinPath(browserPath)), nil
	}
	if err != nil {
		return nil, err
	}
	return dial(ctx, socket.String(), headers)
}

// probe asks a debugging port for the address of its WebSocket.
func probe(ctx context.Context, u *url.URL, headers map[string]string) (*url.URL, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, probeLimit, fmt.Errorf("no answer in %s", probeLimit))
	defer cancel()
	page := u
	if !strings.HasSuffix(u.Path, "/json/version") {
		page = u.JoinPath("json/version")
	}
	status, body, err := request(ctx, http.MethodGet, page, headers, nil)
	switch {
	case err != nil:
		return nil, err
	case status == http.StatusNotFound:
		return nil, errNoVersionPage
	case status != http.StatusOK:
		return nil, fmt.Errorf("/json/version answered %d %s", status, http.StatusText(status))
	}
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	_ = decode(body, &version) // an empty address is reported next
	socket, err := url.Parse(version.Socket)
	if err != nil || socket.Host == "" {
		return nil, errors.New("/json/version names no WebSocket, so this is not a Chrome")
	}
	// Behind a tunnel or a container's port, Chrome names an address of its own side.
	if isLoopback(socket.Hostname()) || socket.Host == u.Host {
		return socketOn(u, socket), nil
	}
	return socket, nil
}

// socketOn is socket's path, reached the way that base was.
func socketOn(base, socket *url.URL) *url.URL {
	u := *base
	u.Scheme, u.Path, u.RawPath = strings.Replace(base.Scheme, "http", "ws", 1), socket.Path, ""
	if socket.RawQuery != "" {
		u.RawQuery = socket.RawQuery
	}
	return &u
}

func request(ctx context.Context, method string, u *url.URL, headers map[string]string, body io.Reader) (int, []byte, error) {
	req, err := http.NewRequestWithContext(ctx, method, u.String(), body)
	if err != nil {
		return 0, nil, withoutURL(err)
	}
	req.Header = header(headers)
	req.Host = req.Header.Get("Host")
	if body != nil {
		req.Header.Set("Content-Type", "application/json; charset=utf-8")
	}
	response, err := newClient().Do(req)
	if err != nil {
		return 0, nil, withoutURL(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	return response.StatusCode, data, err
}

// runningChromes lists where a debuggable Chrome may be, most certain first.
func runningChromes(o Options) (endpoints []string) {
	dirs := []string{o.UserDataDir}
	var ports []string
	if o.UserDataDir == "" {
		dirs = nil
		for _, product := range system.Products(runtime.GOOS, os.Getenv) {
			dirs = append(dirs, product.DataDirs...)
		}
	}
	for _, running := range system.Debuggable("/proc") {
		switch {
		case o.UserDataDir != "" && !sameFile(running.DataDir, o.UserDataDir), profile.IsTemporary(running.DataDir):
		case running.Port == "0":
			dirs = append(dirs, running.DataDir)
		default:
			ports = append(ports, running.Port)
		}
	}
	for _, dir := range dirs {
		if address, err := activePort(dir); err == nil {
			endpoints = append(endpoints, address)
		}
	}
	if o.UserDataDir == "" {
		ports = append(ports, customaryPort)
	}
	return append(endpoints, ports...)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (b *Browser) attachToFirst(ctx context.Context, endpoints []string) error {
	for _, endpoint := range endpoints {
		u, err := parseEndpoint(endpoint)
		if err != nil {
			continue
		}
		var link transport
		if u.Scheme == "ws" {
			// Exactly as announced: a stale file's port may be another browser's now.
			link, err = dial(ctx, u.String(), nil)
		} else {
			link, err = connect(ctx, u, nil)
		}
		switch {
		case err == nil:
			b.Info.Kind = Attached
			b.note("Attached to the browser on %s.", u.Host)
			return b.greet(ctx, link)
		case isStatus(err, http.StatusForbidden), errors.Is(ctx.Err(), context.DeadlineExceeded):
			return errNoConsent
		case ctx.Err() != nil:
			return context.Cause(ctx)
		}
	}
	return errors.New("no running Chrome has remote debugging switched on. In Chrome 144 or later, switch it on at " +
		"chrome://inspect/#remote-debugging; or start Chrome with --remote-debugging-port=9222 and its own --user-data-dir; or use --extension")
}
