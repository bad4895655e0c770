package cdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/coder/websocket"
)

// activePortFile is where Chrome writes the port and path it listens on.
const activePortFile = "DevToolsActivePort"

// activePort returns the WebSocket address that the Chrome using dir announced.
// The file outlives Chrome, so the address may be stale.
func activePort(dir string) (string, error) {
	file := filepath.Join(dir, activePortFile)
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	if fields := strings.Fields(string(data)); len(fields) == 2 && strings.HasPrefix(fields[1], "/") {
		if port, err := strconv.ParseUint(fields[0], 10, 16); err == nil {
			return fmt.Sprintf("ws://127.0.0.1:%d%s", port, fields[1]), nil
		}
	}
	return "", fmt.Errorf("%s does not hold a port and a path", file)
}

// newClient keeps no idle connections and follows no redirects, which would
// carry the user's headers elsewhere. Go bypasses proxies for loopback.
func newClient() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func header(headers map[string]string) http.Header {
	h := http.Header{}
	for name, value := range headers {
		h.Set(name, value)
	}
	return h
}

func dial(ctx context.Context, address string, headers map[string]string) (transport, error) {
	h := header(headers)
	//nolint:bodyclose // the library owns the body
	ws, response, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: newClient(), HTTPHeader: h, Host: h.Get("Host")})
	if err != nil && response != nil && response.StatusCode != http.StatusSwitchingProtocols {
		return nil, statusError(response.StatusCode)
	}
	if err != nil {
		return nil, withoutURL(err)
	}
	ws.SetReadLimit(-1)
	return socketLink{ws}, nil
}

// statusError is a refused WebSocket handshake.
type statusError int

func (e statusError) Error() string {
	return fmt.Sprintf("its WebSocket answered %d %s", int(e), http.StatusText(int(e)))
}

func isStatus(err error, status int) bool { return errors.Is(err, statusError(status)) }

// withoutURL drops the address from an error, because it may hold a key.
func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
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
