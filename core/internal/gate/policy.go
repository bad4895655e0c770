package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/origins"
)

// Mode says which calls wait for approval. A higher one is stricter.
type Mode int

// The modes.
const (
	AskNone Mode = iota
	AskRisky
	AskActions
	AskAll
)

var modeNames = []string{"none", "risky", "actions", "all"}

func (m Mode) String() string { return modeNames[m] }

// Reason is what Judge gives for a call that only the mode stops.
func (m Mode) Reason() string { return "ask " + m.String() }

// ParseMode reads a mode's name. Empty is none.
func ParseMode(name string) (Mode, error) {
	i := slices.Index(modeNames, cmp.Or(strings.ToLower(strings.TrimSpace(name)), "none"))
	if i < 0 {
		return 0, fmt.Errorf("ask mode %w", notOneOf(name, modeNames))
	}
	return Mode(i), nil
}

// Element is an element as rules see it.
type Element struct{ Role, Name string }

// Action is a call or an outgoing request as rules see it.
type Action struct {
	Agent, Tool string
	// Method and Request are set for a request only.
	Method  string
	Request Request
	// URL is where a request or a navigation goes, or else the call's page.
	URL      string
	Elements []Element
	// Options are what else the call sets off: an option that it chooses, or the
	// button that Enter stands for. A rule can stop one, and need not name it to
	// allow the call.
	Options []Element
	// Leads are the URLs of the links that the call follows and the forms that it
	// sends. A rule can stop the call by one, and never allows it by one.
	Leads []string
	// Everywhere is true of a call that reaches every page to come. A rule about any
	// place can stop it, and never allows it.
	Everywhere bool
	// Resends is true of a reload that sends a form again. Nothing says which button sent
	// it, so a rule about any element can stop the call, and never allows it.
	Resends bool
	// Acts is true when the call can change the page or the browser.
	Acts bool
	Risk Risk
	// Digest stands for the call's arguments.
	Digest string
	// Mode is the agent's own, which applies where it is stricter.
	Mode Mode
}

// Judge says what becomes of an action, and why. A rule that denies always
// wins; otherwise the last rule that matches does, and failing that the mode.
func (g *Gate) Judge(a Action) (effect Effect, reason string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if a.Method != "" {
		return g.judgeRequest(a)
	}
	effect, reason = g.ruling(func(r rule) bool { return r.matches(a) })
	switch mode := max(g.mode, a.Mode); {
	case effect != "":
		return effect, reason
	case mode >= AskRisky && a.Risk != "":
		return Ask, fmt.Sprintf("risky (%s)", a.Risk)
	case mode == AskAll, mode == AskActions && a.Acts:
		return Ask, mode.Reason()
	}
	return Allow, ""
}

// ruling returns the effect and text of the rule that decides among those that
// apply, or nothing if none does. The lock is held.
func (g *Gate) ruling(applies func(rule) bool) (effect Effect, reason string) {
	for _, r := range g.rules {
		if effect != Deny && applies(r) {
			effect = r.effect
			reason = r.String()
		}
	}
	return effect, reason
}

// Open is true when no call can be stopped, whatever it does.
func (g *Gate) Open(agents Mode) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return max(g.mode, agents) == AskNone && len(g.rules) == 0
}

// SetMode changes the mode. Calls that already wait go on waiting.
func (g *Gate) SetMode(m Mode) {
	defer g.config.Changed()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.mode = m
}

// AddRule puts a rule last and returns it as it is listed.
func (g *Gate) AddRule(text string) (string, error) {
	r, err := parseRule(text, g.config.Tools)
	if err != nil {
		return "", err
	}
	defer g.config.Changed()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.add(r)
	return r.String(), nil
}

func (g *Gate) add(r rule) {
	g.remove(r)
	g.rules = append(g.rules, r)
}

func (g *Gate) remove(r rule) bool {
	before := len(g.rules)
	g.rules = slices.DeleteFunc(g.rules, func(other rule) bool { return other.String() == r.String() })
	return len(g.rules) < before
}

// RemoveRule takes a rule away.
func (g *Gate) RemoveRule(text string) error {
	r, err := parseRule(text, nil)
	if err != nil {
		return err
	}
	defer g.config.Changed()
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.remove(r) {
		return fmt.Errorf("there is no rule %q", r)
	}
	return nil
}

// Forbids says why the browser may not load a URL, or returns "".
func (g *Gate) Forbids(url string) string {
	origin := origins.Of(url)
	switch {
	case origins.Local(url) && slices.Contains(g.config.OwnPorts(), origins.Port(url)):
		return origin + " is Pitwall's own port"
	case len(g.config.AllowOrigins) > 0 && strings.HasPrefix(origin, "http") && !origins.Allow(g.config.AllowOrigins, url):
		return origin + " is not an allowed origin"
	}
	return ""
}
