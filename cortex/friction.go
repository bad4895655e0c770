package cortex

import "slices"

const (
	// idleActions is how many actions in a row must change nothing.
	idleActions = 3
	// longestRound is the most pages in a round that is noticed.
	longestRound = 4
)

// friction is what is remembered of an agent's last calls.
type friction struct {
	// failed are the calls that have failed since an action last had an effect.
	failed []Call
	idle   int
	// trail are the pages visited since something was last entered.
	trail []uint64
}

// see returns the kind of friction that a call shows, if any, with advice.
func (f *friction) see(call Call) (kind, advice string) {
	switch call.Code {
	case "held", "denied", "cancelled", "browser_restarted", "browser_unavailable":
		return "", "" // not the agent's doing
	}
	same := func(other Call) bool { return other.Tool == call.Tool && other.Args == call.Args }
	round := f.visit(call)
	switch {
	case call.Code != "" && slices.ContainsFunc(f.failed, same):
		return "repeated failure", "This call has failed before. " + adviceOn(call.Code)
	case call.scriptActed() && slices.ContainsFunc(f.failed, Call.missedElement):
		f.failed = nil
		return "evaluate after errors", "A script skips the checks that made those calls fail. Find the element with view_page query=… and act on its ref."
	case call.Code != "":
		f.failed = append(f.failed[max(len(f.failed)-9, 0):], call)
	case call.NoChange:
		f.idle++
		if f.idle == idleActions {
			f.idle = 0
			return "no effect", "Your last three actions changed nothing. Look with view_page for the right control, or for a required field."
		}
	case call.Acted && !call.OnlyRead:
		f.failed = nil
		f.idle = 0
	default:
		f.failed = slices.DeleteFunc(f.failed, same)
	}
	if round {
		return "going round", "You keep returning to the same pages. Search one with view_page query=…, or use ask_human."
	}
	return "", ""
}

// scriptActed is true of a script that ran and did something to the page.
func (c Call) scriptActed() bool { return c.RunsScript && c.Code == "" && !c.OnlyRead }

// missedElement is true of a failure to reach an element.
func (c Call) missedElement() bool {
	return !c.RunsScript && slices.Contains([]string{"not_found", "ambiguous", "stale_ref", "covered", "disabled", "not_confirmed"}, c.Code)
}

// adviceOn says what to do about a call that keeps failing with a code.
func adviceOn(code string) string {
	switch code {
	case "not_found", "ambiguous", "stale_ref":
		return "Find the element with view_page query=… and use its ref."
	case "covered", "disabled", "not_confirmed":
		return "Something else has to happen first. Look with view_page for a dialog or a required field."
	case "script_error":
		return "The script itself throws. Change it as the error says."
	case "timeout", "assertion_failed":
		return "It may never happen. Look for the cause with view_page, console_logs or network_monitor."
	case "navigation_failed":
		return "Check the address, and that its server is running."
	}
	return "Change it as the error says, or use ask_human."
}

// visit is true when the agent has gone twice round the same pages.
func (f *friction) visit(call Call) bool {
	if call.Code == "" && call.EntersData {
		f.trail = nil
	}
	if call.Place == 0 || len(f.trail) > 0 && f.trail[len(f.trail)-1] == call.Place {
		return false
	}
	f.trail = append(f.trail[max(len(f.trail)-2*longestRound, 0):], call.Place)
	for pages := 2; 2*pages < len(f.trail); pages++ {
		last := f.trail[len(f.trail)-2*pages-1:]
		if slices.Equal(last[:pages+1], last[pages:]) {
			f.trail = []uint64{call.Place}
			return true
		}
	}
	return false
}
