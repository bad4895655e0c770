package timeline

import (
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Finding is a problem where it showed once.
type Finding struct {
	*recordings.Problem
	recordings.Occurrence
}

// Caused is true of a finding that is a call's doing, and not the background's or another site's.
func (f Finding) Caused() bool { return !f.Background && f.Kind != recordings.ProblemThirdParty }

// Snapshot copies the calls as they are now, so that their problems can be looked
// for while more events come.
func (r *Run) Snapshot() []recordings.Step {
	steps := make([]recordings.Step, 0, len(r.Rows))
	for _, row := range r.Rows {
		if !row.IsCall() {
			continue
		}
		step := *row.Step
		step.Console = make([]*recordings.Console, len(row.Messages))
		for i, m := range row.Messages {
			step.Console[i] = m.Console
		}
		step.Requests = make([]*recordings.Request, len(row.Requests))
		for i, q := range row.Requests {
			step.Requests[i] = q.Request
		}
		steps = append(steps, step)
	}
	return steps
}

// SetProblems takes the problems that were found in a snapshot, and gives each call its own.
func (r *Run) SetProblems(snapshot []recordings.Step, problems []recordings.Problem) {
	for i := range snapshot {
		row := r.calls[snapshot[i].Call]
		if row != nil {
			row.Findings = nil
			row.judged = snapshot[i].Reply != nil
		}
	}
	r.Problems = problems
	for i := range problems {
		var last *Row
		for _, at := range problems[i].Occurrences {
			finding := Finding{Problem: &problems[i], Occurrence: at}
			row := r.calls[at.Call]
			hasOwnRow := finding.Kind == recordings.ProblemDiverged
			if row != nil && row != last && finding.Caused() && !hasOwnRow {
				row.Findings = append(row.Findings, finding)
				last = row
			}
		}
	}
}

// Row returns the row of a call, or nil if it is unknown or has been trimmed.
func (r *Run) Row(call int64) *Row { return r.calls[call] }

// Problem is true of a row that deserves a look.
func (r *Row) Problem() bool {
	switch {
	case r.Notice != nil:
		return r.Notice.Level == "error" || r.Notice.Level == "warning"
	case r.Failed(), r.Friction() != "", len(r.Findings) > 0:
		return true
	case !r.judged && r.Reply != nil && HasBadEffects(r.Reply):
		return true // it must not have a tick while its problems are being looked for
	}
	return slices.ContainsFunc(r.Steps, (*Row).Problem)
}
