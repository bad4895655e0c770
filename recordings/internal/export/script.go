package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
	"github.com/pitwall-dev/pitwall/recordings/internal/script"
)

func writePlaywright(j *Job) error {
	notes := gatherScript(j).Playwright(j.Out)
	j.Omitted = append(j.Omitted, notes...)
	return nil
}

func writeRecorder(j *Job) error {
	flow, notes := gatherScript(j).Recorder()
	j.Omitted = append(j.Omitted, notes...)
	fmt.Fprintln(j.Out, indented(digest.Encode(flow)))
	return nil
}

// gatherScript returns the steps that succeeded or touched the page, and notes the other actions.
func gatherScript(j *Job) script.Script {
	sc := script.Script{Title: "Pitwall run " + j.ID}
	tabs := tabTracker{order: j.Tabs, urls: map[string]string{}}
	causes := digest.CausesIn(j.Steps)
	for i, s := range j.Steps {
		sc.Origin = s.Home
		if sc.Width == 0 {
			sc.Width = s.Page.Width
			sc.Height = s.Page.Height
		}
		switch {
		case s.Executed && (s.Succeeded || s.Touched):
			step := scriptStep(s, causes, i)
			if i+1 < len(j.Steps) {
				followPage(&step, s, j.Steps[i+1])
			}
			tabs.place(&step, s)
			sc.Steps = append(sc.Steps, step)
			announceTargets(j, s)
		case s.Executed && s.Acts:
			j.omit("Left out: step %d (%s), which failed with %s and did nothing.", s.N, s.Title, s.Outcome)
		case s.Acts && s.Succeeded && !s.Plan:
			j.omit("Left out: step %d (%s), which cannot be done again.", s.N, s.Title)
		}
		tabs.see(s)
	}
	return sc
}

func announceTargets(j *Job, s digest.Step) {
	for _, el := range s.Elements {
		if !el.Checked {
			j.omit("Check: step %d (%s) has the target %s, which is not known to be unique.", s.N, s.Title, el.Target)
		}
	}
}

// followPage takes a step to the address that it led to only after its reply.
func followPage(step *script.Step, s, next digest.Step) {
	moved := next.Tab == s.EndTab && next.StartURL != "" && next.StartURL != step.URL
	document, _, _ := strings.Cut(next.StartURL, "#")
	loaded := func(r script.Response) bool { return r.URL == document }
	if moved && slices.ContainsFunc(step.Responses, loaded) {
		step.URL = next.StartURL
		step.Navigated = true
	}
}

// tabTracker follows which tab a run is on, and what each last showed.
type tabTracker struct {
	order   []string
	current string
	urls    map[string]string
}

// place says which tab a step runs on.
func (t *tabTracker) place(step *script.Step, s digest.Step) {
	named := digest.TextAt(digest.Decode(s.Args), "tab")
	tab := cmp.Or(named, s.Tab, t.current)
	step.Tab = max(slices.Index(t.order, tab), 0)
	step.Page = cmp.Or(s.StartURL, t.urls[tab])
	switch {
	case s.EndTab != "" && s.EndTab != s.Tab:
		// A step that opens a tab ends on it, and the script is still on the opener.
		step.Navigated = false
		step.Alerts = nil
		step.Until = ""
		t.current = s.EndTab
	case named == "" || step.ManagesTabs():
		t.current = cmp.Or(s.Tab, t.current)
	}
}

func (t *tabTracker) see(s digest.Step) {
	if s.Reply != nil && s.Reply.URL != "" {
		t.urls[s.EndTab] = s.Reply.URL
	}
}

// scriptStep converts step i of the run that causes has read.
func scriptStep(s digest.Step, causes digest.Causes, i int) script.Step {
	caused := causes.Of(i)
	step := script.Step{
		N:         s.N,
		Title:     s.Title,
		Intent:    s.Intent,
		Until:     digest.TextAt(digest.Decode(s.Args), "until"),
		Acts:      s.Acts,
		Elements:  map[string]script.Element{},
		URL:       s.Reply.URL,
		Navigated: s.Reply.Navigated,
		Dialog:    s.Reply.Outcome.DialogAnswered,
		Alerts:    standingAlerts(s.Reply, caused.Alerts),
	}
	for _, el := range s.Elements {
		step.Elements[el.Arg] = scriptElement(el, s)
	}
	step.Operations = carriedOut(s, step)
	if s.Touched {
		step.Until = ""
	}
	for _, r := range caused.Requests {
		if isSure(s, r) && (r.Method != "GET" || !causes.Polls(s, r.Exchange)) {
			step.Responses = append(step.Responses, script.Response{Method: r.Method, URL: r.URL, Status: r.Status})
		}
	}
	return step
}

// isSure is true of an answer that a step will get again. What it reads later
// or from other sites may depend on timers and caches.
func isSure(s digest.Step, r digest.Request) bool {
	const soon = 3 * time.Second
	followed := (r.Method != "GET" || r.Type == "Document") && r.Started.Sub(s.Answered()) < soon
	return r.Status != 0 && r.Status != http.StatusNotModified && !r.ThirdParty && (s.Prompted(r.Exchange) || followed)
}

// carriedOut returns the operations as they went: with the options that were
// chosen, and of a call that failed, only what it did to the page.
func carriedOut(s digest.Step, step script.Step) []fact.Operation {
	outcome := s.Reply.Outcome
	var done []fact.Operation
	for _, op := range s.Intent.Operations {
		chosen := outcome.Chosen[op.Arg]
		failed := s.Touched && outcome.Action != fact.ActionDone && !slices.Contains(outcome.Filled, op.Arg)
		chooses := op.Verb == fact.DoSelect || op.Verb == fact.DoFill
		switch {
		case step.LacksElement(op) && !s.Succeeded, step.LacksElement(op) && s.Partial:
			continue
		case len(chosen) > 0 && op.Verb == fact.DoSelect:
			op.Values = chosen
		case len(chosen) == 1 && op.Verb == fact.DoFill:
			op.Text = chosen[0]
		case failed && chooses && step.Elements[op.Arg].IsPressed():
			op = fact.Operation{Verb: fact.DoClick, Arg: op.Arg}
		case failed && chooses && step.Elements[op.Arg].Tag == "select":
			continue
		}
		done = append(done, op)
	}
	return done
}

// standingAlerts are those of a step's own that were still on the page at the reply.
func standingAlerts(reply *digest.Reply, caused []string) []string {
	var standing []string
	for _, alert := range caused {
		shows := func(c digest.Change) bool {
			appeared := c.Op == "NEW" || c.Op == "CHANGED"
			isMessage := c.Node.Role == "alert" || c.Node.Role == "status"
			return appeared && isMessage && c.Node.Name == alert
		}
		// A reply that did not wait for a request may have seen only "Saving…".
		pending := func(x digest.Exchange) bool { return x.Result() == digest.Pending && !x.Cause.Background }
		if slices.ContainsFunc(reply.Changes, shows) && !slices.ContainsFunc(reply.Requests, pending) {
			standing = append(standing, alert)
		}
	}
	return standing
}

func scriptElement(el digest.Element, s digest.Step) script.Element {
	ways := script.Element{
		Role:      el.Role,
		Name:      el.Name,
		Unique:    el.Name != "" && slices.Contains(el.Unique, el.Label()),
		Selectors: el.Selectors(),
		Frames:    el.Frames,
		Shadow:    el.Shadow,
		CSS:       el.CSS,
		TestID:    el.TestID,
		Tag:       strings.ToLower(el.Tag),
		X:         el.X,
		Y:         el.Y,
		Width:     el.Width,
		Height:    el.Height,
		At:        pointIn(el, digest.TextAt(digest.Decode(s.Args), el.Arg)),
	}
	if el.Phrase != "" {
		ways.At = &script.Point{X: el.PhraseX, Y: el.PhraseY}
	}
	row, inTarget := strings.CutPrefix(el.Target, el.Label()+" in ")
	if !inTarget {
		row = loose.Content(el.Row, s.Home)
	}
	if row != "" && !ways.Unique {
		role, name, _ := strings.Cut(row, " ")
		ways.RowRole = role
		if json.Unmarshal([]byte(name), &ways.RowName) != nil {
			ways.RowName = strings.Trim(name, `"`)
		}
	}
	return ways
}

// pointIn returns the point of an element that a target names, where that
// matters because there is no name to go by, as on a canvas.
func pointIn(el digest.Element, target string) *script.Point {
	drawn := el.Name == "" || slices.Contains([]string{"canvas", "img", "slider"}, el.Role)
	var x, y float64
	if _, err := fmt.Sscanf(target, "%f,%f", &x, &y); err != nil || !drawn {
		return nil
	}
	return &script.Point{X: x - el.X, Y: y - el.Y}
}
