// Package recordings holds the event log of a workbench: the event types, the
// live log, its files on disk, redaction, and comparing and exporting runs.
package recordings

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// formatVersion is the format of events.jsonl that this release writes and reads.
const formatVersion = 1

// Kind says what an event is, and so which of its payloads is set. Readers
// skip kinds that they do not know.
type Kind string

// The kinds of event. The events of one call come in the order call, target,
// (held, decision, target)…, reply, page, with its console, request and
// download events among and after them.
const (
	KindJoin     Kind = "join"     // Run: an agent connected
	KindStart    Kind = "start"    // Run: its first call begins a recording
	KindEnd      Kind = "end"      // the agent left; Notice may say why
	KindCall     Kind = "call"     // Invocation: a call arrived
	KindTarget   Kind = "target"   // Target: its elements and final arguments are known
	KindHeld     Kind = "held"     // Hold: it waits for the human
	KindDecision Kind = "decision" // Decision: that wait ended
	KindReply    Kind = "reply"    // Reply: it was answered
	KindPage     Kind = "page"     // Page: the tab's tree or picture at that call
	KindConsole  Kind = "console"  // Console
	KindRequest  Kind = "request"  // Request: replaces an earlier one with its ID
	KindDownload Kind = "download" // Download: replaces an earlier one with its ID
	KindCortex   Kind = "cortex"   // Cortex: what Cortex made of a call
	KindThought  Kind = "thought"  // Thought: what led the model to a call; it may come after the reply
	KindNotice   Kind = "notice"   // Notice: something with a row of its own
	KindState    Kind = "state"    // State: the workbench's settings changed
	KindNotes    Kind = "notes"    // Notes: the queue of notes changed. It is for viewers, and in no recording
)

// Event is one line of a recording.
type Event struct {
	Version int `json:"v"`
	// Seq counts the events of a workbench from 1. A recording holds one
	// agent's share of them, so it can have gaps.
	Seq  uint64    `json:"seq"`
	Time time.Time `json:"time"`
	Kind Kind      `json:"kind"`
	// Agent is unique among connected agents, and empty on events about the
	// whole workbench.
	Agent string `json:"agent,omitempty"`
	Tab   string `json:"tab,omitempty"`
	// Call numbers the calls of a workbench from 1. What a page does between
	// calls carries the number of the last call on its tab.
	Call int64 `json:"call,omitempty"`
	// Parent is the call of the plan that Call is a step of.
	Parent int64 `json:"parent,omitempty"`
	// Step is on a call event, and is its Step.N: a viewer that comes late cannot count.
	Step int `json:"step,omitempty"`

	Run        *Run        `json:"run,omitempty"`
	Invocation *Invocation `json:"invocation,omitempty"`
	Target     *Target     `json:"target,omitempty"`
	Hold       *Hold       `json:"hold,omitempty"`
	Decision   *Decision   `json:"decision,omitempty"`
	Reply      *Reply      `json:"reply,omitempty"`
	Page       *Page       `json:"page,omitempty"`
	Console    *Console    `json:"console,omitempty"`
	Request    *Request    `json:"request,omitempty"`
	Download   *Download   `json:"download,omitempty"`
	Cortex     *Cortex     `json:"cortex,omitempty"`
	Thought    *Thought    `json:"thought,omitempty"`
	Notice     *Notice     `json:"notice,omitempty"`
	State      *State      `json:"state,omitempty"`
	Notes      *Notes      `json:"notes,omitempty"`
}

// BlobID is the SHA-256, in hex, of content that is stored beside the log.
type BlobID string

// Run describes an agent and its recording.
type Run struct {
	// ID names the recording's folder. The log sets it on the start event.
	ID string `json:"id,omitempty"`
	// Client is the name that the agent gave. Of several at once, the later ones have a
	// number after that in Event.Agent.
	Client string `json:"client,omitempty"`
	// Via is how the agent is connected: stdio, http, script, go, replay, endpoint
	// or wrap. The holder of the human's own tabs has "human".
	Via string `json:"via,omitempty"`
	// Pitwall is the release that made the recording.
	Pitwall string `json:"pitwall,omitempty"`
	// Scripted marks an agent that is a fixed script and not a model.
	Scripted bool `json:"scripted,omitempty"`
	// ReplayOf is the ID of the recording that this run replays.
	ReplayOf string `json:"replay_of,omitempty"`
	// Labels are set by the program that made the agent.
	Labels map[string]string `json:"labels,omitempty"`
}

// Withheld stands in for typed text whose target is not known, and which could
// therefore be a secret.
const Withheld = "{{withheld}}"

// Invocation is a call as it arrived.
type Invocation struct {
	Tool string `json:"tool"`
	// Args has Withheld in place of typed text; the target event has the rest.
	Args json.RawMessage `json:"args,omitempty"`
	// Why is the agent's own reason. Where it quotes typed text, that is withheld too.
	Why string `json:"why,omitempty"`
	// Human marks a call that the human made on the agent's behalf.
	Human bool `json:"human,omitempty"`
	// Inferred marks a call that nobody made: it stands for input that another CDP client sent.
	Inferred bool `json:"inferred,omitempty"`
}

// Target is a call as it is about to run. A later one replaces an earlier one.
type Target struct {
	// Tool is set where an inferred call turned out to be another tool's, as a press may begin a drag.
	Tool string `json:"tool,omitempty"`
	// Args are the final arguments, with {{secret:NAME}} in place of secrets.
	Args     json.RawMessage `json:"args,omitempty"`
	Elements []Element       `json:"elements,omitempty"`
	// URL is the page that the call starts on.
	URL string `json:"url,omitempty"`
	// Acts is true when the call can change the page or the browser.
	Acts bool `json:"acts,omitempty"`
	// Risk says why the call looks hard to undo, whether or not it was stopped.
	Risk string `json:"risk,omitempty"`
	// Intent is what the tool says of the call. Step has it for older recordings too.
	Intent *Intent `json:"intent,omitempty"`
}

// Element is an element that a call's argument named.
type Element struct {
	// Arg is the path of that argument: "target", "from", "fields.1.target".
	Arg  string `json:"arg,omitempty"`
	Ref  string `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name,omitempty"`
	// Context is its row or landmark as a snapshot prints it: row "Beta 12.00".
	Context string `json:"context,omitempty"`
	// Phrase is the words in its text that the pointer went to, if it was not just any part of it.
	Phrase  Phrase  `json:"phrase,omitzero"`
	Box     Box     `json:"box,omitzero"`
	Locator Locator `json:"locator,omitzero"`
}

// Phrase is some words in an element's text. X and Y are their middle, from the element's top left corner.
type Phrase struct {
	Text string  `json:"text"`
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
}

var landmarks = []string{
	"main", "banner", "navigation", "contentinfo", "complementary", "form", "search", "region", "dialog", "alertdialog",
}

// InRow reports whether the element's context is one of many alike, and so part
// of what the element is, unlike a landmark.
//
// Deprecated: This is Pitwall's own wiring. Use Context.
func (el Element) InRow() bool {
	role, _, _ := strings.Cut(el.Context, " ")
	return el.Context != "" && !slices.Contains(landmarks, role)
}

// Box is a rectangle in CSS pixels of the tab's viewport.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Locator holds the ways, besides role, name and context, to find an element
// again in a later run.
type Locator struct {
	// Frames are the CSS selectors of the iframes around it, outermost first.
	Frames []string `json:"frames,omitempty"`
	// Shadow are those of the shadow hosts around it within its frame.
	Shadow []string `json:"shadow,omitempty"`
	// CSS is unique within its document or shadow root.
	CSS string `json:"css,omitempty"`
	// TestID is a selector such as [data-testid="save"].
	TestID string `json:"test_id,omitempty"`
	Tag    string `json:"tag,omitempty"`
	// Unique are targets that matched this element and no other, the most readable first.
	Unique []string `json:"unique,omitempty"`
}

// HoldKind says what a waiting call needs from the human.
type HoldKind string

// The reasons for which a call waits.
const (
	HoldApproval HoldKind = "approval" // approve, always, edit, retarget or deny
	HoldRequest  HoldKind = "request"  // an outgoing request: approve, always or deny
	HoldPaused   HoldKind = "paused"   // resume, step or hand back
	HoldPick     HoldKind = "pick"     // pick or deny
	HoldQuestion HoldKind = "question" // answer or deny
	HoldTakeover HoldKind = "takeover" // take over and hand back, or deny
)

// Hold is something that waits for the human. It stays open, even after its
// call has been answered "held", until a decision event carries its ID. When
// the agent's next call goes on waiting, a held event repeats the ID.
type Hold struct {
	ID   int64    `json:"id"`
	Kind HoldKind `json:"kind"`
	// What is the action, prompt or question: click button "Delete" in row "Beta".
	What string `json:"what"`
	// Reason says why it stopped: risky (name).
	Reason  string   `json:"reason,omitempty"`
	URL     string   `json:"url,omitempty"`
	Options []string `json:"options,omitempty"`
	// Body is the redacted start of a held request's body. BodyCut is true if there is
	// more, or a part that could not be read.
	Body    string `json:"body,omitempty"`
	BodyCut bool   `json:"body_cut,omitempty"`
}

// Decision ends a hold.
type Decision struct {
	Hold int64 `json:"hold"`
	// Verdict is approved, always, edited, retargeted, denied, picked, answered,
	// resumed, cancelled or lapsed.
	Verdict string `json:"verdict"`
	// Text is the reason for a denial, the answer or the picked element.
	Text string `json:"text,omitempty"`
}

// Reply is the answer to a call, and what the call caused.
type Reply struct {
	// Text is exactly what the agent was sent.
	Text string `json:"text"`
	// Code is empty on success.
	Code     string        `json:"code,omitempty"`
	Duration time.Duration `json:"duration_ns"`
	// Tokens estimates what the reply costs a model.
	Tokens int `json:"tokens"`
	// Subject is what the call hit, for a timeline: button "Save", or /login.
	Subject string `json:"subject,omitempty"`
	// URL and Title are the tab's after the call.
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	// Image is a picture that was part of the reply.
	Image   BlobID  `json:"image,omitempty"`
	Effects Effects `json:"effects,omitzero"`
	// Outcome is what Text says about the call itself, as data.
	Outcome Outcome `json:"outcome,omitzero"`
}

// Effects are the consequences of a call as of its reply.
type Effects struct {
	// Navigated is true when the URL or the document changed.
	Navigated bool     `json:"navigated,omitempty"`
	Changes   []Change `json:"changes,omitempty"`
	// Alerts are the texts of alerts and dialogs that appeared.
	Alerts []string `json:"alerts,omitempty"`
	// Requests are the documents, fetches and XHRs that the call started.
	Requests []Exchange `json:"requests,omitempty"`
	// Errors are new console errors.
	Errors []string `json:"errors,omitempty"`
}

// Change is one line of a diff.
type Change struct {
	// Op is NEW, CHANGED, REMOVED or GONE (it came and went).
	Op   string `json:"op"`
	Line string `json:"line"`
	// Was is the line before it CHANGED.
	Was string `json:"was,omitempty"`
	// Node and Before are Line and Was as data.
	Node   Node  `json:"node,omitzero"`
	Before Node  `json:"before,omitzero"`
	Cause  Cause `json:"cause,omitzero"`
}

// Exchange is a request in brief. Status is zero if it failed or is pending.
type Exchange struct {
	Method  string `json:"method"`
	URL     string `json:"url"`
	Status  int    `json:"status,omitempty"`
	Failure string `json:"failure,omitempty"`
	Cause   Cause  `json:"cause,omitzero"`
	// Operation is the name of a GraphQL operation or a JSON-RPC method.
	Operation string `json:"operation,omitempty"`
	// APIError is the first error in a GraphQL or JSON-RPC answer whose status is good.
	APIError string `json:"api_error,omitempty"`
	// ThirdParty is true of a request to another site that the page's own scripts did not make.
	ThirdParty bool `json:"third_party,omitempty"`
}

// Page is a tab at one call. The tree and the picture may come in separate
// events. When calls follow each other faster than pictures can be taken, not
// all of them have one.
type Page struct {
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	// Tree is the snapshot as text, a line a node, with two spaces a level. The
	// first byte of each line is '+' if the agent has been sent it, else '-'.
	Tree BlobID `json:"tree,omitempty"`
	// Nodes is the same snapshot as data: a Tree in JSON.
	Nodes BlobID `json:"nodes,omitempty"`
	// Picture is a JPEG of the viewport, which is Width by Height CSS pixels.
	Picture BlobID `json:"picture,omitempty"`
	Width   int    `json:"width,omitempty"`
	Height  int    `json:"height,omitempty"`
	// Layout is the text in the picture: a Layout in JSON.
	Layout BlobID `json:"layout,omitempty"`
	// Outline is where the call's last element is in the picture. It is set only if an
	// element was out of view when the call found it, so that its Box says nothing.
	Outline Box `json:"outline,omitzero"`
}

// Console is one console message or uncaught error.
type Console struct {
	// Level is error, warning, info, log or debug.
	Level string `json:"level"`
	Text  string `json:"text"`
	// Source is where it came from: app.js:41.
	Source string `json:"source,omitempty"`
	// Dropped counts messages before this one that were not logged.
	Dropped int   `json:"dropped,omitempty"`
	Cause   Cause `json:"cause,omitzero"`
	// ThirdParty is true if only scripts of other sites had a part in it.
	ThirdParty bool `json:"third_party,omitempty"`
	// Objects are the logged objects of which Text shows only a part, three levels deep.
	Objects *LoggedObjects `json:"objects,omitempty"`
}

// Request is one HTTP request or WebSocket.
type Request struct {
	// ID is unique in the workbench: r1, r2…
	ID string `json:"id"`
	Exchange
	// Type is Chrome's resource type: Document, Fetch, XHR, Script…
	Type     string        `json:"type,omitempty"`
	MIME     string        `json:"mime,omitempty"`
	Started  time.Time     `json:"started"`
	Duration time.Duration `json:"duration_ns,omitempty"`
	Size     int64         `json:"size,omitempty"`
	Pending  bool          `json:"pending,omitempty"`
	// Held is the part of Duration that it waited for the human.
	Held time.Duration `json:"held_ns,omitempty"`
	// Excerpt is the start of what a response with an error status says.
	Excerpt string `json:"excerpt,omitempty"`

	RequestHeaders  map[string]string `json:"request_headers,omitempty"`
	ResponseHeaders map[string]string `json:"response_headers,omitempty"`
	RequestBody     BlobID            `json:"request_body,omitempty"`
	// ResponseBody is empty when the body was too large, already gone, or a font or media.
	ResponseBody BlobID `json:"response_body,omitempty"`
	// Dropped counts requests before this one that were not logged.
	Dropped int `json:"dropped,omitempty"`
}

// Download is a file that a page saved.
type Download struct {
	ID   string `json:"id"`
	URL  string `json:"url"`
	Name string `json:"name"`
	// State is running, completed or cancelled.
	State  string `json:"state"`
	Path   string `json:"path,omitempty"`
	Size   int64  `json:"size,omitempty"`
	SHA256 string `json:"sha256,omitempty"`
}

// Cortex is what Cortex made of the page after a call.
type Cortex struct {
	PageType string `json:"page_type,omitempty"`
	// Signals are the reasons for PageType.
	Signals     []string     `json:"signals,omitempty"`
	Predictions []Prediction `json:"predictions,omitempty"`
	// Friction names the trouble that the agent seems to be in, if any.
	Friction string `json:"friction,omitempty"`
	Advice   string `json:"advice,omitempty"`
}

// Prediction is the chance that a tool is called next.
type Prediction struct {
	Tool string  `json:"tool"`
	P    float64 `json:"p"`
}

// Thought is what led a model to a call, from its client's own transcript.
type Thought struct {
	// Asked is the user's latest prompt.
	Asked string `json:"asked,omitempty"`
	// Reasoning and Said are the model's thinking and its words since its last call of any tool.
	Reasoning string `json:"reasoning,omitempty"`
	Said      string `json:"said,omitempty"`
	// Usage is that of the response that made the call. Of several calls in one response,
	// only the first has it.
	Usage Usage `json:"usage,omitzero"`
}

// Usage counts the tokens of one response, as the model's provider did.
type Usage struct {
	// Input is the whole context, of which Cached were read from the cache.
	Input  int `json:"input"`
	Cached int `json:"cached"`
	Output int `json:"output"`
}

// String is the counts in words: 3512 tokens in (3100 cached), 58 out.
func (u Usage) String() string {
	return fmt.Sprintf("%d tokens in (%d cached), %d out", u.Input, u.Cached, u.Output)
}

// Notice is something that happened outside any call.
type Notice struct {
	// Level is info, warning, error, human (something the human said or did) or
	// hint (a tip for the person watching).
	Level string `json:"level"`
	Text  string `json:"text"`
	// LeftOut is set if the notice says how far its recording has been thinned so far.
	LeftOut LeftOut `json:"left_out,omitzero"`
}

// State is the whole of a workbench's settings; the last one holds.
type State struct {
	// Ask is none, risky, actions or all.
	Ask string `json:"ask"`
	// Paused is true when all agents are paused.
	Paused       bool     `json:"paused,omitempty"`
	PausedAgents []string `json:"paused_agents,omitempty"`
	Takeover     bool     `json:"takeover,omitempty"`
	// Picking is true while the picker is open without a call asking for it.
	Picking bool `json:"picking,omitempty"`
	// Rules are in the text form that a rule command takes.
	Rules []string `json:"rules,omitempty"`
	// Browser describes the browser, and is empty while there is none.
	Browser string `json:"browser,omitempty"`
	// Headless is true while the browser has no window for the human to work in.
	Headless bool `json:"headless,omitempty"`
	// Recording is "on", "off" or "stopped: " and the cause.
	Recording string `json:"recording,omitempty"`
}

// LoggedObjects are copies of the objects in a console message, as JSON.
type LoggedObjects []json.RawMessage

// All lists the objects. It may be called on nil.
func (l *LoggedObjects) All() []json.RawMessage {
	if l == nil {
		return nil
	}
	return *l
}
