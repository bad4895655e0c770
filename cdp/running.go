package cdp

import (
	"context"
	"errors"
	"net/http"
	"os"
	"runtime"

	"github.com/pitwall-dev/pitwall/cdp/internal/profile"
	"github.com/pitwall-dev/pitwall/cdp/internal/system"
)

// customaryPort is where guides tell people to open remote debugging.
const customaryPort = "9222"

var errNoConsent = errors.New("Chrome did not let Pitwall in. If it asks whether to allow remote debugging, press Allow, then try again") //nolint:staticcheck // a name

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
