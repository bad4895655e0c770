package page

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Emulation is what a tab pretends about its surroundings. The zero value
// pretends nothing.
type Emulation struct {
	// Width and Height, if set, replace the device's.
	Width, Height int
	Device        string
	// ColorScheme is light or dark.
	ColorScheme string
	Locale      string
	Offline     bool
}

type device struct {
	width, height int
	density       float64
	// userAgent has {chrome} for the browser's own name and version.
	userAgent string
}

func devices() map[string]device {
	const safari = " AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
	const iPhone = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X)" + safari
	const android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) {chrome} Mobile Safari/537.36"
	return map[string]device{
		"iphone":    {393, 852, 3, iPhone},
		"iphone se": {375, 667, 2, iPhone},
		"ipad":      {820, 1180, 2, "Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X)" + safari},
		"pixel":     {412, 915, 2.625, android},
		"galaxy":    {360, 780, 3, android},
	}
}

// DeviceNamed returns the device that a name such as "iPhone 15" or "mobile"
// stands for, or "" for a desktop.
func DeviceNamed(name string) (string, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	name = cmp.Or(map[string]string{"mobile": "pixel", "phone": "pixel", "android": "pixel", "tablet": "ipad"}[name], name)
	if name == "" || name == "desktop" || name == "none" {
		return "", nil
	}
	known := slices.Sorted(maps.Keys(devices()))
	for _, family := range slices.Backward(known) {
		if strings.Contains(name, family) {
			return family, nil
		}
	}
	return "", fault.New(fault.InvalidArgs, "device must be one of %s or desktop. For another size, use viewport.", strings.Join(known, ", "))
}

// Size is the viewport that is pretended, or zeros.
func (e Emulation) Size() (width, height int) {
	d := devices()[e.Device]
	return cmp.Or(e.Width, d.width), cmp.Or(e.Height, d.height)
}

// Emulate has the tab pretend, in frames and workers to come as well. It does
// not wait, and may run on the CDP reader.
func (t *Tab) Emulate(e Emulation) { t.browser.update(func() { t.emulate(e) }) }

// Reemulate is Emulate for a tab that is at work, and returns once it is done.
func (t *Tab) Reemulate(ctx context.Context, e Emulation) error {
	if locked(t, func() bool { return t.emulation == e }) {
		return nil
	}
	var sent []*cdp.Pending
	if err := t.betweenShots(ctx, func() { sent = t.emulate(e) }); err != nil {
		t.Emulate(e)
		return err
	}
	for _, p := range sent {
		if err := t.Wait(ctx, t.Session(), p, nil); err != nil {
			return err
		}
	}
	return nil
}

// emulate returns what it sent to the main frame. It runs under the browser's lock.
func (t *Tab) emulate(e Emulation) []*cdp.Pending {
	was := t.emulation
	t.emulation = e
	for session, owner := range t.browser.sessions {
		if owner == t && session != t.session {
			t.emulateIn(session, was)
		}
	}
	return t.emulateIn(t.session, was)
}

// emulateIn sends a session what differs from was. It runs under the browser's lock.
func (t *Tab) emulateIn(session string, was Emulation) []*cdp.Pending {
	var sent []*cdp.Pending
	send := func(method string, params Params) { sent = append(sent, t.browser.Send(session, method, params)) }
	e := t.emulation
	d := devices()[e.Device]
	if session == t.session && (e.Device != was.Device || e.Width != was.Width || e.Height != was.Height) {
		if width, height := e.Size(); width == 0 {
			send("Emulation.clearDeviceMetricsOverride", Params{})
		} else {
			send("Emulation.setDeviceMetricsOverride", Params{
				"width": width, "height": height, "deviceScaleFactor": d.density, "mobile": e.Device != "",
				"dontSetVisibleSize": true, // or the tab would not get its own size back
			})
		}
	}
	if e.Device != was.Device {
		send("Emulation.setTouchEmulationEnabled", Params{"enabled": e.Device != ""})
	}
	if e.Locale != was.Locale {
		send("Emulation.setLocaleOverride", Params{"locale": e.Locale})
		sent = sent[:len(sent)-1] // refused, harmlessly, where another tab of the process has set it
	}
	if e.Device != was.Device || e.Locale != was.Locale {
		chrome := strings.TrimPrefix(t.browser.Info.Product, "Headless")
		agent := strings.Replace(d.userAgent, "{chrome}", chrome, 1)
		if agent == "" && t.browser.Info.Headless {
			agent = t.browser.Info.UserAgent // Chrome's own would say that it is headless
		}
		send("Emulation.setUserAgentOverride", Params{"userAgent": agent, "acceptLanguage": e.Locale})
	}
	if e.ColorScheme != was.ColorScheme {
		send("Emulation.setEmulatedMedia", Params{"features": []Params{{"name": "prefers-color-scheme", "value": e.ColorScheme}}})
	}
	if e.Offline != was.Offline {
		send("Network.emulateNetworkConditions", Params{"offline": e.Offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1})
	}
	return sent
}
