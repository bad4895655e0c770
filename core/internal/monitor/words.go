package monitor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// This file puts the monitor's facts into words. It is pure.

const (
	reportedKinds = 4 // different failures, and different errors, in one reply
	maxErrorLine  = 300
	maxFunction   = 60
	maxURLInLine  = 160
)

// Lines are what a reply says of a report.
func Lines(r Report) []string {
	var failed, logged tally
	for _, row := range r.Failures {
		address, _, _ := strings.Cut(row.URL, "?")
		failed.add(row.Method+address+row.outcome(), strings.TrimSpace(row.Brief()+" "+row.Excerpt))
	}
	for _, m := range r.Errors {
		line := m.Headline(maxErrorLine)
		logged.add(line, "console error: "+line)
	}
	lines := slices.Concat(
		failed.lines(r.FailureCount, "more failed request", "network_monitor"),
		logged.lines(r.ErrorCount, "more console error", "console_logs"),
	)
	if r.Pending.Count > 0 {
		lines = append(lines, "still pending: "+r.Pending.String())
	}
	return lines
}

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
		names = append(names, ax.OneLine(row.Method+" "+row.URL, maxURLInLine))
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
func (r Row) Brief() string {
	return ax.OneLine(r.Method, 20) + " " + ax.OneLine(r.URL, maxURLInLine) + " " + ax.OneLine(r.outcome(), maxErrorLine)
}

func (r Row) outcome() string {
	switch {
	case r.Status != 0:
		return strings.TrimSpace(strconv.Itoa(r.Status) + " " + r.Failure)
	case r.Failure != "":
		return r.Failure
	case r.Pending:
		return "pending"
	}
	return "done"
}

// tally counts lines by kind, and keeps the first line of the first few kinds.
type tally []kindOfLine

type kindOfLine struct {
	key, first string
	count      int
}

func (t *tally) add(key, line string) {
	i := slices.IndexFunc(*t, func(kind kindOfLine) bool { return kind.key == key })
	switch {
	case i >= 0:
		(*t)[i].count++
	case len(*t) < reportedKinds:
		*t = append(*t, kindOfLine{key: key, first: line, count: 1})
	}
}

func (t *tally) lines(total int, noun, tool string) []string {
	var lines []string
	for _, kind := range *t {
		line := kind.first
		if kind.count > 1 {
			line += " ×" + strconv.Itoa(kind.count)
		}
		lines = append(lines, line)
		total -= kind.count
	}
	if total > 0 {
		lines = append(lines, fmt.Sprintf("… %s (%s)", ax.Count(total, noun), tool))
	}
	return lines
}
