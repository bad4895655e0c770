package sources

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// BrowserDefault is the rule of a property that only Chrome's own sheet sets.
const BrowserDefault = "browser default"

// Cascade is the rules that apply to one element.
type Cascade struct {
	styles *Styles
	own    matchedStyles
}

// matchedStyles is the part of Chrome's answer that is needed. cdproto's own type
// cannot tell a property that did not parse from one that did.
type matchedStyles struct {
	Inline     block `json:"inlineStyle"`
	Attributes block `json:"attributesStyle"`
	// Rules come weakest first.
	Rules []struct {
		Rule *cssRule `json:"rule"`
	} `json:"matchedCSSRules"`
	// Inherited has the ancestors' styles, nearest first.
	Inherited []matchedStyles `json:"inherited"`
}

type cssRule struct {
	StyleSheetID string               `json:"styleSheetId"`
	SelectorList css.SelectorList     `json:"selectorList"`
	Origin       css.StyleSheetOrigin `json:"origin"`
	Layers       []css.Layer          `json:"layers"`
	Style        block                `json:"style"`
}

type block struct {
	Range      *css.SourceRange `json:"range"`
	Properties []struct {
		Name      string `json:"name"`
		Value     string `json:"value"`
		Important bool   `json:"important"`
		Disabled  bool   `json:"disabled"`
		Parsed    *bool  `json:"parsedOk"`
	} `json:"cssProperties"`
}

// Cascade reads the rules that match an element of the session.
func (st *Styles) Cascade(ctx context.Context, node proto.BackendNodeID) (*Cascade, error) {
	session := st.listing.session
	wire.Send(session, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(0))})
	pushed, err := wire.Call(ctx, session, dom.PushNodesByBackendIDsToFrontend, dom.PushNodesByBackendIDsToFrontendParams{
		BackendNodeIDs: []proto.BackendNodeID{node},
	})
	if err != nil {
		return nil, err
	}
	if len(pushed.NodeIDs) == 0 {
		return nil, errors.New("the element has gone")
	}
	command := wire.WithResult[matchedStyles](css.GetMatchedStylesForNode)
	matched, err := wire.Call(ctx, session, command, css.GetMatchedStylesForNodeParams{NodeID: pushed.NodeIDs[0]})
	return &Cascade{styles: st, own: matched}, err
}

var inheritedProperty = regexp.MustCompile(`^(--|font-|list-style-|white-space|word-|text-(align|indent|transform|shadow|wrap))|` +
	`^(color|cursor|direction|visibility|line-height|letter-spacing|pointer-events|overflow-wrap|border-collapse|fill|stroke)$`)

// Rules names the different rules that set some longhands: .save (src/app.css:12).
func (c *Cascade) Rules(ctx context.Context, longhands []string) []string {
	var rules []string
	for _, name := range longhands {
		rule := c.ruleOf(ctx, name)
		if rule != "" && !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}

func (c *Cascade) ruleOf(ctx context.Context, name string) string {
	own := c.own.winner(name)
	if own.exists() || !inheritedProperty.MatchString(name) {
		return c.describe(ctx, own)
	}
	for _, ancestor := range c.own.Inherited {
		inherited := ancestor.winner(name)
		if inherited.exists() {
			return "inherited from " + c.describe(ctx, inherited)
		}
	}
	return ""
}

// winner is what sets a property: a rule of the page's, or something with a name.
type winner struct {
	rule      *cssRule
	name      string
	important bool
}

func (w winner) exists() bool { return w.rule != nil || w.name != "" }

func (m *matchedStyles) winner(property string) winner {
	var best winner
	bestLayer := ""
	for _, match := range m.Rules {
		set, important := match.Rule.Style.sets(property)
		layer := layerOf(match.Rule)
		// Among important declarations the order of origins and layers is reversed.
		if !set || best.important && (!important || layer != bestLayer) {
			continue
		}
		bestLayer = layer
		best = winner{rule: match.Rule, important: important}
		if match.Rule.Origin == css.StyleSheetOriginUserAgent {
			best = winner{name: BrowserDefault, important: important}
		}
	}
	hinted, _ := m.Attributes.sets(property)
	if hinted && !best.important && best.rule == nil {
		best = winner{name: "an HTML attribute"}
	}
	set, important := m.Inline.sets(property)
	if set && (important || !best.important) {
		best = winner{name: "the style attribute", important: important}
	}
	return best
}

func layerOf(rule *cssRule) string {
	names := []string{string(rule.Origin)}
	for _, layer := range rule.Layers {
		names = append(names, layer.Text)
	}
	return strings.Join(names, " ")
}

// sets reports whether a block sets a longhand. Chrome lists the longhands of each
// shorthand among the block's properties.
func (b *block) sets(name string) (set, important bool) {
	for _, p := range b.Properties {
		if p.Name == name && !p.Disabled && (p.Parsed == nil || *p.Parsed) {
			set = true
			important = important || p.Important || strings.HasSuffix(p.Value, "!important")
		}
	}
	return set, important
}

func (c *Cascade) describe(ctx context.Context, w winner) string {
	text := w.name
	if w.rule != nil {
		text = ax.Clip(ax.Plain(w.rule.SelectorList.Text), 100)
		if place := c.styles.placeOf(ctx, w.rule); place.File != "" {
			text += fmt.Sprintf(" (%s)", place.FileAndLine())
		}
	}
	if w.important {
		text += " !important"
	}
	return text
}
