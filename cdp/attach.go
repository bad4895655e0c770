package cdp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	probeLimit = 10 * time.Second
	// browserPath is the start of the address of a whole browser, not of a tab.
	browserPath = "/devtools/browser"
)

var errNoVersionPage = errors.New("/json/version answered 404")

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

// schemeAndHost leaves out the parts of an address where services put their keys.
func schemeAndHost(u *url.URL) string { return u.Scheme + "://" + u.Host }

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
		return fmt.Errorf("could not attach to %s: %w. Check that Chrome runs with --remote-debugging-port and its own --user-data-dir", schemeAndHost(u), err)
	}
	b.Info.Kind = Attached
	b.Info.Remote = !isLoopback(u.Hostname())
	if err := b.greet(ctx, link); err != nil {
		return fmt.Errorf("%s does not speak the DevTools protocol: %w", schemeAndHost(u), err)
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
		root.Scheme = strings.Replace(u.Scheme, "ws", "http", 1)
		root.Path = ""
		u = &root
	}
	socket, err := probe(ctx, u, headers)
	if errors.Is(err, errNoVersionPage) {
		// Debugging switched on at chrome://inspect serves the socket alone.
		socket = socketOn(u, u.JoinPath(browserPath))
		err = nil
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
	u.Scheme = strings.Replace(base.Scheme, "http", "ws", 1)
	u.Path = socket.Path
	u.RawPath = ""
	if socket.RawQuery != "" {
		u.RawQuery = socket.RawQuery
	}
	return &u
}
