package export

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/flow"
	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// FlowOptions are what the person adds to a flow.
type FlowOptions struct {
	Name   string
	Vars   map[string]string
	Expect []ExpectedLine
}

// ExpectedLine is a line that the page must have after a step, or must not.
type ExpectedLine struct {
	Step   int
	Node   fact.Node
	Absent bool
}

// flowWriter turns a run into a flow, step by step.
type flowWriter struct {
	*Job
	file    flow.File
	wording flow.Wording
	history *history
	// tab and url are where the flow so far has got to.
	tab string
	url string
	// skipped is true if an action has been left out since the flow's last step.
	skipped bool
	// idle are the numbers of the actions that were dropped for doing nothing.
	idle []string
}

func writeFlow(j *Job) error {
	if len(j.Steps) == 0 {
		return errors.New("the recording has no calls")
	}
	w := &flowWriter{Job: j, wording: flow.Wording{Base: j.All[0].Home, Vars: j.Flow.Vars}}
	w.history = newHistory(j.All, j.Tree)
	w.file.Name = j.Flow.Name
	w.file.Base = w.wording.Base
	for i, s := range j.All {
		if slices.ContainsFunc(j.Steps, func(chosen digest.Step) bool { return chosen.N == s.N }) {
			w.add(i)
		} else if isAction(s) {
			w.skipped = true
		}
		w.addMarked(s)
	}
	if len(w.file.Steps) == 0 {
		return errors.New("none of those steps did anything, so there is no flow to write")
	}
	if len(w.idle) > 0 {
		w.note("Left out, having done nothing: step %s.", strings.Join(w.idle, ", "))
	}
	w.ignoreKnownProblems()
	if err := w.declareVars(); err != nil {
		return err
	}
	text, err := w.file.Marshal()
	_, _ = j.Out.Write(text)
	return err
}

func (w *flowWriter) note(format string, args ...any) {
	w.Omitted = append(w.Omitted, fmt.Sprintf(format, args...))
}

func (w *flowWriter) add(i int) {
	s := w.All[i]
	if !s.Executed {
		return
	}
	if w.file.Viewport == "" && s.Page.Width > 0 {
		w.file.Viewport = fmt.Sprintf("%dx%d", s.Page.Width, s.Page.Height)
	}
	if !s.Succeeded && !s.Touched && s.Reply.Outcome.Action != fact.ActionDone {
		if s.Acts {
			w.note("Left out: step %d (%s), which failed with %s.", s.N, s.Title, s.Outcome)
		}
		return
	}
	if givesScriptASecret(s) {
		w.note("Left out: step %d (%s), because a flow gives no secret to a script.", s.N, s.Title)
		return
	}
	after := w.history.after(i)
	expected := expectationsOf(after, w.wording)
	switch {
	case !s.Acts && len(s.Intent.Operations) == 0 && len(expected) == 0:
		return
	case len(expected) == 0 && w.didNothing(i, after):
		w.idle = append(w.idle, strconv.Itoa(s.N))
		return
	}
	step := flow.Step{Tool: s.Tool, Args: w.args(i), Timeout: after.patience(), Expect: expected}
	if s.Acts && !strings.Contains(s.Why, "{{") {
		step.Why = s.Why
	}
	step.MayFail = !s.Succeeded && (s.Reply.Outcome.Action != fact.ActionDone || s.Outcome != "timeout")
	w.arrive(s)
	w.file.Steps = append(w.file.Steps, step)
	w.skipped = false
	w.url = cmp.Or(after.url, w.url)
	if digest.TextAt(step.Args, "tab") == "" || managesTabs(s) {
		w.tab = cmp.Or(s.EndTab, s.Tab, w.tab)
	}
}

func givesScriptASecret(s digest.Step) bool {
	if !s.Intent.Script {
		return false
	}
	args := digest.Decode(s.Args)
	delete(args, "why")
	for _, name := range s.Intent.Credentials {
		delete(args, name)
	}
	return flow.SecretForm.Match(digest.Encode(args))
}

func managesTabs(s digest.Step) bool {
	return s.Intent.Does(fact.DoOpenTab, fact.DoSelectTab, fact.DoCloseTab, fact.DoArrangeTab)
}

// arrive opens the page that a step began on, if no step of the flow leads there.
func (w *flowWriter) arrive(s digest.Step) {
	isFirst := len(w.file.Steps) == 0
	strayed := w.skipped && s.Tab == w.tab && loose.URL(s.StartURL, s.Home) != loose.URL(w.url, s.Home)
	if (!isFirst && !strayed) || loose.Origin(s.StartURL) == "" || s.Intent.Does(fact.DoNavigate, fact.DoOpenTab) {
		return
	}
	w.file.Steps = append(w.file.Steps, flow.Step{Tool: "navigate", Args: w.wording.Args(map[string]any{"url": s.StartURL})})
}

var pointTarget = regexp.MustCompile(`^\s*-?[\d.]+\s*,\s*-?[\d.]+\s*$`)

// atPoint is true where a step went to a place on something with no name to go by, such as a canvas.
func atPoint(s digest.Step, el digest.Element) bool {
	drawn := el.Name == "" || slices.Contains([]string{"canvas", "img", "slider"}, el.Role)
	return drawn && pointTarget.MatchString(digest.TextAt(digest.Decode(s.Args), el.Arg))
}

func usesPoint(s digest.Step) bool {
	return slices.ContainsFunc(s.Elements, func(el digest.Element) bool { return atPoint(s, el) })
}

// didNothing is true of a press or a scroll that nothing followed, and that the next action does not lean on.
func (w *flowWriter) didNothing(i int, after aftermath) bool {
	s := w.All[i]
	scrolls := s.Intent.Does(fact.DoScroll, fact.DoReveal)
	presses := len(s.Intent.Operations) == 1 && s.Intent.Does(fact.DoClick, fact.DoHover)
	quiet := len(after.caused.Changes)+len(after.caused.Requests) == 0
	onCanvas := slices.ContainsFunc(s.Elements, func(el digest.Element) bool { return strings.EqualFold(el.Tag, "canvas") })
	if !quiet || onCanvas || usesPoint(s) {
		return false
	}
	if scrolls {
		return !slices.ContainsFunc(w.All[i:], usesPoint)
	}
	// A key goes to the focus, which a click may have done no more than move.
	keysFollow := after.next != nil && after.next.Intent.Does(fact.DoPress)
	return s.Reply.Outcome.Unchanged && ((presses && !keysFollow) || (s.Intent.Does(fact.DoPress) && pressedInVain(s, after)))
}

// pressedInVain is true of a lone key that neither edits nor selects.
func pressedInVain(s digest.Step, after aftermath) bool {
	keysFollow := after.next != nil && after.next.Intent.Does(fact.DoPress, fact.DoAppend)
	op := s.Intent.Operations[0]
	return len(s.Intent.Operations) == 1 && !keysFollow && !strings.Contains(op.Text, "+")
}

var refTarget = regexp.MustCompile(`^(?:ref=|@|\[)?(e\d+)(?:$|\])`)

func (w *flowWriter) args(i int) map[string]any {
	s := w.All[i]
	given := digest.Decode(s.Args)
	args := s.ArgsWith(func(el digest.Element) string {
		if atPoint(s, el) {
			return digest.TextAt(given, el.Arg)
		}
		if el.Phrase != "" {
			return "text=" + el.Phrase // the element is a whole paragraph
		}
		if !el.Checked {
			w.note("Check step %d: %s is not known to be unique.", s.N, el.Target)
		}
		return el.Target
	})
	ref := refTarget.FindStringSubmatch(digest.TextAt(args, "target"))
	if ref != nil && len(s.Elements) == 0 { // a wait does not resolve its target
		args["target"] = w.history.labelOf(ref[1], i)
	}
	for _, name := range []string{"why", "snapshot", "timeout", "max_chars", "tab"} {
		delete(args, name)
	}
	if !s.Succeeded {
		delete(args, "until")
		delete(args, "settle")
	}
	tab := digest.TextAt(given, "tab")
	if !managesTabs(s) && s.Tab != w.tab && w.tab != "" {
		tab = cmp.Or(tab, s.Tab)
	}
	args = w.wording.Args(args)
	// No step says when a person turned to another tab.
	if byHand(s) && len(w.Tabs) > 1 {
		args["tab"] = w.tabName(s.Tab)
		return args
	}
	if tab != "" && (managesTabs(s) || (tab != w.tab && w.tab != "")) {
		args["tab"] = w.tabName(tab)
	}
	return args
}

// tabName numbers a tab within the flow, whatever else the workbench has opened.
func (w *flowWriter) tabName(tab string) string {
	return "t" + strconv.Itoa(max(slices.Index(w.Tabs, tab), 0)+1)
}

// addMarked adds the lines that the person chose at a step to the flow's last step so far.
func (w *flowWriter) addMarked(s digest.Step) {
	for _, line := range w.Flow.Expect {
		if line.Step != s.N {
			continue
		}
		if len(w.file.Steps) == 0 {
			w.arrive(digest.Step{StartURL: s.StartURL})
		}
		e, ok := markedExpectation(line, w.wording)
		if !ok || len(w.file.Steps) == 0 {
			w.note("Left out: the line %s at step %d, of which nothing would hold in another run.", line.Node, s.N)
			continue
		}
		last := &w.file.Steps[len(w.file.Steps)-1]
		// What a read expects is looked for only in what it reads.
		if w.lastStepReads() {
			w.file.Steps = append(w.file.Steps, flow.Step{Expect: []flow.Expectation{e}})
		} else if !slices.Contains(last.Expect, e) {
			last.Expect = append(last.Expect, e)
		}
	}
}

func (w *flowWriter) lastStepReads() bool {
	tool := w.file.Steps[len(w.file.Steps)-1].Tool
	return slices.ContainsFunc(w.All, func(s digest.Step) bool { return s.Tool == tool && s.Reply != nil && s.Reply.Outcome.Read != nil })
}

// ignoreKnownProblems keeps the flow from failing over what was wrong already when it was recorded.
func (w *flowWriter) ignoreKnownProblems() {
	plain := flow.Wording{Base: w.wording.Base}
	add := func(pattern string) {
		pattern = strings.ReplaceAll(pattern, "$$", "$") // these patterns have no variables
		if !flow.Vacuous(pattern) && !slices.Contains(w.file.Ignore, pattern) {
			w.file.Ignore = append(w.file.Ignore, pattern)
		}
	}
	for _, s := range w.Steps {
		for _, m := range s.Console {
			if m.Level == "error" && !flow.Ignore(w.file.Ignore).Message(m.Text) {
				add(plain.Message(m.Text))
			}
		}
		for _, r := range s.Requests {
			if r.Failed && flow.Watched(r.Type, r.URL, w.wording.Base) && !w.expects(r) {
				add(plain.Request(r.Method, r.URL, ""))
			}
		}
	}
	if len(w.file.Ignore) > 0 {
		w.note("The run had console errors or failed requests. They are under ignore (%d): take out those that should fail the flow.", len(w.file.Ignore))
	}
}

// expects is true of a request that some step expects to fail as it did.
func (w *flowWriter) expects(r digest.Request) bool {
	want := flow.Expectation{Kind: flow.Request, Value: w.wording.Request(r.Method, r.URL, statusOf(r))}
	return slices.ContainsFunc(w.file.Steps, func(s flow.Step) bool { return slices.Contains(s.Expect, want) })
}

func (w *flowWriter) declareVars() error {
	steps, err := (&flow.File{Steps: w.file.Steps}).Marshal()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(w.Flow.Vars)) {
		if err := flow.CheckVarName(name); err != nil {
			return err
		}
		if !regexp.MustCompile(`\$\{?` + name + `\b`).Match(steps) {
			return fmt.Errorf("no step has the value of %s as whole words, so it cannot become a variable", name)
		}
		w.file.Vars = append(w.file.Vars, flow.Var{Name: name, Value: w.Flow.Vars[name]})
	}
	return nil
}

// patience is the timeout of a step that was slow when it was recorded, or zero.
func (a aftermath) patience() time.Duration {
	took := a.waited
	// A call's own time counts only if it was spent waiting for the page: the first also starts the browser.
	if !a.step.Acts || digest.TextAt(digest.Decode(a.step.Args), "until") != "" {
		took += a.step.Reply.Duration
	}
	for _, r := range a.caused.Requests {
		took = max(took, r.Duration)
	}
	if 3*took <= flow.DefaultTimeout {
		return 0
	}
	const round = 10 * time.Second
	return min((3*took).Truncate(round)+round, flow.LongestTimeout)
}
