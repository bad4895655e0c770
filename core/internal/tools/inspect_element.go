package tools

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/sources"
)

// Without styles, the first are always shown and the second where the page sets them.
const (
	basicStyles = "display color font-size"
	otherStyles = "position inset z-index width height margin padding border-width border-color border-radius background-color " +
		"font-family font-weight line-height text-align flex-direction justify-content align-items gap grid-template-columns " +
		"overflow opacity visibility transform cursor pointer-events"
	mostStyles = 100
)

type inspectArgs struct {
	engine.Shared `hide:"true"`
	Targeted
	Styles []string `json:"styles,omitempty" doc:"CSS property names"`
}

var camelHump = regexp.MustCompile(`([a-z])([A-Z])`)

func (a *inspectArgs) properties() []string {
	names := strings.Fields(strings.ReplaceAll(strings.Join(a.Styles, " "), ",", " "))
	for i, name := range names {
		if !strings.HasPrefix(name, "--") {
			names[i] = strings.ToLower(camelHump.ReplaceAllString(name, "$1-$2"))
		}
	}
	return names
}

func (a *inspectArgs) Check() error {
	if len(a.properties()) > mostStyles {
		return invalid("styles may name %d properties at most.", mostStyles)
	}
	return nil
}

func (a *inspectArgs) Intent() engine.Intent {
	return engine.Intent{Slots: a.slots()}
}

func inspectElement() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:     "inspect_element",
		Doc:      "An element's box, source file, computed styles with the rule that sets each, and why it is hidden.",
		ReadOnly: true,
	}, func(ctx context.Context, c *engine.Call, a *inspectArgs) (engine.Result, error) {
		e := c.Target()
		properties := a.properties()
		asked := len(properties) > 0
		if !asked {
			properties = strings.Fields(basicStyles + " " + otherStyles)
		}
		in, err := e.Inspect(ctx, properties)
		if err != nil {
			return engine.Result{}, err
		}
		origin, err := e.Source(ctx)
		if err != nil {
			return engine.Result{}, err
		}
		tag := "<" + ax.Plain(in.Tag)
		for _, attribute := range in.Attributes {
			tag += " " + ax.Plain(attribute[0]) + "=" + ax.Quote(attribute[1])
		}
		box := fmt.Sprintf("box: %.0f,%.0f %.4g×%.4g", e.Box.X, e.Box.Y, e.Box.Width, e.Box.Height)
		if !in.InViewport {
			box += ", outside the viewport"
		}
		lines := append([]string{e.InContext(), tag + ">", box}, origin.Lines()...)
		if h := in.Hidden; h != nil {
			lines = append(lines, "hidden: "+ax.Plain(h.Reason)+setBy(h.Rules))
		}
		for _, s := range in.Styles {
			authored := slices.ContainsFunc(s.Rules, func(rule string) bool { return !strings.Contains(rule, sources.BrowserDefault) })
			switch {
			case len(s.Longhands) == 0:
				lines = append(lines, ax.Plain(s.Name)+": no such property")
			case asked || authored || slices.Contains(strings.Fields(basicStyles), s.Name):
				lines = append(lines, ax.Plain(s.Name+": "+s.Value)+setBy(s.Rules))
			}
		}
		return engine.Result{Text: strings.Join(lines, "\n"), Data: map[string]any{"box": e.Box, "element": in, "origin": origin}}, nil
	})
}

func setBy(rules []string) string {
	if len(rules) == 0 {
		return ""
	}
	return " ← " + strings.Join(rules, "; ")
}
