package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // not every machine has the names of time zones

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/recordings"
)

// configureArgs has a tab and a timeout of its own: they are defaults to keep.
type configureArgs struct {
	Tab         string  `json:"tab,omitempty"`
	Timeout     *int    `json:"timeout,omitempty"`
	Focus       string  `json:"focus,omitempty" enum:"auto,never,keep"`
	Profile     string  `json:"profile,omitempty"`
	Viewport    any     `json:"viewport,omitempty" doc:"1280x720"`
	Device      *string `json:"device,omitempty" doc:"iphone, ipad, pixel, desktop"`
	ColorScheme string  `json:"color_scheme,omitempty" enum:"light,dark,auto" alias:"colour_scheme,colorScheme"`
	Locale      *string `json:"locale,omitempty"`
	Offline     *bool   `json:"offline,omitempty"`
	Throttle    string  `json:"throttle,omitempty" doc:"3g, 4g, none"`
	UserAgent   *string `json:"user_agent,omitempty" alias:"userAgent"`
	Timezone    *string `json:"timezone,omitempty" doc:"Europe/Oslo" alias:"timezoneId,time_zone"`
	Geolocation any     `json:"geolocation,omitempty" doc:"59.91,10.75" alias:"location"`
	SiteArgs
	InitScript      *string `json:"init_script,omitempty" doc:"JS run first in every new page"`
	Passkeys        *bool   `json:"passkeys,omitempty" doc:"Virtual WebAuthn authenticator"`
	Close           bool    `json:"close,omitempty"`
	engine.Reasoned `hide:"true"`
}

func (a *configureArgs) Check() error {
	if a.Timeout != nil && (*a.Timeout < 0 || *a.Timeout > engine.MaxWait) {
		return invalid("timeout is in milliseconds, up to %d; 0 leaves it to each tool.", engine.MaxWait)
	}
	if a.Origin != "" && !a.forOneOrigin() {
		return invalid("origin goes with headers, http_auth, permissions or geolocation.")
	}
	_, err := a.emulation(page.Emulation{})
	return cmp.Or(err, a.SiteArgs.check())
}

func (a *configureArgs) effect() engine.Effect {
	if a.addsScript() {
		return engine.RunsScript
	}
	if a.Close || a.Profile != "" || a.Viewport != nil || a.Device != nil || len(a.others()) > 0 {
		return engine.Acts
	}
	return engine.Reads
}

func (a *configureArgs) addsScript() bool { return a.InitScript != nil && !isOff(*a.InitScript) }

func (a *configureArgs) forOneOrigin() bool { return a.SiteArgs.given() || a.Geolocation != nil }

// others names what the call changes in its tabs, apart from their size.
func (a *configureArgs) others() []string {
	given := map[string]bool{
		"color_scheme": a.ColorScheme != "",
		"locale":       a.Locale != nil,
		"offline":      a.Offline != nil,
		"throttle":     a.Throttle != "",
		"user_agent":   a.UserAgent != nil,
		"timezone":     a.Timezone != nil,
		"geolocation":  a.Geolocation != nil,
		"headers":      a.Headers != nil,
		"http_auth":    a.HTTPAuth != nil,
		"permissions":  a.Permissions != nil,
		"init_script":  a.InitScript != nil,
		"passkeys":     a.Passkeys != nil,
	}
	maps.DeleteFunc(given, func(_ string, is bool) bool { return !is })
	return slices.Sorted(maps.Keys(given))
}

// isOff is true of a value that takes a setting back.
func isOff(value string) bool {
	return slices.Contains([]string{"", "auto", "none", "off", "false"}, value)
}

func unlessOff(value string) string {
	if isOff(value) {
		return ""
	}
	return value
}

// emulation is e with the changes that the arguments ask for.
func (a *configureArgs) emulation(e page.Emulation) (_ page.Emulation, err error) {
	if a.Device != nil {
		e.Width = 0
		e.Height = 0
		if e.Device, err = page.DeviceNamed(*a.Device); err != nil {
			return e, err
		}
	}
	if a.Viewport != nil {
		if e.Width, e.Height, err = parseViewport(a.Viewport); err != nil {
			return e, err
		}
	}
	if a.ColorScheme != "" {
		e.ColorScheme = strings.TrimPrefix(a.ColorScheme, "auto")
	}
	if a.Locale != nil {
		e.Locale = ""
		if *a.Locale != "" && *a.Locale != "auto" {
			tag, err := language.Parse(*a.Locale)
			if err != nil {
				return e, invalid("locale must be a language tag such as de-DE, or auto.")
			}
			e.Locale = tag.String()
		}
	}
	if a.Offline != nil {
		e.Offline = *a.Offline
	}
	if a.UserAgent != nil {
		e.UserAgent = unlessOff(*a.UserAgent)
		if !httpguts.ValidHeaderFieldValue(e.UserAgent) {
			return e, invalid("user_agent must be one line of text, or auto.")
		}
	}
	if a.Timezone != nil {
		e.Timezone = unlessOff(*a.Timezone)
		if !isTimezone(e.Timezone) {
			return e, invalid("timezone must be a name such as Europe/Oslo or UTC, or auto.")
		}
	}
	if a.Geolocation != nil {
		if e.Location, err = parseLocation(a.Geolocation); err != nil {
			return e, err
		}
	}
	if a.Throttle != "" {
		e.Throttle, err = parseThrottle(a.Throttle)
	}
	return e, err
}

// timezoneForm leaves out the other files that a machine keeps among its time zones.
var timezoneForm = regexp.MustCompile(`^([A-Z][\w+-]*/?)*$`)

// isTimezone is also true of "".
func isTimezone(name string) bool {
	_, err := time.LoadLocation(name)
	return err == nil && timezoneForm.MatchString(name) && name != "Local" && name != "Factory"
}

// parseLocation reads 59.91,10.75 with or without an accuracy in metres, the same as
// a list, or {latitude, longitude, accuracy}.
func parseLocation(given any) (page.Location, error) {
	text := string(textOf(given))
	if isOff(text) {
		return page.Location{}, nil
	}
	const usualAccuracy = 10
	at := page.Location{Latitude: math.NaN(), Longitude: math.NaN(), Accuracy: usualAccuracy}
	var numbers []float64
	if json.Unmarshal([]byte("["+strings.Trim(text, "[] ")+"]"), &numbers) != nil {
		numbers = nil
	}
	switch len(numbers) {
	case 3:
		at.Accuracy = numbers[2]
		fallthrough
	case 2:
		at.Latitude = numbers[0]
		at.Longitude = numbers[1]
	default:
		named := struct {
			Latitude  float64 `json:"latitude" alias:"lat"`
			Longitude float64 `json:"longitude" alias:"lng,lon,long"`
			Accuracy  float64 `json:"accuracy,omitempty"`
		}(at)
		if schema.Parse([]byte(text), &named) == nil {
			at = page.Location(named)
		}
	}
	onEarth := math.Abs(at.Latitude) <= 90 && math.Abs(at.Longitude) <= 180
	if !onEarth || at.Accuracy <= 0 {
		return at, invalid("geolocation must be a latitude and a longitude in degrees, such as 59.91,10.75, or none.")
	}
	return at, nil
}

// throttles are the presets of Chrome's DevTools.
var throttles = map[string]page.Throttle{
	"3g":     {Latency: 2000, Down: 400, Up: 400},
	"slow4g": {Latency: 562.5, Down: 1440, Up: 675},
	"4g":     {Latency: 165, Down: 8100, Up: 1350},
}

// throttleAliases are the other names that DevTools and Puppeteer have for them.
var throttleAliases = map[string]string{"slow3g": "3g", "fast3g": "slow4g", "fast4g": "4g", "nothrottling": "none"}

func parseThrottle(text string) (page.Throttle, error) {
	name := strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(text))
	name = cmp.Or(throttleAliases[name], name)
	throttle, known := throttles[name]
	if known || isOff(name) {
		return throttle, nil
	}
	if name == "offline" {
		return throttle, invalid("Give offline=true to cut the network off.")
	}
	_, err := fmt.Sscanf(text, "%f,%f,%f", &throttle.Latency, &throttle.Down, &throttle.Up)
	const most = 1e7
	inRange := min(throttle.Latency, throttle.Down, throttle.Up) >= 0 && max(throttle.Latency, throttle.Down, throttle.Up) <= most
	if err != nil || !inRange {
		return throttle, invalid("throttle must be 3g, slow 4g, 4g, none, or a latency in ms and two speeds in kbit/s: 150,1600,750.")
	}
	return throttle, nil
}

var viewportForm = regexp.MustCompile(`^\[?\s*(\d+)\s*[xX×*, ]\s*(\d+)\s*\]?$`)

// parseViewport reads 1280x720, [1280, 720] or {width, height}; auto is zeros.
func parseViewport(given any) (width, height int, err error) {
	text := string(textOf(given))
	if text == "" || text == "auto" {
		return 0, 0, nil
	}
	var size struct{ Width, Height int }
	if m := viewportForm.FindStringSubmatch(strings.TrimSpace(text)); m != nil {
		size.Width, _ = strconv.Atoi(m[1]) // too large fails below
		size.Height, _ = strconv.Atoi(m[2])
	} else {
		_ = json.Unmarshal([]byte(text), &size) // likewise
	}
	if min(size.Width, size.Height) < 50 || max(size.Width, size.Height) > 10_000 {
		return 0, 0, invalid("viewport must be WIDTHxHEIGHT, each from 50 to 10000, or auto.")
	}
	return size.Width, size.Height, nil
}

func (a *configureArgs) Intent() engine.Intent {
	intent := engine.Intent{Effect: a.effect(), Everywhere: a.addsScript()}
	if a.forOneOrigin() {
		intent.Gift = a.gift(a.Tab)
	}
	// An export says that it leaves a step out, but would not say so of half of one.
	if a.Viewport == nil || len(a.others()) > 0 {
		return intent
	}
	width, height, _ := parseViewport(a.Viewport) // Check has read it
	if height > 0 {
		intent.Operations = []recordings.Operation{{Verb: recordings.DoResize, Width: width, Height: height}}
	}
	return intent
}

func configureSession() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:    "configure_session",
		Doc:     "Set defaults for your calls and what your tabs emulate. profile asks the human for their sign-ins; close ends the browser.",
		Scope:   engine.HoldsDesk,
		Timeout: -1,
	}, func(ctx context.Context, c *engine.Call, a *configureArgs) (engine.Result, error) {
		var done []string
		if a.Tab != "" {
			t, err := c.Agent.Tab(a.Tab)
			if err == nil {
				_, err = c.Agent.Select(ctx, t.Tab)
			}
			if err != nil {
				return engine.Result{}, err
			}
		}
		if a.Profile != "" {
			if err := c.UseProfile(ctx, a.Profile); err != nil {
				return engine.Result{}, err
			}
			done = append(done, "The browser now runs on a copy of that profile; earlier tabs are gone.")
		}
		if a.Close {
			if err := c.Engine().Desk.Browser.Close(ctx, c.Agent.Seat); err != nil {
				return engine.Result{}, err
			}
			done = append(done, "Closed the browser. The next call starts it again.")
		}
		s, err := a.settings(c)
		if err == nil {
			err = c.Agent.Reconfigure(ctx, s)
		}
		s = c.Agent.Settings()
		done = append(done, describeSettings(c.Agent.Current(), s))
		done = append(done, describeSites(s)...)
		if a.addsScript() && c.Agent.Current() != nil && err == nil {
			done = append(done, "The script runs from the next page on. Reload to run it in this one.")
		}
		return engine.Result{Text: strings.Join(done, "\n"), Subject: strings.Join(a.others(), ", ")}, err
	})
}

// settings are the agent's, with the changes that the arguments ask for.
func (a *configureArgs) settings(c *engine.Call) (desk.Settings, error) {
	s := c.Agent.Settings()
	if a.Timeout != nil {
		s.Timeout = time.Duration(*a.Timeout) * time.Millisecond
	}
	s.Focus = cmp.Or(a.Focus, s.Focus)
	s.Emulation, _ = a.emulation(s.Emulation) // checked
	if a.InitScript != nil {
		s.StartScript = unlessOff(*a.InitScript)
	}
	switch {
	case a.Passkeys == nil:
	case !*a.Passkeys:
		s.Keyring = nil
	case s.Keyring == nil:
		s.Keyring = page.NewKeyring()
	}
	if s.Location == (page.Location{}) {
		// Or the sites could read the true one.
		for origin, site := range s.Sites {
			site.Located = false
			s = s.WithSite(origin, site)
		}
	}
	if !a.forOneOrigin() {
		return s, nil
	}
	return a.apply(c, s)
}

func describeSettings(current *desk.OwnedTab, s desk.Settings) string {
	parts := []string{"focus=" + cmp.Or(s.Focus, "auto")}
	if current != nil {
		parts = append(parts, "tab="+current.ID)
	}
	if s.Timeout > 0 {
		parts = append(parts, fmt.Sprintf("timeout=%d", s.Timeout.Milliseconds()))
	}
	if width, height := s.Size(); width > 0 {
		parts = append(parts, fmt.Sprintf("viewport=%dx%d", width, height))
	}
	for _, setting := range [][2]string{{"device", s.Device}, {"color_scheme", s.ColorScheme}, {"locale", s.Locale}, {"timezone", s.Timezone}} {
		if setting[1] != "" {
			parts = append(parts, setting[0]+"="+setting[1])
		}
	}
	if s.Offline {
		parts = append(parts, "offline=true")
	}
	if s.Throttle != (page.Throttle{}) {
		parts = append(parts, fmt.Sprintf("throttle=%g,%g,%g", s.Throttle.Latency, s.Throttle.Down, s.Throttle.Up))
	}
	if s.UserAgent != "" {
		parts = append(parts, "user_agent="+ax.Quote(ax.Clip(s.UserAgent, 200)))
	}
	if s.Location != (page.Location{}) {
		parts = append(parts, fmt.Sprintf("geolocation=%g,%g", s.Location.Latitude, s.Location.Longitude))
	}
	if s.StartScript != "" {
		parts = append(parts, "init_script=set")
	}
	if s.Keyring != nil {
		parts = append(parts, "passkeys=true")
	}
	return "Session: " + strings.Join(parts, " ")
}
