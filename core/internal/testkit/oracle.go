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

// Oracle counts the controls in Chrome's accessibility tree of the main frame,
// and lists those that the snapshot lacks. Where Chrome has a name, the role and
// the name must both agree; where it has none, the role.
func (a *Agent) Oracle() (controls int, missing []string) {
	a.t.Helper()
	have, want := a.snapshotControls(), a.chromeControls()
	// Named controls go first, so that a nameless one cannot take their match.
	slices.SortStableFunc(want, func(x, y control) int { return len(y.name) - len(x.name) })
	for _, c := range want {
		if i := slices.IndexFunc(have, c.shownAs); i >= 0 {
			have = slices.Delete(have, i, i+1)
		} else {
			missing = append(missing, fmt.Sprintf("%s %q", c.role, c.name))
		}
	}
	if len(missing) > 0 {
		a.t.Logf("Chrome has %s\nthe snapshot's unmatched lines are %q", strings.Join(missing, ", "), have)
	}
	return len(want), missing
}

func (c control) shownAs(line control) bool {
	// Capitals mark Chrome's own roles, which have no ARIA equal to compare with.
	if internal := c.role != strings.ToLower(c.role); !internal && c.role != line.role {
		return false
	}
	start, clipped := strings.CutSuffix(line.name, "…")
	return c.name == "" || c.name == line.name || clipped && strings.HasPrefix(c.name, start)
}

var nextCursor = regexp.MustCompile(`cursor[=: ]+"?([\w.:-]*\w)`)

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
		controls = append(controls, control{m[2], name})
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
			controls = append(controls, control{n.Role.Value, strings.Join(strings.Fields(n.Name.Value), " ")})
		}
		// These hold the browser's own parts of one control: a closed select's
		// options, which a snapshot lists on the select's line, and a date's digits.
		if !slices.Contains([]string{"MenuListPopup", "Date", "DateTime", "InputTime"}, n.Role.Value) {
			for _, id := range n.ChildIDs {
				walk(byID[id])
			}
		}
	}
	walk(tree.Nodes[0])
	return controls
}
