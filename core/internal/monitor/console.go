package monitor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

const (
	maxMessage = 4 << 10
	// releaseEvery bounds the logged objects that Chrome keeps alive for us.
	releaseEvery = 200
)

// Message is one console message or uncaught error.
type Message struct {
	seq int64
	// Level is error, warning, info, log or debug.
	Level string `json:"level"`
	// Text can have several lines: an error's stack follows its message.
	Text   string `json:"text"`
	Source string `json:"source,omitempty"`
}

func messageSeq(m *Message) int64 { return m.seq }

type consoleState struct {
	others       ring[*Message]
	errors       errorStore[*Message]
	errorsBefore int
	withObjects  int
	hasWorkers   bool
	// refused is the last local URL that Chrome kept a page from opening.
	refused   string
	refusedAt int64
}

type stackTrace struct {
	CallFrames []struct {
		URL  string `json:"url"`
		Line int    `json:"lineNumber"`
	} `json:"callFrames"`
}

func (s stackTrace) source() string {
	for _, f := range s.CallFrames {
		if f.URL != "" {
			return sourceOf(f.URL, f.Line)
		}
	}
	return ""
}

type consoleEvent struct {
	Type  string         `json:"type"`
	Args  []remoteObject `json:"args"`
	Stack stackTrace     `json:"stackTrace"`
}

func (t *Tab) consoleCalled(session string, p *consoleEvent) {
	level, text := "log", formatArgs(p.Args)
	switch p.Type {
	case "endGroup", "clear", "profile", "profileEnd":
		return
	case "assert":
		level, text = "error", "Assertion failed: "+text
	case "error", "warning", "info", "debug":
		level = p.Type
	}
	t.addMessage(level, text, p.Stack.source())
	for _, arg := range p.Args {
		if arg.ObjectID == "" {
			continue
		}
		if t.console.withObjects++; t.console.withObjects%releaseEvery == 0 {
			t.conn.Send(session, "Runtime.releaseObjectGroup", map[string]string{"objectGroup": "console"})
		}
	}
}

type exceptionEvent struct {
	Details struct {
		Text      string        `json:"text"`
		URL       string        `json:"url"`
		Line      int           `json:"lineNumber"`
		Stack     stackTrace    `json:"stackTrace"`
		Exception *remoteObject `json:"exception"`
	} `json:"exceptionDetails"`
}

func (t *Tab) exceptionThrown(_ string, p *exceptionEvent) {
	d := p.Details
	text := d.Text
	if d.Exception != nil {
		thrown := d.Exception.String()
		// Some texts already end in the first line of what was thrown.
		headline, _, _ := strings.Cut(thrown, "\n")
		text = strings.TrimSpace(strings.TrimSuffix(text, headline)) + " " + thrown
	}
	t.addMessage("error", text, cmp.Or(d.Stack.source(), sourceOf(d.URL, d.Line)))
}

type logEvent struct {
	Entry struct {
		Source string `json:"source"`
		Level  string `json:"level"`
		Text   string `json:"text"`
		URL    string `json:"url"`
		Line   int    `json:"lineNumber"`
	} `json:"entry"`
}

// entryAdded takes what the browser itself has to say: CORS, CSP, deprecations.
func (t *Tab) entryAdded(_ string, p *logEvent) {
	e := p.Entry
	switch {
	case e.Source == "network" && strings.HasPrefix(e.Text, "Failed to load resource"):
		return // the request says it better
	case e.Source == "worker" && t.console.hasWorkers:
		return // the worker's own session has said it
	case strings.HasPrefix(e.Text, "Blocked script execution in ") && strings.Contains(e.Text, "sandboxed"):
		return // Pitwall's own timers and listeners cause these, several for each call
	case e.Source == "recommendation":
		return // advice on autocomplete attributes
	case e.Level == "verbose":
		e.Level = "debug"
	}
	t.addMessage(e.Level, e.Text, sourceOf(e.URL, e.Line))
	// No navigation begins, so this is its only sign. An image's has another source.
	if address, ok := strings.CutPrefix(e.Text, "Not allowed to load local resource: "); ok && e.Source == "security" {
		t.console.refused, t.console.refusedAt = address, t.now.seq
	}
}

// RefusedSince is a file: or chrome: URL that the page tried to open after the mark, or "".
func (t *Tab) RefusedSince(m Mark) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.console.refusedAt > m.seq {
		return t.console.refused
	}
	return ""
}

func (t *Tab) addMessage(level, text, source string) {
	if len(text) > maxMessage {
		// A secret that the cut ran through could no longer be recognised.
		text = t.hub.redactor.Text(text[:min(len(text), 2*maxMessage)]) + text[min(len(text), 2*maxMessage):]
	}
	m := &Message{seq: t.tick(), Level: level, Text: clip(text, maxMessage), Source: source}
	t.now.messages++
	if level == "error" {
		t.now.errors++
		t.console.errors.add(m)
	} else {
		t.console.others.add(m, keptEntries)
	}
	t.logMessage(m)
}

// Headline is the message on one line, without a stack, and with its source.
func (m Message) Headline(limit int) string {
	text, _, _ := strings.Cut(m.Text, "\n    at ")
	text = ax.OneLine(text, limit)
	if m.Source != "" {
		text += " (" + m.Source + ")"
	}
	return text
}

// Stack returns the frames that follow an error's message.
func (m Message) Stack() []string {
	return slices.DeleteFunc(strings.Split(m.Text, "\n    at ")[1:], func(frame string) bool {
		return strings.HasPrefix(frame, "Object.apply (<anonymous>") // Pitwall's own wrappers
	})
}
