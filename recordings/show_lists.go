package recordings

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

const (
	shownBody   = 1500
	shownBodies = 3
	shownFrames = 8
)

// entry is a request or a console message, with the step in which it was seen.
type entry struct {
	Step    int      `json:"step"`
	Request *Request `json:"request,omitempty"`
	Console *Console `json:"console,omitempty"`
}

func (e entry) cause() Cause {
	if e.Request != nil {
		return e.Request.Cause
	}
	return e.Console.Cause
}

func (e entry) failed() bool {
	if e.Request != nil {
		return e.Request.Failed() || e.Request.Status == 0
	}
	return e.Console.Level == "error"
}

// concerns is true of all of a run, and of what a step saw or caused later.
func (v viewer) concerns(seen *Step, cause Cause) bool {
	return v.step == nil || seen == v.step || cause.Call == v.step.Call
}

// requests leaves out the assets that loaded.
func (v viewer) requests() []entry {
	entries := []entry{}
	for i := range v.steps {
		for _, r := range v.steps[i].Requests {
			matters := r.Failed() || slices.Contains([]string{"Document", "Fetch", "XHR", "WebSocket", "EventSource"}, r.Type)
			if matters && !r.Incidental() && v.concerns(&v.steps[i], r.Cause) {
				entries = append(entries, entry{Step: v.steps[i].N, Request: r})
			}
		}
	}
	return entries
}

func (v viewer) messages() []entry {
	entries := []entry{}
	for i := range v.steps {
		for _, message := range v.steps[i].Console {
			if v.concerns(&v.steps[i], message.Cause) {
				entries = append(entries, entry{Step: v.steps[i].N, Console: message})
			}
		}
	}
	return entries
}

// mostTelling keeps the first failures and then the first of the rest, in their order.
func mostTelling(entries []entry, limit int) []entry {
	var kept []int
	for _, failed := range []bool{true, false} {
		for i, e := range entries {
			if e.failed() == failed && len(kept) < limit {
				kept = append(kept, i)
			}
		}
	}
	slices.Sort(kept)
	return each(kept, func(i int) entry { return entries[i] })
}

// list has a line for each entry that is shown, and under that its details.
func (v viewer) list(entries []entry, noun string, describe func(entry) (line string, details []string)) View {
	lines := []string{count(len(entries), noun)}
	shown := mostTelling(entries, shownEntries)
	if len(shown) < len(entries) {
		lines[0] += fmt.Sprintf(", of which %d are shown, failures first", len(shown))
	}
	for _, e := range shown {
		line, details := describe(e)
		if v.step == nil {
			line = fmt.Sprintf("step %d %s", e.Step, line)
		}
		lines = append(append(lines, line+v.causeNote(e)), details...)
	}
	return View{Text: strings.Join(lines, "\n"), Data: entries}
}

func (v viewer) causeNote(e entry) string {
	causer := v.byCall[e.cause().Call]
	switch {
	case e.cause().Background:
		return " (background)"
	case causer == nil || causer.N == e.Step:
		return ""
	case causer == v.step:
		return fmt.Sprintf(" (seen at step %d)", e.Step)
	}
	return fmt.Sprintf(" (from step %d)", causer.N)
}

// network gives bodies only for one step, and for only a few of its requests.
func (v viewer) network() View {
	entries := v.requests()
	withBodies := mostTelling(slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		return v.step == nil || e.Request.Type == "Document" && e.Request.RequestBody == ""
	}), shownBodies)
	return v.list(entries, "request", func(e entry) (string, []string) {
		r := e.Request
		line := r.Label(v.steps[e.Step-1].home) + " " + r.Result()
		if r.Result() == "" {
			line += "no answer"
		} else {
			line += fmt.Sprintf(" %dms", r.Duration.Milliseconds())
		}
		if !slices.Contains(withBodies, e) {
			return strings.TrimSpace(line + " " + fact.OneLine(r.Excerpt, urlInLine)), nil
		}
		received := v.body("received", r.ResponseBody)
		if r.MIME == "text/html" || received == nil {
			received = textLine("received", r.Excerpt)
		}
		return line, slices.Concat(v.body("sent", r.RequestBody), received)
	})
}

func (v viewer) body(label string, id BlobID) []string {
	if id == "" {
		return nil
	}
	data, err := v.recording.Blob(context.Background(), id)
	data = ReadableBody(data)
	switch {
	case err != nil:
		return textLine(label, "(missing from the recording)")
	case !utf8.Valid(data):
		return textLine(label, fmt.Sprintf("(binary, %d bytes)", len(data)))
	}
	return textLine(label, string(data))
}

func textLine(label, text string) []string {
	if text == "" {
		return nil
	}
	return []string{"  " + label + ": " + fact.OneLine(text, shownBody)}
}

// console gives stacks and objects only for one step.
func (v viewer) console() View {
	return v.list(v.messages(), "console message", func(e entry) (string, []string) {
		message := e.Console
		parts := strings.Split(message.Text, "\n    at ")
		line := fact.OneLine(message.Level, nameInLine) + ": " + fact.OneLine(parts[0], 2*messageInLine)
		if message.Source != "" {
			line += " (" + fact.OneLine(message.Source, urlInLine) + ")"
		}
		if v.step == nil {
			return line, nil
		}
		var details []string
		for _, frame := range parts[1:min(len(parts), 1+shownFrames)] {
			details = append(details, "  at "+fact.OneLine(frame, messageInLine))
		}
		for _, object := range message.Objects.All() {
			details = append(details, textLine("object", string(object))...)
		}
		return line, details
	})
}
