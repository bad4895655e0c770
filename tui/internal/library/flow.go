package library

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// FlowTopic marks the prompt that names a flow.
const FlowTopic dialog.Topic = "flow"

// flowKeys mark what a flow of the run is to leave out and to expect, and save it.
func (l *Library) flowKeys(hasCall keys.Condition) []keys.Binding {
	hasLine := func() bool {
		_, ok := l.chosenLine()
		return ok
	}
	return []keys.Binding{
		{
			// One row of the help serves all four keys, so that it fits the smallest screen.
			Keys: "F", Shown: "x F", Help: "export, as flow", Detail: "X leaves a call out of it, E expects a line",
			When: hasCall, Do: l.onSelectedRun(l.chooseFlowFile),
		},
		{Keys: "X", When: hasCall, Do: l.toggleLeftOut},
		{Keys: "E", When: keys.All(hasCall, hasLine), Do: l.toggleExpected},
	}
}

func (l *Library) chosenLine() (timeline.Expected, bool) {
	pane, hasLines := l.decks.Shown.Active().(panes.Expecter)
	if !hasLines {
		return timeline.Expected{}, false
	}
	return pane.Expectation()
}

func (l *Library) toggleLeftOut() {
	call := l.decks.Shown.Session.Call()
	leftOut := !call.LeftOut
	for _, row := range append([]*timeline.Row{call}, call.Steps...) {
		row.LeftOut = leftOut
	}
	if leftOut {
		l.decks.Flash.Note("This call is left out of the flow. F saves it.")
	} else {
		l.decks.Flash.Note("This call is in the flow again.")
	}
}

func (l *Library) toggleExpected() {
	call := l.decks.Shown.Session.Call()
	line, _ := l.chosenLine()
	switch {
	case !call.ToggleExpected(line):
		l.decks.Flash.Note("The flow no longer adds this line to what it expects.")
	case line.Absent:
		l.decks.Flash.Note("The flow will expect this line to be gone. F saves it.")
	default:
		l.decks.Flash.Note("The flow will expect this line. F saves it.")
	}
}

// marks are what the user has said of a run's calls, by their numbers in the workbench.
type marks struct {
	leftOut  map[int64]bool
	expected map[int64][]timeline.Expected
}

func (l *Library) marks() marks {
	s := l.decks.Shown.Session
	m := marks{leftOut: map[int64]bool{}, expected: map[int64][]timeline.Expected{}}
	for _, row := range s.Run.Rows {
		if row.Agent != s.Call().Agent {
			continue
		}
		if row.LeftOut {
			m.leftOut[row.ID] = true
		}
		if len(row.Expected) > 0 {
			m.expected[row.ID] = slices.Clone(row.Expected)
		}
	}
	return m
}

func (m marks) String() string {
	lines := 0
	for _, expected := range m.expected {
		lines += len(expected)
	}
	if lines+len(m.leftOut) == 0 {
		return "Each step expects what it caused. Before saving, X leaves a call out and E adds a line of Page or Diff."
	}
	return draw.Count(len(m.leftOut), "call") + " left out, " + draw.Count(lines, "line") + " added to what is expected."
}

// apply turns the marks into options, for the steps as the recording numbers them.
func (m marks) apply(steps []recordings.Step, opts recordings.ExportOptions) (recordings.ExportOptions, error) {
	for i, step := range steps {
		// A plan's number would stand for all of its steps, and its page is that after the last.
		last := i
		for last+1 < len(steps) && steps[last+1].Parent == step.Call {
			last++
		}
		if !m.leftOut[step.Call] && last == i {
			opts.Choices.Steps = append(opts.Choices.Steps, step.N)
		}
		for _, line := range m.expected[step.Call] {
			opts.Choices.Expect = append(opts.Choices.Expect, recordings.ExpectedLine{Step: steps[last].N, Node: line.Node, Absent: line.Absent})
		}
	}
	if len(opts.Choices.Steps) == 0 {
		return opts, errors.New("every call is left out")
	}
	if len(m.leftOut) == 0 {
		opts.Choices.Steps = nil
	}
	return opts, nil
}

func (l *Library) chooseFlowFile(r run) {
	marked := l.marks()
	l.decks.Prompts.Ask(&dialog.Prompt{
		Topic:       FlowTopic,
		Title:       "Save as a flow",
		About:       marked.String(),
		Verb:        "save",
		Placeholder: "a name such as sign-in, or a path that ends in " + flow.Extension,
		Check:       dialog.Required("name the flow"),
		OnSubmit: func(name string, _ int) {
			path := strings.TrimSpace(name)
			switch {
			case flow.IsPath(path):
			case strings.ContainsAny(path, `/\`):
				path += flow.Extension
			default:
				path = filepath.Join(l.project, flow.ProjectFolder, path+flow.Extension)
			}
			l.export(r, path, func(steps []recordings.Step) (recordings.ExportOptions, error) {
				return marked.apply(steps, recordings.ExportOptions{Format: "flow", Choices: &recordings.ExportChoices{Name: flow.NameOf(path)}})
			})
		},
	})
}
