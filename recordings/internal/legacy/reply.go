// Package legacy gives typed facts to events that were recorded without them.
// It alone knows the wording and the tools of the first release, and it does
// not follow later changes to either.
package legacy

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

// Page text is quoted or indented in a reply, so it cannot begin a line.
var openedTab = regexp.MustCompile(`(?m)^Opened new tab (t\d+)[, ]`)

// Call is what a recording says of a call that was answered.
type Call struct {
	Tool string
	Acts bool
	// Refs has the ref of each element, by the argument that named it.
	Refs map[string]string
	// Code, Text and Subject are the reply's.
	Code, Text, Subject string
}

// Outcome reads a reply's text.
func Outcome(call Call) fact.Outcome {
	lines := strings.Split(call.Text, "\n")
	begins := func(prefix string) bool {
		return slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, prefix) })
	}
	out := fact.Outcome{
		Action:         progress(call.Acts, call.Code, lines[0]),
		Unchanged:      slices.Contains(lines, "No change"),
		DialogOpen:     call.Code == "dialog_open" || begins("A dialog is open: "),
		DialogAnswered: call.Tool == "handle_dialog" && strings.Contains(call.Subject, " "),
	}
	for _, match := range openedTab.FindAllStringSubmatch(call.Text, -1) {
		out.OpenedTab = match[1]
	}
	for _, arg := range slices.Sorted(maps.Keys(call.Refs)) {
		if call.Tool == "fill_form" && begins("Filled ["+call.Refs[arg]+"]") {
			out.Filled = append(out.Filled, arg)
		}
	}
	valueless := call.Text == "[left out]" || strings.HasPrefix(call.Text, "The script ran, and has no value")
	if call.Tool == "evaluate" && call.Code == "" && !valueless {
		out.Result = lines[0]
	}
	return out
}

func progress(acts bool, code, headline string) fact.Progress {
	switch {
	case !acts, code == "held", code == "denied", strings.HasSuffix(headline, " Nothing was done."):
		return fact.ActionNotSent
	case code == "", strings.HasPrefix(headline, code+": The action was done, but "):
		return fact.ActionDone
	}
	return fact.ActionSent
}
