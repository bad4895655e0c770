// Package digest is a run as comparing and exporting see it: steps whose facts
// have been worked out. It stands in for the types of package recordings, which
// the packages beneath that one cannot import.
package digest

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Step is one call.
type Step struct {
	N int
	// Call is the number that a Cause knows the step by.
	Call  int64
	Time  time.Time
	Tool  string
	Title string
	Why   string
	// Thought is what the model was asked and said, as lines that are safe to print.
	Thought []string
	Args    json.RawMessage
	// Address is the url argument.
	Address string
	// Home is the origin of the run's first page.
	Home string
	// Tab is the tab that the call ran on, and EndTab the one that it left the agent on.
	Tab, EndTab string

	Human    bool
	Inferred bool
	InPlan   bool
	InReplay bool
	// Plan is true of a call whose work was done by other calls.
	Plan bool

	// Targeted is false, and the fields below it are zero, if the call was refused first.
	Targeted bool
	Acts     bool
	StartURL string
	Intent   fact.Intent
	Elements []Element

	// Outcome is OK, the code of a failure, or "no reply".
	Outcome   string
	Executed  bool
	Succeeded bool
	// Touched is true of a step that failed after it had acted on the page, which later steps may rely on.
	Touched bool
	// Partial is true if the step succeeded only with its Elements, and failed with others.
	Partial bool
	// Reply is nil if the run ended first.
	Reply *Reply

	Decisions []string
	Requests  []Request
	Console   []Message
	Downloads []Download
	Page      Page
}

// OK is the outcome of a call that did not fail.
const OK = "ok"

// Short drops the run's own origin from an address.
func (s Step) Short(address string) string { return loose.Short(address, s.Home) }

// Entered is what the step put into its elements, unless its title says so.
func (s Step) Entered() string {
	var entered []string
	for _, op := range s.Intent.Operations {
		text := cmp.Or(op.Text, strings.Join(op.Values, ", "))
		if text != "" && len(s.Elements) > 0 && !strings.HasSuffix(s.Title, " "+text) {
			entered = append(entered, text)
		}
	}
	return strings.Join(entered, ", ")
}

// Answered is when the reply was sent. The step must have one.
func (s Step) Answered() time.Time { return s.Time.Add(s.Reply.Duration) }

// Element is an element that an argument named.
type Element struct {
	Arg        string
	Role, Name string
	// Row is the context that it is one of many alike in, if any: row "Beta".
	Row                 string
	Frames, Shadow      []string
	CSS, TestID, Tag    string
	X, Y, Width, Height float64
	// Phrase is the words in its text that the pointer went to, if any, and PhraseX and PhraseY where they were in it.
	Phrase           string
	PhraseX, PhraseY float64
	// Unique are targets that matched it alone, the most readable first.
	Unique []string
	// Target is the one to write in a file, and Checked whether it is known to have
	// been unique. NameTargets sets both.
	Target  string
	Checked bool
}

// Label is the role and name: button "Save".
func (el Element) Label() string {
	if el.Name == "" {
		return el.Role
	}
	return el.Role + " " + Quote(el.Name)
}

// String is the label with the row, or else a selector.
func (el Element) String() string {
	name := strings.TrimSpace(el.Label())
	if name == "" {
		name = el.TestID
	}
	if name == "" {
		name = el.CSS
	}
	if el.Row != "" {
		return name + " in " + el.Row
	}
	return name
}

// Reply is the answer to a call, and what the call had caused by then.
type Reply struct {
	Text       string
	Duration   time.Duration
	Tokens     int
	URL, Title string
	// Image is a blob.
	Image   string
	Outcome fact.Outcome

	Navigated      bool
	Changes        []Change
	Alerts, Errors []string
	Requests       []Exchange
}

// Change is one line of a diff.
type Change struct {
	Op           string
	Line, Was    string
	Node, Before fact.Node
	Cause        fact.Cause
}

// Exchange is a request in brief.
type Exchange struct {
	Method, URL string
	Status      int
	Failure     string
	Failed      bool
	// Operation is that of GraphQL or JSON-RPC.
	Operation  string
	ThirdParty bool
	Cause      fact.Cause
}

// Pending is the result of a request that has none yet.
const Pending = "pending"

// Result is the status, or what there is in place of one.
func (x Exchange) Result() string {
	switch {
	case x.Status != 0:
		return strconv.Itoa(x.Status)
	case x.Failure != "":
		return x.Failure
	}
	return Pending
}

// Request is one HTTP request or WebSocket.
type Request struct {
	Exchange
	Type, MIME string
	// APIError is the first error in an answer whose status is good, and Excerpt the start of one whose status is not.
	APIError, Excerpt string
	Started           time.Time
	Duration          time.Duration
	Size              int64

	RequestHeaders, ResponseHeaders map[string]string
	// RequestBody and ResponseBody are blobs.
	RequestBody, ResponseBody string
}

// Ended is when it was answered in full.
func (r Request) Ended() time.Time { return r.Started.Add(r.Duration) }

// Message is a console message.
type Message struct {
	Level, Text, Source string
	Objects             []json.RawMessage
	Cause               fact.Cause
}

// Download is a file that a page saved.
type Download struct {
	Name, State string
	Size        int64
}

// Page is the tab after a step. Tree, Nodes and Picture are blobs.
type Page struct {
	URL                  string
	Tree, Nodes, Picture string
	Width, Height        int
	// Outline is where the step's element is in the picture, if it was scrolled to.
	Outline Box
}

// Box is a rectangle in CSS pixels of the viewport.
type Box struct{ X, Y, Width, Height float64 }

// HasTree reports whether the page's snapshot was recorded.
func (p Page) HasTree() bool { return p.Tree != "" || p.Nodes != "" }
