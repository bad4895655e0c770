package recordings

import "slices"

// rememberedSteps is how many of a run's latest calls keep their numbers in the log.
const rememberedSteps = 10_000

// stepNumbers counts the calls of one run, as a recording of it will.
type stepNumbers struct {
	count int
	// latest are the last calls, in order.
	latest []int64
}

// numberStep gives a call its number in its agent's run.
func (l *Log) numberStep(e *Event) {
	switch {
	case e.Kind == KindStart, e.Kind == KindEnd:
		delete(l.steps, e.Agent)
	case e.Kind == KindCall && e.Invocation != nil:
		run := l.steps[e.Agent]
		run.count++
		run.latest = append(run.latest[max(len(run.latest)-rememberedSteps, 0):], e.Call)
		l.steps[e.Agent] = run
		e.Step = run.count
	}
}

// StepOf returns the Step.N of one of a connected agent's calls. It is zero for a
// call of another run, and for one that was 10,000 calls ago.
func (l *Log) StepOf(agent string, call int64) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	run := l.steps[agent]
	for i, id := range slices.Backward(run.latest) {
		if id == call {
			return run.count - len(run.latest) + i + 1
		}
	}
	return 0
}
