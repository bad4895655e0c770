package page

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// Inspection is an element as DevTools would show it.
type Inspection struct {
	Tag        string      `json:"tag"`
	Attributes [][2]string `json:"attributes"`
	InViewport bool        `json:"inViewport"`
	Styles     []Style     `json:"styles"`
	// Hidden is nil if the element can be seen.
	Hidden *struct {
		Reason    string   `json:"reason"`
		Key       int      `json:"id"`
		Longhands []string `json:"longhands"`
		Rules     []string `json:"rules"`
	} `json:"hidden"`
}

// Style is one property of an element.
type Style struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Longhands is empty if CSS has no such property.
	Longhands []string `json:"longhands"`
	// Rules are those that win the cascade for it: .save (app.css:12).
	Rules []string `json:"rules"`
}

// Inspect reads an element's styles and finds the rules behind them.
func (e *Element) Inspect(ctx context.Context, properties []string) (*Inspection, error) {
	var in Inspection
	if err := e.Call(ctx, "inspectElement", Params{"properties": properties}, &in); err != nil {
		return nil, err
	}
	d, b := e.Doc, e.Doc.tab.browser
	b.update(func() { d.tab.sheets = map[string]sheet{} })
	// The CSS domain slows the page down, so it is on for this call alone.
	b.Send(d.session, "DOM.enable", nil)
	defer func() {
		b.Send(d.session, "CSS.disable", nil)
		b.Send(d.session, "DOM.getDocument", Params{"depth": 0}) // forgets the nodes
	}()
	// Enabling first reads the page's linked style sheets, and later commands overtake it.
	if err := d.Command(ctx, "CSS.enable", nil, nil); err != nil {
		return nil, err
	}
	c, err := d.cascadeOf(ctx, e.ID.Key)
	if err != nil {
		return nil, about(e.String(), err)
	}
	for i, style := range in.Styles {
		in.Styles[i].Rules = c.rules(style.Longhands)
	}
	if h := in.Hidden; h != nil && h.Key != 0 {
		if c, err = d.cascadeOf(ctx, h.Key); err != nil {
			return nil, about(e.String(), err)
		}
		h.Rules = c.rules(h.Longhands)
	}
	return &in, nil
}

// sheet is where a style sheet came from.
type sheet struct {
	ID   string  `json:"styleSheetId"`
	URL  string  `json:"sourceURL"`
	Line float64 `json:"startLine"`
}

func (t *Tab) sheetAdded(e cdp.Event) {
	var p struct {
		Header sheet `json:"header"`
	}
	if e.Decode(&p) == nil {
		t.browser.update(func() {
			if t.sheets != nil {
				t.sheets[p.Header.ID] = p.Header
			}
		})
	}
}

type declarations struct {
	Sheet      string `json:"styleSheetId"`
	Properties []struct {
		Name      string `json:"name"`
		Value     string `json:"value"`
		Important bool   `json:"important"`
		Disabled  bool   `json:"disabled"`
		Parsed    *bool  `json:"parsedOk"`
	} `json:"cssProperties"`
	Range struct {
		Line int `json:"startLine"`
	} `json:"range"`
}

// sets reports whether the block sets a longhand. Chrome lists the longhands of
// each shorthand among the block's properties.
func (d *declarations) sets(name string) (set, important bool) {
	for _, p := range d.Properties {
		if p.Name == name && !p.Disabled && (p.Parsed == nil || *p.Parsed) {
			set, important = true, important || p.Important || strings.HasSuffix(p.Value, "!important")
		}
	}
	return set, important
}

type matchedStyles struct {
	Inline     declarations `json:"inlineStyle"`
	Attributes declarations `json:"attributesStyle"`
	// Rules come weakest first.
	Rules []struct {
		Rule struct {
			Origin    string `json:"origin"`
			Selectors struct {
				Text string `json:"text"`
			} `json:"selectorList"`
			Layers []struct {
				Text string `json:"text"`
			} `json:"layers"`
			Style declarations `json:"style"`
		} `json:"rule"`
	} `json:"matchedCSSRules"`
	// Inherited has the ancestors' styles, nearest first.
	Inherited []matchedStyles `json:"inherited"`
}

type cascade struct {
	tab *Tab
	matchedStyles
}

func (d *Document) cascadeOf(ctx context.Context, key int) (cascade, error) {
	c := cascade{tab: d.tab}
	node, err := d.domNode(ctx, key)
	if err != nil {
		return c, err
	}
	d.tab.browser.Send(d.session, "DOM.getDocument", Params{"depth": 0})
	var pushed struct {
		IDs [1]int64 `json:"nodeIds"`
	}
	if err := d.Command(ctx, "DOM.pushNodesByBackendIdsToFrontend", Params{"backendNodeIds": []int64{node.BackendNodeID}}, &pushed); err != nil {
		return c, err
	}
	err = d.Command(ctx, "CSS.getMatchedStylesForNode", Params{"nodeId": pushed.IDs[0]}, &c.matchedStyles)
	return c, err
}

var inheritedProperty = regexp.MustCompile(`^(--|font-|list-style-|white-space|word-|text-(align|indent|transform|shadow|wrap))|` +
	`^(color|cursor|direction|visibility|line-height|letter-spacing|pointer-events|overflow-wrap|border-collapse|fill|stroke)$`)

// rules names the different rules that set some longhands.
func (c cascade) rules(longhands []string) []string {
	var rules []string
	for _, name := range longhands {
		rule := c.winner(&c.matchedStyles, name)
		for i := 0; rule == "" && i < len(c.Inherited) && inheritedProperty.MatchString(name); i++ {
			if rule = c.winner(&c.Inherited[i], name); rule != "" {
				rule = "inherited from " + rule
			}
		}
		if rule != "" && !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// BrowserDefault is the rule of a property that only Chrome's own sheet sets.
const BrowserDefault = "browser default"

func (c cascade) winner(m *matchedStyles, name string) string {
	best, bestLayer, bestImportant := "", "", false
	hinted, _ := m.Attributes.sets(name)
	for _, match := range m.Rules {
		rule := &match.Rule
		set, important := rule.Style.sets(name)
		layer := fmt.Sprint(rule.Origin, rule.Layers)
		// Among important declarations the order of origins and layers is reversed.
		if !set || bestImportant && (!important || layer != bestLayer) {
			continue
		}
		best, bestLayer, bestImportant = BrowserDefault, layer, important
		if rule.Origin != "user-agent" {
			best = ax.Clip(ax.Plain(rule.Selectors.Text), 100) + c.place(&rule.Style)
		}
	}
	if hinted && !bestImportant && (best == "" || best == BrowserDefault) {
		best = "an HTML attribute"
	}
	if set, important := m.Inline.sets(name); set && (important || !bestImportant) {
		best, bestImportant = "the style attribute", important
	}
	if bestImportant {
		best += " !important"
	}
	return best
}

func (c cascade) place(d *declarations) string {
	s := locked(c.tab, func() sheet { return c.tab.sheets[d.Sheet] })
	u, err := url.Parse(s.URL)
	if s.URL == "" || err != nil || u.Opaque != "" {
		return ""
	}
	name := path.Base(u.Path)
	if name == "/" || name == "." {
		name = "(index)"
	}
	return fmt.Sprintf(" (%s:%d)", ax.Clip(ax.Plain(name), 80), int(s.Line)+d.Range.Line+1)
}
