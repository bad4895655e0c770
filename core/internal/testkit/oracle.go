package testkit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
)

// controlRoles are the roles in Chrome's tree that someone can operate.
var controlRoles = strings.Fields(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio
	option radio searchbox slider spinbutton switch tab textbox treeitem
	ColorWell Date DateTime DisclosureTriangle DisclosureTriangleGrouped InputTime`)

// control is a role and a name.
type control struct{ role, name string }

// NewOracleAgent connects an agent that can ask Chrome for its own tree.
func NewOracleAgent(t testing.TB) *Agent {
	t.Helper()
	return Connect(t, Shared(t), core.AgentOptions{Grants: core.Grants{AllowCDP: true}})
}

// Agreement is how a snapshot compares with Chrome's accessibility tree.
type Agreement struct {
	// Controls counts those in Chrome's tree.
	Controls int
	// Missing are those that the snapshot lacks.
	Missing []string
	// Glyphs counts those whose name in Chrome holds characters of an icon font.
	// A snapshot leaves these out, as they mean nothing without the font, so they
	// are left out of the comparison too.
	Glyphs int
}

var iconGlyph = regexp.MustCompile(`\p{Co}`)

// Oracle compares the snapshot with Chrome's tree of the main frame. Where Chrome
// has a name, the role and the name must both agree; where it has none, the role.
func (a *Agent) Oracle() Agreement {
	a.t.Helper()
	have := a.snapshotControls()
	want := a.chromeControls()
	result := Agreement{Controls: len(want)}
	for i, c := range want {
		if iconGlyph.MatchString(c.name) {
			result.Glyphs++
		}
		want[i].name = strings.Join(strings.Fields(iconGlyph.ReplaceAllString(c.name, "")), " ")
	}
	// Named controls go first, so that a nameless one cannot take their match.
	slices.SortStableFunc(want, func(x, y control) int { return len(y.name) - len(x.name) })
	for _, c := range want {
		if i := slices.IndexFunc(have, c.shownAs); i >= 0 {
			have = slices.Delete(have, i, i+1)
		} else {
			result.Missing = append(result.Missing, fmt.Sprintf("%s %q", c.role, c.name))
		}
	}
	if len(result.Missing) > 0 {
		a.t.Logf("Chrome has %s\nthe snapshot's unmatched lines are %q", strings.Join(result.Missing, ", "), have)
	}
	return result
}

func (c control) shownAs(line control) bool {
	// Capitals mark Chrome's own roles, which have no ARIA equal to compare with.
	if internal := c.role != strings.ToLower(c.role); !internal && c.role != line.role {
		return false
	}
	start, clipped := strings.CutSuffix(line.name, "…")
	return c.name == "" || c.name == line.name || clipped && strings.HasPrefix(c.name, start)
}

var (
	nextCursor = regexp.MustCompile(`cursor=(\w+)`)
	optionList = regexp.MustCompile(`options=\[.*\]`)
	quoted     = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

func (a *Agent) snapshotControls() (controls []control) {
	a.t.Helper()
	args := Args{"max_chars": 40_000}
	for {
		text := a.Must("view_page", args).Text
		controls = append(controls, refControls(text)...)
		more := nextCursor.FindStringSubmatch(text[strings.LastIndexByte(text, '\n')+1:])
		if more == nil {
			return controls
		}
		args["cursor"] = more[1]
	}
}

func refControls(text string) (controls []control) {
	for _, m := range refLine.FindAllStringSubmatch(text, -1) {
		name, _ := strconv.Unquote(m[3]) // no quotes, no name
		controls = append(controls, control{role: m[2], name: name})
	}
	// A native select has its options on its own line.
	for _, list := range optionList.FindAllString(text, -1) {
		for _, label := range quoted.FindAllString(list, -1) {
			name, _ := strconv.Unquote(label)
			controls = append(controls, control{role: "option", name: name})
		}
	}
	return controls
}

type axNode struct {
	NodeID     string
	ChildIDs   []string
	Ignored    bool
	Role, Name struct{ Value string }
}

func (a *Agent) chromeControls() (controls []control) {
	a.t.Helper()
	var tree struct{ Nodes []axNode }
	a.Must("cdp", Args{"method": "Accessibility.getFullAXTree"}).Decode(&tree)
	byID := map[string]axNode{}
	for _, n := range tree.Nodes {
		byID[n.NodeID] = n
	}
	var walk func(axNode)
	walk = func(n axNode) {
		if !n.Ignored && slices.Contains(controlRoles, n.Role.Value) {
			controls = append(controls, control{role: n.Role.Value, name: n.Name.Value})
		}
		// A date's digits and picker button are the browser's own parts of one control.
		if !slices.Contains([]string{"Date", "DateTime", "InputTime"}, n.Role.Value) {
			for _, id := range n.ChildIDs {
				walk(byID[id])
			}
		}
	}
	walk(tree.Nodes[0])
	return controls
}
