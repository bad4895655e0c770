package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

// configureArgs has a tab and a timeout of its own: they are defaults to keep.
type configureArgs struct {
	Tab             string  `json:"tab,omitempty"`
	Timeout         *int    `json:"timeout,omitempty"`
	Focus           string  `json:"focus,omitempty" enum:"auto,never,keep"`
	Profile         string  `json:"profile,omitempty"`
	Viewport        any     `json:"viewport,omitempty" doc:"1280x720"`
	Device          *string `json:"device,omitempty" doc:"iphone, ipad, pixel, desktop"`
	ColorScheme     string  `json:"color_scheme,omitempty" enum:"light,dark,auto" alias:"colour_scheme,colorScheme"`
	Locale          *string `json:"locale,omitempty"`
	Offline         *bool   `json:"offline,omitempty"`
	Throttle        string  `json:"throttle,omitempty" doc:"3g, 4g, none"`
	Close           bool    `json:"close,omitempty"`
	engine.Reasoned `hide:"true"`
}

func (a *configureArgs) Check() error {
	if a.Timeout != nil && (*a.Timeout < 0 || *a.Timeout > engine.MaxWait) {
		return invalid("timeout is in milliseconds, up to %d; 0 leaves it to each tool.", engine.MaxWait)
	}
	_, err := a.emulation(page.Emulation{})
	return err
}

func (a *configureArgs) effect() engine.Effect {
	if a.Close || a.Profile != "" || a.emulates() {
		return engine.Acts
	}
	return engine.Reads
}

func (a *configureArgs) emulates() bool {
	return a.Viewport != nil || a.Device != nil || a.ColorScheme != "" || a.Locale != nil || a.Offline != nil || a.Throttle != ""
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
	if a.Throttle != "" {
		e.Throttle, err = parseThrottle(a.Throttle)
	}
	return e, err
}

// throttles are the presets of Chrome's DevTools.
var throttles = map[string]page.Throttle{
	"none":   {},
	"3g":     {Latency: 2000, Down: 400, Up: 400},
	"slow4g": {Latency: 562.5, Down: 1440, Up: 675},
	"4g":     {Latency: 165, Down: 8100, Up: 1350},
}

func parseThrottle(text string) (page.Throttle, error) {
	throttle, known := throttles[strings.NewReplacer(" ", "", "-", "").Replace(strings.ToLower(text))]
	if known {
		return throttle, nil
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
	text, isText := given.(string)
	if !isText {
		encoded, _ := json.Marshal(given) // it came from JSON
		text = string(encoded)
	}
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
	intent := engine.Intent{Effect: a.effect()}
	if a.Viewport == nil {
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
		s := c.Agent.Settings()
		if a.Timeout != nil {
			s.Timeout = time.Duration(*a.Timeout) * time.Millisecond
		}
		s.Focus = cmp.Or(a.Focus, s.Focus)
		s.Emulation, _ = a.emulation(s.Emulation) // checked
		err := c.Agent.Configure(ctx, s)
		return engine.Result{Text: strings.Join(append(done, describeSettings(c.Agent.Current(), s)), "\n")}, err
	})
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
	for _, setting := range [][2]string{{"device", s.Device}, {"color_scheme", s.ColorScheme}, {"locale", s.Locale}} {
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
	return "Session: " + strings.Join(parts, " ")
}
