package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

func byRole(role, name string) string {
	pattern := namePattern(name)
	isText := role == "clickable" || role == "text" || role == "generic"
	switch {
	case isText && pattern != "":
		return fmt.Sprintf("getByText(%s)", pattern)
	case isText:
		return fmt.Sprintf("getByText(%s, { exact: true })", quote(name))
	case pattern != "":
		return fmt.Sprintf("getByRole(%s, { name: %s })", quote(role), pattern)
	}
	return fmt.Sprintf("getByRole(%s, { name: %s, exact: true })", quote(role), quote(name))
}

// namePattern is a regular expression for a name that cannot be matched as it is, or "".
func namePattern(name string) string {
	masked := loose.Content(name, "")
	if masked != name && strings.ContainsFunc(masked, unicode.IsLetter) {
		return regex("^"+loose.Pattern(masked, ".+")+"$") + "i"
	}
	// Playwright goes by the markup, and these capitals may be a style's.
	if name == strings.ToUpper(name) && name != strings.ToLower(name) {
		return regex("^"+regexp.QuoteMeta(name)+"$") + "i"
	}
	return ""
}

func frameOf(el Element) string {
	root := "page."
	for _, frame := range el.Frames {
		root += "frameLocator(" + quote(frame) + ")."
	}
	return root
}

// find is an expression for an element, in brackets. Selectors come last, because
// they are the first to go stale; they are there for names that Playwright
// computes differently.
func find(el Element) string {
	root := frameOf(el)
	within := root
	inRow := el.RowName != "" && slices.Contains([]string{"row", "listitem", "article"}, el.RowRole)
	if inRow {
		within += fmt.Sprintf("getByRole(%s).filter({ hasText: %s }).", quote(el.RowRole), rowText(el.RowName))
	}
	var ways []string
	if el.TestID != "" && (inRow || slices.Contains(el.Selectors, el.TestID)) {
		ways = append(ways, within+"locator("+quote(el.TestID)+")")
	}
	if el.Name != "" && el.Role != "" && (el.Unique || inRow) {
		ways = append(ways, within+byRole(el.Role, el.Name))
	}
	for _, selector := range el.Selectors[:min(len(el.Selectors), 1)] {
		if selector != el.TestID && selector != el.CSS {
			ways = append(ways, root+"locator("+quote(selector)+")")
		}
	}
	if el.CSS != "" || ways == nil {
		css := root + "locator(" + quote(strings.Join(append(slices.Clone(el.Shadow), el.CSS), " >> ")) + ")"
		if inRow && strings.Contains(el.CSS, " > ") {
			// Without its row, a position would find whatever has moved into its place.
			css = within + `locator("*").and(` + css + ")"
		}
		ways = append(ways, css)
	}
	return "(await one(" + strings.Join(ways, ", ") + "))"
}

// rowText matches a row's words in order. Cells have no space between them in the markup.
func rowText(masked string) string {
	const anything = `[^]*`
	pattern := loose.Pattern(strings.TrimSuffix(strings.TrimSuffix(masked, "…"), " "+loose.Any), anything)
	return regex(strings.ReplaceAll(pattern, " ", anything)) + "i"
}
