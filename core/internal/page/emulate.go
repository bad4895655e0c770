package page

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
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
	Throttle    Throttle
	// UserAgent, if set, replaces the device's.
	UserAgent string
	// Timezone is a name such as Europe/Oslo.
	Timezone string
	Location Location
}

// Location is a place on earth. The zero value is none.
type Location struct {
	// Latitude and Longitude are in degrees, and Accuracy, which is above zero, in metres.
	Latitude, Longitude, Accuracy float64
}

// Throttle slows the network down. A speed of zero has no limit.
type Throttle struct {
	// Latency is in milliseconds, and the speeds are in kilobits a second.
	Latency, Down, Up float64
}

func bytesASecond(kilobits float64) float64 {
	const unlimited = -1
	return cmp.Or(kilobits*125, unlimited)
}

type device struct {
	width, height int
	density       float64
	// userAgent has {chrome} for the browser's own name and version.
	userAgent string
}

const (
	safari  = " AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
	iPhone  = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X)" + safari
	iPad    = "Mozilla/5.0 (iPad; CPU OS 18_0 like Mac OS X)" + safari
	android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) {chrome} Mobile Safari/537.36"
)

var devices = map[string]device{
	"iphone":    {width: 393, height: 852, density: 3, userAgent: iPhone},
	"iphone se": {width: 375, height: 667, density: 2, userAgent: iPhone},
	"ipad":      {width: 820, height: 1180, density: 2, userAgent: iPad},
	"pixel":     {width: 412, height: 915, density: 2.625, userAgent: android},
	"galaxy":    {width: 360, height: 780, density: 3, userAgent: android},
}

var deviceAliases = map[string]string{"mobile": "pixel", "phone": "pixel", "android": "pixel", "tablet": "ipad"}

// DeviceNamed returns the device that a name such as "iPhone 15" or "mobile"
// stands for, or "" for a desktop.
func DeviceNamed(name string) (string, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	name = cmp.Or(deviceAliases[name], name)
	if name == "" || name == "desktop" || name == "none" {
		return "", nil
	}
	known := slices.Sorted(maps.Keys(devices))
	for _, family := range slices.Backward(known) {
		if strings.Contains(name, family) {
			return family, nil
		}
	}
	return "", problem.UnknownDevice(known)
}

// Size is the viewport that is pretended, or zeros.
func (e Emulation) Size() (width, height int) {
	d := devices[e.Device]
	return cmp.Or(e.Width, d.width), cmp.Or(e.Height, d.height)
}

// emulator keeps all of a tab's sessions pretending the same.
type emulator struct {
	page    *renderer.Page
	shutter *shutter

	mu      sync.Mutex
	current Emulation
}

func (m *emulator) emulation() Emulation {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.current
}

// Emulate has the tab pretend, in frames and workers to come as well. It does
// not wait, and may run on the CDP reader.
func (m *emulator) Emulate(e Emulation) { m.change(e) }

// Reemulate is Emulate for a tab that is at work, and returns once it is done.
func (m *emulator) Reemulate(ctx context.Context, e Emulation) error {
	if m.emulation() == e {
		return nil
	}
	var sent []*cdp.Pending
	if err := m.shutter.whenIdle(ctx, func() { sent = m.change(e) }); err != nil {
		m.change(e)
		return err
	}
	for _, command := range sent {
		if err := m.page.Session().Wait(ctx, command); err != nil {
			return err
		}
	}
	return nil
}

// change returns what it sent to the main frame.
func (m *emulator) change(e Emulation) []*cdp.Pending {
	m.mu.Lock()
	defer m.mu.Unlock()
	was := m.current
	m.current = e
	for _, child := range m.page.Sessions.Children() {
		m.tell(m.page.SessionByID(child), was)
	}
	return m.tell(m.page.Session(), was)
}

// join brings a new frame or worker up to date.
func (m *emulator) join(s renderer.Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tell(s, Emulation{})
}

type networkConditions struct {
	Offline  bool    `json:"offline"`
	Latency  float64 `json:"latency"`
	Download float64 `json:"downloadThroughput"`
	Upload   float64 `json:"uploadThroughput"`
}

// emulateNetworkConditions is deprecated, so cdproto lacks it. Its successors need a newer Chrome than we do.
var emulateNetworkConditions = proto.Command[networkConditions, wire.None]{Method: "Network.emulateNetworkConditions"}

// tell sends a session what differs from was. It runs under the lock.
func (m *emulator) tell(s renderer.Session, was Emulation) []*cdp.Pending {
	var sent []*cdp.Pending
	e := m.current
	resized := e.Device != was.Device || e.Width != was.Width || e.Height != was.Height
	if resized && s == m.page.Session() {
		sent = append(sent, resize(s, e))
	}
	if e.Device != was.Device {
		params := emulation.SetTouchEmulationEnabledParams{Enabled: e.Device != ""}
		sent = append(sent, renderer.Send(s, emulation.SetTouchEmulationEnabled, params).Pending)
	}
	if e.Locale != was.Locale {
		// This is refused, harmlessly, where another tab of the process has set it.
		renderer.Send(s, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: e.Locale})
	}
	if e.Timezone != was.Timezone {
		// So is this.
		renderer.Send(s, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: e.Timezone})
	}
	if e.Location != was.Location && s == m.page.Session() {
		sent = append(sent, locate(s, e.Location))
	}
	if e.Device != was.Device || e.Locale != was.Locale || e.UserAgent != was.UserAgent {
		params := emulation.SetUserAgentOverrideParams{UserAgent: m.userAgent(e), AcceptLanguage: e.Locale}
		sent = append(sent, renderer.Send(s, emulation.SetUserAgentOverride, params).Pending)
	}
	if e.ColorScheme != was.ColorScheme {
		params := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: e.ColorScheme}}}
		sent = append(sent, renderer.Send(s, emulation.SetEmulatedMedia, params).Pending)
	}
	if e.Offline != was.Offline || e.Throttle != was.Throttle {
		params := networkConditions{
			Offline:  e.Offline,
			Latency:  e.Throttle.Latency,
			Download: bytesASecond(e.Throttle.Down),
			Upload:   bytesASecond(e.Throttle.Up),
		}
		sent = append(sent, renderer.Send(s, emulateNetworkConditions, params).Pending)
	}
	return sent
}

func resize(s renderer.Session, e Emulation) *cdp.Pending {
	width, height := e.Size()
	if width == 0 {
		return renderer.Send(s, emulation.ClearDeviceMetricsOverride, wire.None{}).Pending
	}
	return renderer.Send(s, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width:              int64(width),
		Height:             int64(height),
		DeviceScaleFactor:  devices[e.Device].density,
		Mobile:             e.Device != "",
		DontSetVisibleSize: new(true), // or the tab would not get its own size back
	}).Pending
}

func locate(s renderer.Session, at Location) *cdp.Pending {
	if at == (Location{}) {
		return renderer.Send(s, emulation.ClearGeolocationOverride, wire.None{}).Pending
	}
	params := emulation.SetGeolocationOverrideParams{Latitude: &at.Latitude, Longitude: &at.Longitude, Accuracy: &at.Accuracy}
	return renderer.Send(s, emulation.SetGeolocationOverride, params).Pending
}

// userAgent is "" for the browser's own.
func (m *emulator) userAgent(e Emulation) string {
	info := m.page.Chrome.Info
	agent := strings.Replace(devices[e.Device].userAgent, "{chrome}", strings.TrimPrefix(info.Product, "Headless"), 1)
	agent = cmp.Or(e.UserAgent, agent)
	if agent == "" && info.Headless {
		return info.UserAgent // Chrome's own would say that it is headless
	}
	return agent
}
