package export

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/script"
)

// writePlan writes the arguments of a run_plan call.
func writePlan(j *Job) error {
	type call struct {
		Tool string         `json:"tool"`
		Args map[string]any `json:"args"`
	}
	calls := []call{}
	tab := 0
	for _, s := range gatherScript(j).Steps {
		if !s.Acts && len(s.Operations) == 0 {
			continue
		}
		recorded := j.All[s.N-1]
		args := recorded.ArgsWith(func(el digest.Element) string { return lastingTarget(el, s.Elements[el.Arg]) })
		// Tab names depend on what the workbench has opened before.
		if !s.ManagesTabs() && s.Tab == tab {
			delete(args, "tab")
		}
		tab = s.Tab
		calls = append(calls, call{Tool: recorded.Tool, Args: args})
	}
	fmt.Fprintln(j.Out, indented(digest.Encode(map[string]any{"steps": calls})))
	return nil
}

// lastingTarget names an element in the way most likely to hold in another run.
func lastingTarget(el digest.Element, ways script.Element) string {
	switch {
	case ways.Unique:
		return el.Label()
	case ways.RowName != "" && el.Name != "" && strings.HasSuffix(el.Row, `"`):
		return el.String()
	case el.TestID != "" && ways.RowName == "":
		return el.TestID
	}
	return cmp.Or(el.CSS, el.Label())
}
