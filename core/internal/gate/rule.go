package gate

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/pitwall-dev/pitwall/core/internal/origins"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
)

// Effect is what a rule or mode does with a call.
type Effect string

// The effects.
const (
	Allow Effect = "allow"
	Ask   Effect = "ask"
	Deny  Effect = "deny"
)

var (
	effects   = []string{string(Allow), string(Ask), string(Deny)}
	ruleKeys  = []string{"tool", "agent", "url", "origin", "role", "name", "risk", "digest", "method", "body"}
	riskNames = []string{"none", string(RiskName), string(RiskForm), string(RiskDialog), string(RiskUpload), string(RiskScript), string(RiskCDP), string(RiskPermission)}
	methods   = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
	// roles are those that a snapshot can print.
	roles = strings.Fields(`button link textbox searchbox checkbox radio switch combobox listbox option menuitem
		menuitemcheckbox menuitemradio tab treeitem slider spinbutton row listitem alert status log dialog alertdialog
		main navigation banner contentinfo complementary search form region article table grid treegrid tablist tabpanel
		menu menubar toolbar tree radiogroup group tooltip progressbar meter heading img cell gridcell columnheader
		rowheader list separator iframe canvas video audio clickable text`)
)

// rule is an effect and its conditions, such as: deny role:button name:delete.
// Every key must fit; conditions with the same key are alternatives.
type rule struct {
	effect     Effect
	conditions []condition
}

// condition is key=value, which is exact, or key:value, which is a pattern.
type condition struct {
	key, value string
	pattern    *regexp.Regexp // nil if exact
}

// parseRule reads a rule. tools, if not empty, are the tools that exist: a rule
// with a misspelt one would silently never match.
func parseRule(text string, tools []string) (rule, error) {
	r, err := readRule(strings.TrimSpace(text), tools)
	if err != nil {
		return rule{}, fmt.Errorf("rule %q: %w", text, err)
	}
	return r, nil
}

func readRule(rest string, tools []string) (rule, error) {
	r := rule{effect: Ask}
	if first, after := word(rest); first != "" && !strings.ContainsAny(first, ":=") {
		r.effect = Effect(strings.ToLower(first))
		if !slices.Contains(effects, string(r.effect)) {
			return r, fmt.Errorf("%w, as in: deny name:delete", notOneOf(first, effects))
		}
		rest = after
	}
	for rest = strings.TrimSpace(rest); rest != ""; rest = strings.TrimSpace(rest) {
		var c condition
		var err error
		if c, rest, err = readCondition(rest); err != nil {
			return r, err
		}
		if err := c.check(tools); err != nil {
			return r, err
		}
		r.conditions = append(r.conditions, c)
	}
	if len(r.conditions) == 0 {
		return r, errors.New("it needs a condition, such as tool:click, name:delete or method:DELETE")
	}
	for _, key := range []string{"tool", "role", "name", "risk", "digest"} {
		if r.isAboutRequests() && r.has(key) {
			return r, fmt.Errorf("a method or body makes it a rule about requests, which have no %s", key)
		}
	}
	return r, nil
}

func word(s string) (first, rest string) {
	if i := strings.IndexFunc(s, unicode.IsSpace); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

func readCondition(s string) (c condition, rest string, err error) {
	first, _ := word(s)
	i := strings.IndexAny(first, ":=")
	if i < 0 {
		return c, "", fmt.Errorf(`%q is not key:value; put quotes around a value with spaces, as in name:"pay now"`, first)
	}
	c.key = strings.ToLower(s[:i])
	rest = s[i+1:]
	if !slices.Contains(ruleKeys, c.key) {
		return c, "", notOneOf(s[:i], ruleKeys)
	}
	quoted := strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'")
	if c.value, rest, err = readValue(rest); err != nil {
		return c, "", fmt.Errorf("the value of %s %w", c.key, err)
	}
	if !quoted {
		if err := c.checkBare(s[i] == '='); err != nil {
			return c, "", err
		}
	}
	if s[i] == '=' && (quoted || c.value != "") {
		return c, rest, nil
	}
	var parts []string
	for _, v := range c.alternatives() {
		if v == "" {
			return c, "", fmt.Errorf("%s needs a value right after it", first)
		}
		parts = append(parts, strings.ReplaceAll(regexp.QuoteMeta(v), `\*`, ".*"))
	}
	expr := "(?:" + strings.Join(parts, "|") + ")"
	if !c.isText() {
		expr = "^" + expr + "$"
	}
	c.pattern, err = regexp.Compile("(?is)" + expr)
	return c, rest, err
}

// checkBare refuses an unquoted value that would be taken letter for letter
// though it was hardly meant so, and then never match.
func (c condition) checkBare(exact bool) error {
	switch {
	case strings.IndexAny(c.value, curlyQuotes) == 0:
		return fmt.Errorf(`the value of %s is in curly quotes or backticks; use straight ones, as in name:"pay now"`, c.key)
	case strings.HasSuffix(c.value, ",") || strings.HasSuffix(c.value, ";"):
		return fmt.Errorf("%q ends in punctuation; only spaces go between conditions, none goes inside a list, and each rule stands alone", c.value)
	case !exact && c.key == "name" && strings.Contains(c.value, ","):
		return fmt.Errorf("write name:%s for either name, or name:%q for one with a comma", strings.ReplaceAll(c.value, ",", "|"), c.value)
	}
	return nil
}

const curlyQuotes = "“”„‘’«`"

func readValue(s string) (value, rest string, err error) {
	unclosed := errors.New("has an unclosed quote or a bad escape")
	switch {
	case strings.HasPrefix(s, `"`):
		quoted, err := strconv.QuotedPrefix(s)
		if err != nil {
			return "", "", unclosed
		}
		value, err = strconv.Unquote(quoted)
		return value, s[len(quoted):], err
	case strings.HasPrefix(s, "'"):
		value, rest, closed := strings.Cut(s[1:], "'")
		if !closed {
			return "", "", unclosed
		}
		return value, rest, nil
	}
	value, rest = word(s)
	return value, rest, nil
}

// isText is true for free text, of which a pattern need only match a part.
func (c condition) isText() bool { return c.key == "name" || c.key == "url" || c.key == "body" }

func (c condition) alternatives() []string {
	list := c.value
	if !c.isText() {
		list = strings.ReplaceAll(list, ",", "|")
	}
	alternatives := strings.Split(list, "|")
	if len(alternatives) > 1 {
		for i, v := range alternatives {
			alternatives[i] = strings.TrimSpace(v)
		}
	}
	return alternatives
}

func (c condition) values() []string {
	if c.pattern == nil {
		return []string{c.value}
	}
	return c.alternatives()
}

func (c condition) check(tools []string) error {
	valid := map[string][]string{"tool": tools, "risk": riskNames, "method": methods, "role": roles}[c.key]
	for _, v := range c.values() {
		if c.key == "origin" {
			if err := origins.Check(v); err != nil {
				return err
			}
		}
		known := slices.ContainsFunc(valid, func(name string) bool {
			wild, _ := path.Match(strings.ToLower(v), strings.ToLower(name))
			return strings.EqualFold(name, v) || wild && c.pattern != nil && !strings.ContainsAny(v, `?[\`)
		})
		// Pages and servers may have roles and methods of their own, which = names.
		open := c.pattern == nil && (c.key == "method" || c.key == "role")
		// An element without a role goes by its tag.
		known = known || c.key == "role" && (atom.Lookup([]byte(strings.ToLower(v))) != 0 || strings.Contains(v, "-"))
		if len(valid) > 0 && !known && !open {
			return fmt.Errorf("there is no %s %q; did you mean %s?", c.key, v, schema.Nearest(v, valid))
		}
	}
	return nil
}

func notOneOf(got string, valid []string) error {
	return fmt.Errorf("%q is not one of %s (did you mean %s?)", got, strings.Join(valid, ", "), schema.Nearest(got, valid))
}

func (r rule) has(key string) bool {
	return slices.ContainsFunc(r.conditions, func(c condition) bool { return c.key == key })
}

// String is the rule in a form that parses to the same rule.
func (r rule) String() string {
	var b strings.Builder
	b.WriteString(string(r.effect))
	for _, c := range r.conditions {
		sign := ":"
		value := strconv.Quote(c.value)
		if c.pattern == nil {
			sign = "="
		}
		if c.value != "" && value[1:len(value)-1] == c.value && !strings.ContainsAny(c.value, " '") && c.checkBare(c.pattern == nil) == nil {
			value = c.value
		}
		b.WriteString(" " + c.key + sign + value)
	}
	return b.String()
}

// matches reports whether the rule covers an action. A rule that allows must
// cover all of its elements; one that asks or denies, any, and where they lead too.
func (r rule) matches(a Action) bool {
	if r.isAboutRequests() != (a.Method != "") {
		return false
	}
	if r.covers(a) {
		return true
	}
	return r.effect != Allow && slices.ContainsFunc(a.Leads, func(url string) bool {
		a.URL = url
		return r.covers(a)
	})
}

func (r rule) covers(a Action) bool {
	elements := a.Elements
	if r.effect != Allow {
		elements = slices.Concat(a.Elements, a.Options)
	}
	if len(elements) == 0 {
		needsElement := r.has("role") || r.has("name")
		return (!needsElement || a.Resends && r.effect != Allow) && r.fits(a, Element{})
	}
	if r.effect == Allow {
		return !slices.ContainsFunc(elements, func(e Element) bool { return !r.fits(a, e) })
	}
	return slices.ContainsFunc(elements, func(e Element) bool { return r.fits(a, e) })
}

func (r rule) fits(a Action, e Element) bool {
	facts := map[string]string{
		"tool": a.Tool, "agent": a.Agent, "url": a.URL, "origin": a.URL, "role": e.Role, "name": e.Name,
		"risk": cmp.Or(string(a.Risk), "none"), "digest": a.Digest, "method": a.Method,
	}
	met := map[string]bool{}
	for _, c := range r.conditions {
		if c.key == "body" {
			met[c.key] = met[c.key] || c.acceptsBody(a.Request, r.effect)
			continue
		}
		met[c.key] = met[c.key] || c.accepts(facts[c.key]) || r.effect != Allow && c.acceptsAsMeant(a)
	}
	return !slices.ContainsFunc(r.conditions, func(c condition) bool { return !met[c.key] })
}

func (c condition) accepts(fact string) bool {
	switch {
	case c.key == "origin":
		return origins.Allow(c.values(), fact)
	case c.pattern == nil && c.key == "url" && strings.EqualFold(c.value, withoutQuery(fact)):
		return true
	case c.pattern == nil:
		return strings.EqualFold(c.value, fact)
	}
	return c.pattern.MatchString(fact)
}

// acceptsAsMeant reads a URL or a method as the server will, and takes what is not known for a match.
func (c condition) acceptsAsMeant(a Action) bool {
	if a.Everywhere && (c.key == "url" || c.key == "origin") {
		return true
	}
	switch c.key {
	case "role", "name":
		return a.Resends
	case "url":
		decoded, err := url.PathUnescape(a.URL)
		return err == nil && c.accepts(decoded)
	case "method":
		return c.accepts(a.meantMethod())
	}
	return false
}

func withoutQuery(url string) string {
	url, _, _ = strings.Cut(url, "?")
	return url
}

// narrowestAllow is the narrowest rule that lets the same action through again.
func narrowestAllow(a Action) rule {
	r := rule{effect: Allow}
	add := func(key, value string) {
		if c := (condition{key: key, value: value}); !slices.Contains(r.conditions, c) {
			r.conditions = append(r.conditions, c)
		}
	}
	if a.Method != "" {
		add("method", a.Method)
		// A query changes from request to request, and may hold a token.
		add("url", withoutQuery(a.URL))
		// Every GraphQL operation of a site goes to one URL.
		mutation := riskyMutation(a.Request.Body)
		if mutation != "" {
			c, _, _ := readCondition("body:" + mutation) // a name is a valid value
			r.conditions = append(r.conditions, c)
		}
		return r
	}
	add("tool", a.Tool)
	for _, e := range a.Elements {
		add("role", e.Role)
	}
	for _, e := range a.Elements {
		add("name", e.Name)
	}
	if origin := origins.Of(a.URL); origins.Check(origin) == nil {
		add("origin", origin)
	} else {
		add("url", a.URL)
	}
	// Approving text typed into a field does not approve submitting its form.
	add("risk", cmp.Or(string(a.Risk), "none"))
	if slices.Contains([]Risk{RiskScript, RiskCDP, RiskUpload, RiskPermission}, a.Risk) {
		add("digest", a.Digest)
	}
	return r
}
