package recordings

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// ProblemKind says what went wrong.
type ProblemKind string

// The kinds of problem.
const (
	ProblemCall       ProblemKind = "call"        // a call failed or was denied
	ProblemConsole    ProblemKind = "console"     // an uncaught exception or a logged error
	ProblemRequest    ProblemKind = "request"     // an error status, API errors, or a failure such as CORS
	ProblemSlow       ProblemKind = "slow"        // a request of a call's took over five seconds
	ProblemUnanswered ProblemKind = "unanswered"  // a request of a call's got no answer
	ProblemStuck      ProblemKind = "stuck"       // the agent went round in circles
	ProblemDiverged   ProblemKind = "diverged"    // a replay did not go as recorded or written
	ProblemThirdParty ProblemKind = "third_party" // all the errors and failed requests of other sites
)

// Problem is one thing that went wrong in a run, however often it did.
type Problem struct {
	Kind ProblemKind `json:"kind"`
	// Text is that of the first occurrence.
	Text string `json:"text"`
	// Occurrences are in the order of their steps. There is at least one.
	Occurrences []Occurrence `json:"occurrences"`
}

// narrowed keeps the occurrences that are wanted, and the problems that have any.
func narrowed(problems []Problem, wanted func(Occurrence) bool) []Problem {
	kept := []Problem{}
	for _, p := range problems {
		p.Occurrences = slices.DeleteFunc(slices.Clone(p.Occurrences), func(at Occurrence) bool { return !wanted(at) })
		if len(p.Occurrences) > 0 {
			p.Text = p.Occurrences[0].Text
			kept = append(kept, p)
		}
	}
	return kept
}

// Occurrence is one time that a problem showed.
type Occurrence struct {
	// Text describes it on one line, which is safe to print.
	Text string `json:"-"`
	// Step and Call are those of the step that caused it. If the background did, or the
	// cause is not known, they are those of the step in which it was seen.
	Step int   `json:"step"`
	Call int64 `json:"call"`
	// SeenStep and SeenCall are those of the step that holds the request or the message.
	SeenStep int   `json:"seen_step"`
	SeenCall int64 `json:"seen_call"`
	// Background is true when the page did it by itself.
	Background bool `json:"background,omitempty"`
	// Request and Console are what it is about, if anything. A request has a message
	// too where Chrome explained its failure.
	Request *Request `json:"-"`
	Console *Console `json:"-"`
}

// Problems lists what went wrong in some steps, with like things grouped, in the
// order in which they first did. The steps may be those of several agents. A request
// that is pending is judged by how long it has been so at the time now.
func Problems(steps []Step, now time.Time) []Problem {
	f := problemFinder{steps: steps, now: now, byCall: map[int64]*Step{}, byKey: map[string]*Problem{}}
	for i := range steps {
		f.byCall[steps[i].Call] = &steps[i]
	}
	f.polled = sync.OnceValue(f.polledPaths)
	f.findCalls()
	for i := range steps {
		explained := f.findRequests(&steps[i])
		f.findMessages(&steps[i], explained)
		f.findDivergences(&steps[i])
	}
	f.findCircles()
	return f.sorted()
}

// Problems lists what went wrong in the recording.
func (r *Recording) Problems() []Problem { return Problems(r.Steps(), time.Now()) }

type problemFinder struct {
	steps  []Step
	now    time.Time
	byCall map[int64]*Step
	byKey  map[string]*Problem
	found  []*Problem
	// polled is put off because it masks every path, which is slow, and most runs never need it.
	polled func() map[string]bool
}

// add notes an occurrence. Those of one kind and key are one problem.
func (f *problemFinder) add(kind ProblemKind, key, text string, at Occurrence) {
	key = string(kind) + " " + key
	problem := f.byKey[key]
	if problem == nil {
		problem = &Problem{Kind: kind}
		f.byKey[key] = problem
		f.found = append(f.found, problem)
	}
	at.Text = text
	problem.Occurrences = append(problem.Occurrences, at)
}

func (f *problemFinder) sorted() []Problem {
	byCall := func(a, b Occurrence) int { return cmp.Compare(a.Call, b.Call) }
	problems := make([]Problem, len(f.found))
	for i, problem := range f.found {
		slices.SortStableFunc(problem.Occurrences, byCall)
		problem.Text = problem.Occurrences[0].Text
		problems[i] = *problem
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return byCall(a.Occurrences[0], b.Occurrences[0]) })
	return problems
}

// occurrence is something with that cause that was seen in a step.
func (f *problemFinder) occurrence(seen *Step, cause Cause) Occurrence {
	causer := seen
	if cause.Call != 0 {
		causer = cmp.Or(f.byCall[cause.Call], seen)
	}
	return Occurrence{Step: causer.N, Call: causer.Call, SeenStep: seen.N, SeenCall: seen.Call, Background: cause.Background}
}

// failed is false of a call that only waits for the human, and may yet run.
func (s *Step) failed() bool { return s.Reply != nil && s.Reply.Code != "" && s.Reply.Code != "held" }

func (f *problemFinder) findCalls() {
	failedPlans := map[int64]bool{}
	for i := range f.steps {
		if f.steps[i].failed() && f.steps[i].Parent != 0 {
			failedPlans[f.steps[i].Parent] = true
		}
	}
	for i := range f.steps {
		step := &f.steps[i]
		if !step.failed() || failedPlans[step.Call] {
			continue // a plan's failure is that of its step
		}
		// The reply is shown, not read: its first line names the code and the cause.
		headline, _, _ := strings.Cut(step.Reply.Text, "\n")
		text := fact.OneLine(cmp.Or(headline, step.Reply.Code), messageInLine)
		key := step.Reply.Code + " " + loose.Text(step.String()+" "+text, step.home)
		f.add(ProblemCall, key, text, f.occurrence(step, Cause{}))
	}
}

func (f *problemFinder) findDivergences(step *Step) {
	for _, text := range step.divergences {
		f.add(ProblemDiverged, text, fact.OneLine(text, divergenceInLine), f.occurrence(step, Cause{}))
	}
}

// divergenceInLine leaves room for a step's name, what was expected and what was found.
const divergenceInLine = 3 * messageInLine

// manifestFailure begins Chrome's message on a failed request, which may come a step after it.
const manifestFailure = "Manifest fetch from "

// findMessages skips the errors that only repeat a request's failure.
func (f *problemFinder) findMessages(step *Step, explained map[*Console]bool) {
	for _, message := range step.Console {
		if message.Level != "error" || explained[message] || strings.HasPrefix(message.Text, manifestFailure) {
			continue
		}
		at := f.occurrence(step, message.Cause)
		at.Console = message
		headline, _, _ := strings.Cut(message.Text, "\n    at ")
		text := "console error: " + fact.OneLine(headline, messageInLine)
		if message.Source != "" {
			text += " (" + fact.OneLine(message.Source, urlInLine) + ")"
		}
		if message.ThirdParty {
			f.addThirdParty(text, at)
		} else {
			f.add(ProblemConsole, loose.Text(headline, step.home)+" "+message.Source, text, at)
		}
	}
}

func (f *problemFinder) addThirdParty(text string, at Occurrence) {
	f.add(ProblemThirdParty, "", "third party: "+text, at)
}
