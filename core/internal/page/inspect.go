package page

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// Inspect reads an element's styles and finds the rules behind them.
func (e *Element) Inspect(ctx context.Context, properties []string) (*Inspection, error) {
	in, err := ask(ctx, e, script.InspectElement(e.Key, properties))
	if err != nil {
		return nil, err
	}
	session := e.Doc.Session
	e.tab.sheets.reset()
	// The CSS domain slows the page down, so it is on for this call alone.
	renderer.Send(session, dom.Enable, dom.EnableParams{})
	defer func() {
		renderer.Send(session, css.Disable, wire.None{})
		forgetNodes(session)
	}()
	// Enabling first reads the page's linked style sheets, and later commands overtake it.
	if err := renderer.Do(ctx, session, css.Enable, wire.None{}); err != nil {
		return nil, err
	}
	own, err := e.cascadeOf(ctx, e.Key)
	if err != nil {
		return nil, e.explain(err)
	}
	for i, style := range in.Styles {
		in.Styles[i].Rules = own.rules(style.Longhands)
	}
	if in.Hidden != nil && in.Hidden.Key != 0 {
		hiding, err := e.cascadeOf(ctx, in.Hidden.Key)
		if err != nil {
			return nil, e.explain(err)
		}
		in.Hidden.Rules = hiding.rules(in.Hidden.Longhands)
	}
	return &in, nil
}

// forgetNodes has the DOM domain start afresh, with no nodes to report changes of.
func forgetNodes(s renderer.Session) {
	renderer.Send(s, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(0))})
}

// styleSheets are those that Chrome has told of since the last inspection began.
type styleSheets struct {
	mu   sync.Mutex
	byID map[string]*css.StyleSheetHeader
}

func (s *styleSheets) reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byID = map[string]*css.StyleSheetHeader{}
}

func (s *styleSheets) add(header *css.StyleSheetHeader) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byID != nil && header != nil {
		s.byID[string(header.StyleSheetID)] = header
	}
}

func (s *styleSheets) get(id string) *css.StyleSheetHeader {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byID[id]
}

// declarations is a css.Style, but tells a missing parsedOk, which means true, from a false one.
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
			set = true
			important = important || p.Important || strings.HasSuffix(p.Value, "!important")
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
	sheets *styleSheets
	matchedStyles
}

// cascadeOf reads the rules of the element, or of another in its document.
func (e *Element) cascadeOf(ctx context.Context, key script.Key) (cascade, error) {
	session := e.Doc.Session
	node, err := e.Doc.Node(ctx, key)
	if err != nil {
		return cascade{}, err
	}
	forgetNodes(session)
	pushed, err := renderer.Call(ctx, session, dom.PushNodesByBackendIDsToFrontend, dom.PushNodesByBackendIDsToFrontendParams{
		BackendNodeIDs: []proto.BackendNodeID{node.BackendNodeID},
	})
	if err != nil || len(pushed.NodeIDs) == 0 {
		return cascade{}, cmp.Or(err, problem.NodeGone())
	}
	params := css.GetMatchedStylesForNodeParams{NodeID: pushed.NodeIDs[0]}
	matched, err := renderer.Call(ctx, session, wire.WithResult[matchedStyles](css.GetMatchedStylesForNode), params)
	return cascade{sheets: e.tab.sheets, matchedStyles: matched}, err
}

var inheritedProperty = regexp.MustCompile(`^(--|font-|list-style-|white-space|word-|text-(align|indent|transform|shadow|wrap))|` +
	`^(color|cursor|direction|visibility|line-height|letter-spacing|pointer-events|overflow-wrap|border-collapse|fill|stroke)$`)

// rules names the different rules that set some longhands.
func (c cascade) rules(longhands []string) []string {
	var rules []string
	for _, name := range longhands {
		rule := c.winner(&c.matchedStyles, name)
		for i := 0; rule == "" && i < len(c.Inherited) && inheritedProperty.MatchString(name); i++ {
			rule = c.winner(&c.Inherited[i], name)
			if rule != "" {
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
	var best, bestLayer string
	bestImportant := false
	hinted, _ := m.Attributes.sets(name)
	for _, match := range m.Rules {
		rule := &match.Rule
		set, important := rule.Style.sets(name)
		layer := fmt.Sprint(rule.Origin, rule.Layers)
		// Among important declarations the order of origins and layers is reversed.
		if !set || bestImportant && (!important || layer != bestLayer) {
			continue
		}
		best = BrowserDefault
		bestLayer = layer
		bestImportant = important
		if rule.Origin != "user-agent" {
			best = ax.Clip(ax.Plain(rule.Selectors.Text), 100) + c.place(&rule.Style)
		}
	}
	if hinted && !bestImportant && (best == "" || best == BrowserDefault) {
		best = "an HTML attribute"
	}
	set, important := m.Inline.sets(name)
	if set && (important || !bestImportant) {
		best = "the style attribute"
		bestImportant = important
	}
	if bestImportant {
		best += " !important"
	}
	return best
}

func (c cascade) place(d *declarations) string {
	sheet := c.sheets.get(d.Sheet)
	if sheet == nil || sheet.SourceURL == "" {
		return ""
	}
	u, err := url.Parse(sheet.SourceURL)
	if err != nil || u.Opaque != "" {
		return ""
	}
	name := path.Base(u.Path)
	if name == "/" || name == "." {
		name = "(index)"
	}
	return fmt.Sprintf(" (%s:%d)", ax.Clip(ax.Plain(name), 80), int(sheet.StartLine)+d.Range.Line+1)
}
