package recordings

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

const (
	// longestLap is the most actions in a circle that is noticed, and fewestLaps how often
	// an agent has to go round it.
	longestLap = 4
	fewestLaps = 3
)

// move is an action, with keys that are equal for the same action and for the same changes.
type move struct {
	step   *Step
	action string
	// changes is put off because masking them is slow, and few actions are repeated.
	changes func() string
}

func (m move) repeats(other move) bool {
	return m.action == other.action && m.changes() == other.changes()
}

// findCircles notes where an agent repeated itself and got no further, and whatever else
// Cortex took for trouble.
func (f *problemFinder) findCircles() {
	moves := map[string][]move{}
	var agents []string
	for i := range f.steps {
		step := &f.steps[i]
		if !step.isMove() {
			continue
		}
		if moves[step.Agent] == nil {
			agents = append(agents, step.Agent)
		}
		moves[step.Agent] = append(moves[step.Agent], move{step: step, action: step.actionKey(), changes: sync.OnceValue(step.changesKey)})
	}
	inCircle := map[int64]bool{}
	for _, agent := range agents {
		for rest := moves[agent]; len(rest) > 0; {
			length, lap := circleAt(rest)
			if length > 0 {
				f.addCircle(rest[:length], lap)
			}
			for _, m := range rest[:length] {
				inCircle[m.step.Call] = true
			}
			rest = rest[max(length, 1):]
		}
	}
	for i := range f.steps {
		step := &f.steps[i]
		// A failed call is on the list already.
		if step.Cortex != nil && step.Cortex.Friction != "" && !inCircle[step.Call] && !step.failed() {
			friction := fact.OneLine(step.Cortex.Friction, nameInLine)
			f.add(ProblemStuck, friction, friction+": "+fact.OneLine(step.String(), urlInLine), f.occurrence(step, Cause{}))
		}
	}
}

// isMove is true of an agent's action. Reading and scrolling between actions break no circle.
func (s *Step) isMove() bool {
	acted := s.Target != nil && s.Target.Acts && s.Reply != nil && s.Reply.Code == ""
	return acted && !s.Human && !s.plan && !s.replay && !s.Intent().Does(DoScroll, DoReveal)
}

func (s *Step) actionKey() string {
	parts := []string{s.String(), s.Reply.URL, s.Reply.Outcome.Result}
	for _, el := range s.Target.Elements {
		parts = append(parts, el.Context)
	}
	for _, op := range s.Intent().Operations {
		parts = append(append(parts, op.Text), op.Values...)
	}
	return strings.Join(parts, "\n")
}

func (s *Step) changesKey() string {
	var parts []string
	for _, change := range s.ownChanges() {
		parts = append(parts, change.Op, loose.Text(change.Line, s.home))
	}
	return strings.Join(parts, "\n")
}

// circleAt returns how many of the first moves repeat a lap, and the lap's length.
// They are zero if no circle begins there.
func circleAt(moves []move) (length, lap int) {
	for lap = 1; lap <= longestLap; lap++ {
		length = lap
		for length < len(moves) && moves[length].repeats(moves[length-lap]) {
			length++
		}
		if length >= fewestLaps*lap && !makesProgress(moves[:length], lap) {
			return length, lap
		}
	}
	return 0, 0
}

// makesProgress is true of repeated moves that may each get something done, such as
// deleting the first of many like rows, or stepping through a list with a key.
func makesProgress(moves []move, lap int) bool {
	wrote := slices.ContainsFunc(moves, func(m move) bool {
		ownWrite := func(x Exchange) bool { return x.wrote() && x.Cause.MayBe(m.step.Call) }
		return len(m.step.ownChanges()) > 0 && slices.ContainsFunc(m.step.Reply.Effects.Requests, ownWrite)
	})
	first := moves[0].step
	idles := first.Reply.Outcome.Unchanged || first.Reply.Effects.Navigated || first.Intent().Does(DoNavigate, DoReload)
	return wrote || lap == 1 && !idles
}

func (x Exchange) wrote() bool {
	return x.Method != http.MethodGet && x.Status != 0 && !x.Failed() && !x.ThirdParty
}

func (f *problemFinder) addCircle(moves []move, lap int) {
	var names []string
	for _, m := range moves[:lap] {
		names = append(names, fact.OneLine(m.step.String(), nameInLine))
	}
	last := moves[len(moves)-1].step
	text := fmt.Sprintf("going round in circles until step %d: %s", last.N, strings.Join(names, " → "))
	for i := 0; i+lap <= len(moves); i += lap {
		f.add(ProblemStuck, fmt.Sprint(last.Call), text, f.occurrence(moves[i].step, Cause{}))
	}
}
