package recordings

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Part is what to show of a run or of a step.
type Part string

// The parts.
const (
	PartSummary  Part = "summary"
	PartProblems Part = "problems"
	PartPage     Part = "page"
	PartNetwork  Part = "network"
	PartConsole  Part = "console"
)

// How much is shown as text.
const (
	shownProblems = 20
	shownSteps    = 80
	shownEntries  = 60
	shownRepeats  = 5
)

// View is a part of a run, as short text for a model or a terminal, and as data for JSON.
// The text is safe to print. The data is whole where the text is cut.
type View struct {
	Text string
	Data any
}

// Show describes a part of one step or, if step is zero, of the whole run. The page of a
// run is its last.
func (r *Recording) Show(step int, part Part) (View, error) {
	v := viewer{recording: r, steps: r.Steps(), byCall: map[int64]*Step{}}
	if step < 0 || step > len(v.steps) {
		return View{}, fmt.Errorf("there is no step %d: the run has %s", step, count(len(v.steps), "step"))
	}
	for i := range v.steps {
		v.byCall[v.steps[i].Call] = &v.steps[i]
	}
	if step > 0 {
		v.step = &v.steps[step-1]
	}
	switch cmp.Or(part, PartSummary) {
	case PartSummary:
		if v.step != nil {
			return v.stepSummary(), nil
		}
		return v.runSummary(), nil
	case PartProblems:
		problems := v.problems()
		return View{Text: strings.Join(v.problemLines(problems), "\n"), Data: problems}, nil
	case PartPage:
		return v.page()
	case PartNetwork:
		return v.network(), nil
	case PartConsole:
		return v.console(), nil
	}
	return View{}, fmt.Errorf("there is no part %q: ask for summary, problems, page, network or console", part)
}

type viewer struct {
	recording *Recording
	steps     []Step
	byCall    map[int64]*Step
	// step is the one that is asked about, or nil.
	step *Step
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// title names a step, with the row that tells its element from others.
func (s *Step) title() string {
	title := s.String()
	elements := s.elements()
	if len(elements) == 1 && elements[0].InRow() && !strings.Contains(title, elements[0].Context) {
		title += " in " + elements[0].Context
	}
	return fact.OneLine(title, urlInLine)
}

// problems are those of the run, or those that the step caused or saw.
func (v viewer) problems() []Problem {
	problems := Problems(v.steps, time.Now())
	if v.step == nil {
		return problems
	}
	return narrowed(problems, func(at Occurrence) bool { return at.Step == v.step.N || at.SeenStep == v.step.N })
}

func (v viewer) problemLines(problems []Problem) []string {
	if len(problems) == 0 {
		return []string{"No problems."}
	}
	lines := []string{count(len(problems), "problem") + ":"}
	for _, p := range problems[:min(len(problems), shownProblems)] {
		lines = append(lines, v.problemLine(p))
	}
	if len(problems) > shownProblems {
		next := problems[shownProblems].Occurrences[0].Step
		lines = append(lines, fmt.Sprintf("… %d more, from step %d on", len(problems)-shownProblems, next))
	}
	return lines
}

func (v viewer) problemLine(p Problem) string {
	first := p.Occurrences[0]
	line := fmt.Sprintf("step %d %s: %s", first.Step, v.steps[first.Step-1].title(), p.Text)
	switch {
	case first.Background:
		line = fmt.Sprintf("step %d, in the background: %s", first.Step, p.Text)
	case p.Kind == ProblemStuck:
		line = fmt.Sprintf("step %d %s", first.Step, p.Text) // the text names its step
	case p.Kind == ProblemDiverged:
		line = p.Text // it names its step, which may have made no call
	case first.SeenStep != first.Step:
		line += fmt.Sprintf(" (seen at step %d)", first.SeenStep)
	}
	if len(p.Occurrences) == 1 {
		return line
	}
	line += fmt.Sprintf(" ×%d", len(p.Occurrences))
	steps := slices.Compact(each(p.Occurrences, func(at Occurrence) string { return fmt.Sprint(at.Step) }))
	if len(steps) > shownRepeats {
		steps = []string{steps[0], steps[1], "…", steps[len(steps)-1]}
	}
	if len(steps) > 1 {
		line += " (steps " + strings.Join(steps, ", ") + ")"
	}
	return line
}

// stepInBrief is a step in the data of a run's summary.
type stepInBrief struct {
	N     int    `json:"n"`
	Title string `json:"title"`
	Code  string `json:"code,omitempty"`
	URL   string `json:"url,omitempty"`
}

func (s Step) inBrief() stepInBrief {
	brief := stepInBrief{N: s.N, Title: s.title()}
	if s.Reply != nil {
		brief.Code = s.Reply.Code
		brief.URL = s.Reply.URL
	}
	return brief
}

func (v viewer) runSummary() View {
	run := v.recording.Run()
	totals := total(v.steps)
	problems := v.problems()
	heading := fmt.Sprintf("Run %s: %s", fact.OneLine(run.ID, urlInLine), count(totals.Calls, "call"))
	if len(v.steps) > 0 && v.steps[0].home != "" {
		heading += " on " + fact.OneLine(v.steps[0].home, urlInLine)
	}
	lines := []string{heading}
	leftOut := v.recording.LeftOut()
	if leftOut != (LeftOut{}) {
		lines = append(lines, leftOut.String())
	}
	lines = append(lines, v.problemLines(problems)...)
	if len(v.steps) > 0 {
		lines = append(append(lines, "Steps:"), v.timeline(problems)...)
	}
	data := struct {
		Run      Run           `json:"run"`
		Totals   Totals        `json:"totals"`
		Problems []Problem     `json:"problems"`
		Steps    []stepInBrief `json:"steps"`
		LeftOut  LeftOut       `json:"left_out,omitzero"`
	}{Run: run, Totals: totals, Problems: problems, Steps: each(v.steps, Step.inBrief), LeftOut: leftOut}
	return View{Text: strings.Join(lines, "\n"), Data: data}
}

// timeline has a line for each step. Of a long run it keeps the ends, and the steps
// that lead up to a problem.
func (v viewer) timeline(problems []Problem) []string {
	const kept, leadUp = 10, 2
	wanted := map[int]bool{}
	for _, p := range problems[:min(len(problems), shownProblems)] {
		for before := range leadUp + 1 {
			wanted[p.Occurrences[0].Step-before] = true
		}
	}
	caused := map[int]bool{}
	for _, p := range problems {
		for _, at := range p.Occurrences {
			caused[at.Step] = caused[at.Step] || !at.Background && p.Kind != ProblemThirdParty
		}
	}
	var lines []string
	for i := range v.steps {
		step := &v.steps[i]
		atAnEnd := i < kept || i >= len(v.steps)-kept
		if len(v.steps) <= shownSteps || atAnEnd || wanted[step.N] {
			lines = append(lines, step.timelineLine(caused[step.N]))
		} else if lines[len(lines)-1] != "…" {
			lines = append(lines, "…")
		}
	}
	return lines
}

func (s *Step) timelineLine(causedProblem bool) string {
	line := fmt.Sprintf("%d %s", s.N, s.title())
	if entered := s.digest().Entered(); entered != "" {
		line += " " + fact.Quote(entered, nameInLine)
	}
	if s.Parent != 0 {
		line = "  " + line
	}
	if s.Human {
		line += " (by the human)"
	}
	if s.Inferred {
		line += " (inferred)"
	}
	switch {
	case s.Reply == nil:
		line += ": no reply"
	case s.Reply.Code != "":
		line += ": " + fact.OneLine(s.Reply.Code, nameInLine)
	case s.Reply.Effects.Navigated && !s.Intent().Does(DoNavigate):
		line += " → " + fact.OneLine(loose.Short(s.Reply.URL, s.home), urlInLine)
	}
	if causedProblem && !s.failed() {
		line += " (problem)"
	}
	return line
}

func (v viewer) stepSummary() View {
	s := v.step
	lines := []string{fmt.Sprintf("Step %d of %d: %s", s.N, len(v.steps), s.title())}
	if s.Inferred {
		lines = append(lines, "inferred from the input that another client sent")
	}
	lines = append(lines, s.Thought.lines()...)
	if s.Why != "" {
		lines = append(lines, "why: "+fact.Quote(s.Why, messageInLine))
	}
	if len(s.Args) > 0 {
		lines = append(lines, "args: "+fact.OneLine(string(s.Args), shownBody))
	}
	if s.Target != nil && s.Target.URL != "" {
		lines = append(lines, "on: "+fact.OneLine(s.Target.URL, messageInLine))
	}
	for _, d := range s.Decisions {
		lines = append(lines, "the human: "+fact.OneLine(d.Verdict+" "+d.Text, messageInLine))
	}
	if s.Reply != nil {
		lines = append(lines, fmt.Sprintf("reply, after %d ms:", s.Reply.Duration.Milliseconds()))
		lines = append(lines, indented(s.Reply.Text, shownBody)...)
	}
	problems := v.problems()
	if len(problems) > 0 {
		lines = append(lines, v.problemLines(problems)...)
	}
	lines = append(lines, fmt.Sprintf("It has %s and %s.", count(len(v.requests()), "request"), count(len(v.messages()), "console message")))
	data := struct {
		*Step
		Problems []Problem `json:"problems"`
	}{Step: s, Problems: problems}
	return View{Text: strings.Join(lines, "\n"), Data: data}
}

func (t *Thought) lines() []string {
	if t == nil {
		return nil
	}
	var lines []string
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+": "+fact.Quote(text, 2*messageInLine))
		}
	}
	add("asked", t.Asked)
	add("thought", t.Reasoning)
	add("said", t.Said)
	if t.Usage != (Usage{}) {
		lines = append(lines, "model: "+t.Usage.String())
	}
	return lines
}

// indented sets a text off, so that no line of it can pass for one of ours.
func indented(text string, limit int) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if limit <= 1 {
			return append(lines, "  …")
		}
		indent := strings.Repeat(" ", 2+len(line)-len(strings.TrimLeft(line, " ")))
		shown := fact.OneLine(line, limit)
		lines = append(lines, strings.TrimRight(indent+shown, " "))
		limit -= len(indent) + len(shown)
	}
	return lines
}

// page is the tree after the step. A step that read none has the one before it in its tab.
func (v viewer) page() (View, error) {
	upTo := v.steps
	tab := ""
	if v.step != nil {
		upTo = v.steps[:v.step.N]
		tab = cmp.Or(v.step.EndTab, v.step.Tab)
	}
	for _, s := range slices.Backward(upTo) {
		inTab := tab == "" || cmp.Or(s.EndTab, s.Tab) == tab
		if !inTab || s.Page.Tree == "" && s.Page.Nodes == "" {
			continue
		}
		tree, err := ReadTree(context.Background(), v.recording, s.Page)
		if err != nil {
			return View{}, fmt.Errorf("the page of step %d: %w", s.N, err)
		}
		return pageView(s, tree), nil
	}
	return View{Text: "No page had been read by then.", Data: Tree{Nodes: []Node{}}}, nil
}

func pageView(s Step, tree Tree) View {
	title := fact.Quote(s.Page.Title, urlInLine)
	lines := []string{fmt.Sprintf("The page after step %d: %s %s", s.N, title, fact.OneLine(s.Page.URL, messageInLine))}
	for _, node := range tree.Nodes {
		lines = append(lines, strings.Repeat("  ", node.Depth)+node.String())
	}
	if tree.Cut {
		lines = append(lines, "… the rest was not recorded")
	}
	return View{Text: strings.Join(lines, "\n"), Data: tree}
}
