package monitor

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/sources"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	maxMessage = 4 << 10
	// releaseEvery bounds the logged objects that Chrome keeps alive for us.
	releaseEvery = 200
)

// Message is one console message or uncaught error.
type Message struct {
	// Level is error, warning, info, log or debug.
	Level string `json:"level"`
	// Text can have several lines: an error's stack follows its message.
	Text   string `json:"text"`
	Source string `json:"source,omitempty"`
	// Function is the one that Source is in, where a source map tells.
	Function string           `json:"function,omitempty"`
	Cause    recordings.Cause `json:"-"`
	// ThirdParty is true of an error in which only other sites had a part.
	ThirdParty bool `json:"third_party,omitempty"`
	// Earlier is true in a report if its call did not cause the message.
	Earlier bool `json:"-"`

	// number counts the tab's messages from one.
	number  int64
	trace   *sources.Trace
	objects *loggedObjects
}

func messageNumber(m *Message) int64 { return m.number }

// consoleMark counts what has been logged so far.
type consoleMark struct{ messages, errors int }

// consoleLog is the history of a tab's console.
type consoleLog struct {
	hub      *Hub
	conn     *cdp.Conn
	out      *outbox
	changes  *signal
	scripts  *sources.Scripts
	requests *requestLog

	mu     sync.Mutex
	now    consoleMark
	others ring[*Message]
	errors errorStore[*Message]
	// errorsBefore counts the errors of earlier documents.
	errorsBefore int
	objects      int
	hasWorkers   bool
	// refused is the last local URL that Chrome kept a page from opening.
	refused   string
	refusedAt int
	// spent is how much of the call's allowance has gone to the event log.
	spent consoleMark
	// dropped counts what was left out of it, and lastDropped stands for all of that.
	dropped     int
	lastDropped *Message
}

func (c *consoleLog) consoleCalled(session string, p *runtime.EventConsoleAPICalled, cause recordings.Cause) {
	m := Message{Level: "log", Text: formatArgs(p.Args), Cause: cause}
	switch p.Type {
	case runtime.ConsoleAPICalledTypeEndGroup, runtime.ConsoleAPICalledTypeClear,
		runtime.ConsoleAPICalledTypeProfile, runtime.ConsoleAPICalledTypeProfileEnd:
		return
	case runtime.ConsoleAPICalledTypeAssert:
		m.Level = "error"
		m.Text = "Assertion failed: " + m.Text
	case runtime.ConsoleAPICalledTypeError, runtime.ConsoleAPICalledTypeWarning,
		runtime.ConsoleAPICalledTypeInfo, runtime.ConsoleAPICalledTypeDebug:
		m.Level = string(p.Type)
	default:
	}
	if c.hasAllowance(m.Level) {
		m.objects = askForObjects(wire.Session{Conn: c.conn, ID: session}, p.Args)
	}
	c.add(m, siteOf(session, p.StackTrace))
	c.releaseObjects(session, p.Args)
}

// hasAllowance is false in a flood, whose messages are not logged.
func (c *consoleLog) hasAllowance(level string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if level == "error" {
		return c.spent.errors < loggedErrors
	}
	return c.spent.messages < loggedMessages
}

func (c *consoleLog) releaseObjects(session string, logged []*runtime.RemoteObject) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, value := range logged {
		if value.ObjectID == "" {
			continue
		}
		c.objects++
		if c.objects%releaseEvery == 0 {
			send(c.conn, session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
		}
	}
}

func (c *consoleLog) exceptionThrown(session string, d *runtime.ExceptionDetails, cause recordings.Cause) {
	m := Message{Level: "error", Text: d.Text, Cause: cause}
	if d.Exception != nil {
		thrown := formatValue(d.Exception)
		// Some texts already end in the first line of what was thrown.
		headline, _, _ := strings.Cut(thrown, "\n")
		m.Text = strings.TrimSpace(strings.TrimSuffix(d.Text, headline)) + " " + thrown
		if c.hasAllowance(m.Level) {
			m.objects = askForObjects(wire.Session{Conn: c.conn, ID: session}, []*runtime.RemoteObject{d.Exception})
		}
	}
	c.add(m, siteOf(session, d.StackTrace).orAt(d.URL, d.LineNumber, d.ColumnNumber))
}

// entryAdded takes what the browser itself has to say: CORS, CSP, deprecations.
func (c *consoleLog) entryAdded(session string, e *log.Entry, cause recordings.Cause) {
	if c.isNoise(e) || c.scripts.Fetched(e.Text) {
		return
	}
	level := string(e.Level)
	if e.Level == log.EntryLevelVerbose {
		level = "debug"
	}
	// No navigation begins, so this is its only sign. An image's has another source.
	address, refused := strings.CutPrefix(e.Text, "Not allowed to load local resource: ")
	if refused && e.Source == log.EntrySourceSecurity {
		c.mu.Lock()
		c.refused = address
		c.refusedAt = c.now.messages + 1
		c.mu.Unlock()
	}
	c.add(Message{Level: level, Text: e.Text, Cause: cause}, siteOf(session, e.StackTrace).orAt(e.URL, e.LineNumber, 0))
}

func (c *consoleLog) isNoise(e *log.Entry) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case e.Source == log.EntrySourceNetwork && strings.HasPrefix(e.Text, "Failed to load resource"):
		return true // the request says it better
	case e.Source == log.EntrySourceWorker && c.hasWorkers:
		return true // the worker's own session has said it
	case strings.HasPrefix(e.Text, "Blocked script execution in ") && strings.Contains(e.Text, "sandboxed"):
		return true // Pitwall's own timers and listeners cause these, several for each call
	}
	return e.Source == log.EntrySourceRecommendation // advice on autocomplete attributes
}

func (c *consoleLog) add(m Message, at site) {
	if len(m.Text) > maxMessage {
		// A secret that the cut ran through could no longer be recognised.
		start := min(len(m.Text), 2*maxMessage)
		m.Text = c.hub.redactor.Text(m.Text[:start]) + m.Text[start:]
	}
	m.Text = clip(m.Text, maxMessage)
	m.ThirdParty = m.Level == "error" && c.requests.isThirdParty(m.Text, at)
	m.trace = c.scripts.Trace(at.session, m.Text, at.frames, m.Level == "error")

	c.mu.Lock()
	defer c.mu.Unlock()
	c.now.messages++
	m.number = int64(c.now.messages)
	var allowed bool
	if m.Level == "error" {
		c.now.errors++
		c.errors.add(&m)
		allowed = spend(&c.spent.errors, loggedErrors)
	} else {
		c.others.add(&m, keptEntries)
		allowed = spend(&c.spent.messages, loggedMessages)
	}
	if allowed {
		c.record(&m)
	} else {
		c.dropped++
		c.lastDropped = &m
	}
	c.changes.notify()
}

// record sends a message to the event log. The lock is held.
func (c *consoleLog) record(m *Message) {
	dropped := c.dropped
	c.dropped = 0
	c.out.add(func() recordings.Event {
		placed := m.placed()
		logged := &recordings.Console{
			Level:      m.Level,
			Text:       withoutOwnFrames(placed.Text),
			Source:     placed.Source,
			Dropped:    dropped,
			Cause:      m.Cause,
			ThirdParty: m.ThirdParty,
			Objects:    m.objects.copies(c.hub.redactor),
		}
		return recordings.Event{Kind: recordings.KindConsole, Console: logged}
	})
}

// endCall makes the event log's totals true, and renews the allowance.
func (c *consoleLog) endCall() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.dropped > 0 {
		c.dropped--
		c.record(c.lastDropped)
	}
	c.spent = consoleMark{}
}

func (c *consoleLog) mark() consoleMark {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.errors.pinNext()
	return c.now
}

func (c *consoleLog) noteWorker() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hasWorkers = true
}

func (c *consoleLog) newDocument() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.errorsBefore = c.now.errors
}

// RefusedSince is a file: or chrome: URL that the page tried to open after the mark, or "".
func (c *consoleLog) RefusedSince(m Mark) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.refusedAt > m.console.messages {
		return c.refused
	}
	return ""
}

// ErrorCount counts the console errors of the current document.
func (c *consoleLog) ErrorCount() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now.errors - c.errorsBefore
}

// MessageCount counts all console messages so far.
func (c *consoleLog) MessageCount() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now.messages
}

// errorsAfter returns the kept errors after a number of messages, and the moment.
func (c *consoleLog) errorsAfter(messages int) ([]*Message, consoleMark) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.errors.pinNext()
	return after(int64(messages), messageNumber, c.errors.kept()), c.now
}

// Messages returns the kept messages that match, oldest first.
func (c *consoleLog) Messages(f Filter) ([]Message, Totals) {
	since := f.Since.console
	c.mu.Lock()
	kept := after(int64(since.messages), messageNumber, c.others.items, c.errors.kept())
	totals := Totals{All: c.now.messages - since.messages, Errors: c.now.errors - since.errors}
	c.mu.Unlock()
	totals.Dropped = totals.All - len(kept)
	found := []Message{}
	for _, raw := range kept {
		if severity(raw.Level) < severity(f.Level) {
			continue
		}
		// Patterns see redacted text, or they could spell out a secret.
		m := c.hub.redactUnfolded(raw)
		if f.Pattern.matches(m.Text, m.Source) {
			found = append(found, m)
		}
	}
	return found, totals
}

// WaitMessage returns the first matching message after the filter's mark.
func (c *consoleLog) WaitMessage(ctx context.Context, f Filter) (Message, error) {
	var found []Message
	err := c.changes.await(ctx, func() bool {
		var seen Totals
		found, seen = c.Messages(f)
		f.Since.console.messages += seen.All
		return len(found) > 0
	})
	if err != nil {
		return Message{}, err
	}
	return found[0], nil
}

func severity(level string) int {
	switch level {
	case "error":
		return 3
	case "warning", "warn":
		return 2
	case "info", "log":
		return 1
	}
	return 0
}

// Stack returns the frames that follow an error's message.
func (m Message) Stack() []string {
	return strings.Split(withoutOwnFrames(m.Text), "\n    at ")[1:]
}

// ownFrames matches the settle hook's frames in a stack, with the nameless wrapper that it
// puts around a timer's callback.
var ownFrames = regexp.MustCompile(
	`\n    at invokeNamingCause \(<anonymous>[:\d]*\)(\n    at <anonymous>[:\d]*)?` +
		`|\n    at (invoke|Object\.apply|\S*pitwall_\w+) \(<anonymous>[:\d]*\)`)

func withoutOwnFrames(text string) string { return ownFrames.ReplaceAllString(text, "") }
