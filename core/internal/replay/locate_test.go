package replay

import (
	"context"
	"fmt"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/recordings"
)

func button(ref, name, context, css string) recordings.Element {
	return recordings.Element{Ref: ref, Role: "button", Name: name, Context: context, Locator: recordings.Locator{CSS: css}}
}

func withTestID(el recordings.Element) recordings.Element {
	el.Locator.TestID = `[data-testid="x"]`
	return el
}

func TestFindingAnElementAgain(t *testing.T) {
	t.Parallel()
	type page = []recordings.Element
	const second = "tr:nth-child(2) > button"
	save, beta := button("e1", "Save", "", "#save"), button("e1", "Delete", `row "Beta 10:01"`, second)
	counted := button("e1", "Delete", `row "Beta 2 notes"`, second)
	for name, c := range map[string]struct {
		want  recordings.Element
		page  page
		twins int
		// result is the ref found or the number of matches, and whether by a fallback.
		result string
	}{
		"restyled":                         {save, page{button("e9", "Save", "", "#x1")}, 1, "e9 false"},
		"renamed":                          {save, page{button("e9", "Keep", "", "#save")}, 1, "e9 true"},
		"renamed to a risk":                {save, page{button("e9", "Delete all", "", "#save")}, 1, "0 false"},
		"a new twin":                       {save, page{button("e8", "Save", "", "#save"), button("e9", "Save", "", "#b")}, 1, "2 false"},
		"old twins":                        {save, page{button("e8", "Save", "", "#a"), button("e9", "Save", "", "#save")}, 2, "e9 true"},
		"twins and a test id":              {withTestID(save), page{button("e8", "Save", "", "#a"), withTestID(button("e9", "Save", "", "#b"))}, 1, "e9 false"},
		"test id removed":                  {withTestID(save), page{button("e9", "Save", "", "#b")}, 1, "e9 true"},
		"another in its slot":              {button("e1", "Save", "", "form > button"), page{button("e9", "Cancel", "", "form > button")}, 1, "0 false"},
		"row moved":                        {beta, page{button("e8", "Delete", `row "Alpha"`, second), button("e9", "Delete", beta.Context, "")}, 1, "e9 false"},
		"row gone":                         {beta, page{button("e9", "Delete", `row "Gamma 10:01"`, second)}, 1, "0 false"},
		"row gone, test id":                {withTestID(beta), page{withTestID(button("e9", "Delete", `row "Gamma"`, second))}, 1, "0 false"},
		"row has a new time":               {beta, page{button("e8", "Delete", `row "Alpha"`, second), button("e9", "Delete", `row "Beta 11:30"`, "")}, 1, "e9 false"},
		"row has a new count":              {counted, page{button("e8", "Delete", `row "Alpha 2 notes"`, second), button("e9", "Delete", `row "Beta 3 notes"`, "")}, 1, "e9 true"},
		"rows told apart by their numbers": {counted, page{button("e9", "Delete", `row "Beta 3 notes"`, second)}, 2, "0 false"},
	} {
		s := search{want: c.want, twins: func() int { return c.twins }, rowsAlike: func() int { return c.twins }}
		s.find = func(_ context.Context, t ax.Target) (found []recordings.Element, total int, _ error) {
			for _, el := range c.page {
				if t.CSS != "" && (t.CSS == el.Locator.CSS || t.CSS == el.Locator.TestID) || t.Text == el.Name ||
					t.Role == el.Role && t.Name == el.Name && (t.Context == "" || t.Context == el.Context) {
					found = append(found, el)
				}
			}
			return found, len(found), nil
		}
		seen, err := s.run(t.Context())
		got := fmt.Sprint(seen.matches, seen.fallback != "")
		if seen.matches == 1 {
			got = fmt.Sprint(seen.element.Ref, " ", seen.fallback != "")
		}
		if err != nil || got != c.result {
			t.Errorf("%s: %s (%s), %v", name, got, seen.fallback, err)
		}
	}
}

func TestTwinsAreCountedInTheirRow(t *testing.T) {
	t.Parallel()
	tree := recordings.Tree{Nodes: []recordings.Node{
		{Role: "row", Name: "A"},
		{Role: "button", Name: "Add", Depth: 1},
		{Role: "button", Name: "Add", Depth: 1, States: "disabled"},
		{Role: "row", Name: "B"},
		{Role: "button", Name: "Add", Depth: 1},
		{Role: "button", Name: "Add more"},
	}}
	for context, want := range map[string]int{`row "A"`: 2, `row "B"`: 1, "": 3} {
		if got := twinsIn(tree, button("", "Add", context, "")); got != want {
			t.Errorf("in %q: %d", context, got)
		}
	}
}
