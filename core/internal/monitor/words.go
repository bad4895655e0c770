package monitor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/recordings"
)

// This file puts the monitor's facts into words. It is pure.

const (
	reportedKinds = 4 // different failures, and different errors, in one reply
	maxErrorLine  = 300
	maxFunction   = 60
)

// Lines are what a reply says of the part of a report that its call caused.
func Lines(r Report) []string {
	lines := troubleLines(r, false, func(recordings.Cause) string { return "" })
	if r.Pending.Count > 0 {
		lines = append(lines, "still pending: "+r.Pending.String())
	}
	return append(lines, thirdPartyLine(r)...)
}

// EarlierLines are what it says of the part that earlier calls or the background caused.
// fromCall words the call that caused something.
func EarlierLines(r Report, fromCall func(call int64) string) []string {
	return troubleLines(r, true, func(cause recordings.Cause) string {
		switch {
		case cause.Background:
			return " (background)"
		case cause.Call != 0:
			return fromCall(cause.Call)
		}
		return ""
	})
}

func troubleLines(r Report, earlier bool, causeNote func(recordings.Cause) string) []string {
	var failed, logged tally
	// What is no longer kept counts as the call's own, unless all that is kept came before it.
	if earlier == allEarlier(r) {
		failed.others = r.FailureCount - len(r.Failures)
		logged.others = r.ErrorCount - len(r.Errors)
	}
	for _, row := range r.Failures {
		if row.Earlier == earlier && !row.ThirdParty {
			address, _, _ := strings.Cut(row.URL, "?")
			failed.add(row.Method+address+row.Operation+row.outcome(), row.failureLine(), causeNote(row.Cause))
		}
	}
	for _, m := range r.Errors {
		if m.Earlier == earlier && !m.ThirdParty {
			logged.add(m.errorLine(), m.errorLine(), causeNote(m.Cause))
		}
	}
	return slices.Concat(failed.lines("more failed request", "network_monitor"), logged.lines("more console error", "console_logs"))
}

func allEarlier(r Report) bool {
	return !slices.ContainsFunc(r.Failures, func(row Row) bool { return !row.Earlier }) &&
		!slices.ContainsFunc(r.Errors, func(m Message) bool { return !m.Earlier })
}

// thirdPartyLine puts all the trouble of other sites on one line. It names a failed script
// before anything else, since the page may need that.
func thirdPartyLine(r Report) []string {
	var scripts, others []string
	for _, row := range r.Failures {
		if row.ThirdParty && row.Type == "Script" {
			scripts = append(scripts, row.Brief())
		} else if row.ThirdParty {
			others = append(others, row.Brief())
		}
	}
	for _, m := range r.Errors {
		if m.ThirdParty {
			others = append(others, m.errorLine())
		}
	}
	all := slices.Concat(scripts, others)
	switch len(all) {
	case 0:
		return nil
	case 1:
		return []string{"third party: " + all[0]}
	}
	return []string{fmt.Sprintf("third party: %s, and %d more", all[0], len(all)-1)}
}

func (r Row) failureLine() string { return strings.TrimSpace(r.Brief() + " " + r.Excerpt) }

func (m Message) errorLine() string { return "console error: " + m.Headline(maxErrorLine) }

// Headlines lists the first few different ones of some messages.
func Headlines(messages []Message) []string {
	var lines []string
	for _, m := range messages {
		line := m.Headline(maxErrorLine)
		if len(lines) < maxEffects && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// String names the requests, and is empty if there are none.
func (p Pending) String() string {
	var names []string
	for _, row := range p.First {
		names = append(names, row.Label(""))
	}
	list := strings.Join(names, ", ")
	if p.Count > len(p.First) {
		list += fmt.Sprintf(" and %d more", p.Count-len(p.First))
	}
	return list
}

// Headline is the message on one line, without a stack, and with its source.
func (m Message) Headline(limit int) string {
	text, _, _ := strings.Cut(m.Text, "\n    at ")
	text = ax.OneLine(text, limit)
	switch {
	case m.Function != "":
		return text + " (" + m.Source + " in " + ax.OneLine(m.Function, maxFunction) + ")"
	case m.Source != "":
		return text + " (" + m.Source + ")"
	}
	return text
}

// Brief is the request on one line: POST /api/items 500.
func (r Row) Brief() string { return r.Label("") + " " + r.outcome() }

func (r Row) outcome() string {
	if r.Pending {
		return cmp.Or(r.Result(), "pending")
	}
	return cmp.Or(r.Result(), "done")
}

// tally counts lines by kind, and keeps the first line of the first few kinds.
type tally struct {
	kinds []kindOfLine
	// others counts the lines of any further kinds.
	others int
}

type kindOfLine struct {
	key, first, note string
	count            int
}

func (t *tally) add(key, line, note string) {
	i := slices.IndexFunc(t.kinds, func(kind kindOfLine) bool { return kind.key == key })
	switch {
	case i >= 0:
		t.kinds[i].count++
	case len(t.kinds) < reportedKinds:
		t.kinds = append(t.kinds, kindOfLine{key: key, first: line, note: note, count: 1})
	default:
		t.others++
	}
}

func (t *tally) lines(noun, tool string) []string {
	var lines []string
	for _, kind := range t.kinds {
		line := kind.first
		if kind.count > 1 {
			line += " ×" + strconv.Itoa(kind.count)
		}
		lines = append(lines, line+kind.note)
	}
	if t.others > 0 {
		lines = append(lines, fmt.Sprintf("… %s (%s)", ax.Count(t.others, noun), tool))
	}
	return lines
}
