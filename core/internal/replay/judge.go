package replay

import (
	"context"
	"slices"
	"strconv"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

const none = "none"

// judge compares the last call with recorded step i, once it has done what is
// expected of it or has had its time.
func (r *Runner) judge(ctx context.Context, i int) (recordings.Step, []recordings.Difference) {
	var forAnswers, forEffects *patience
	for {
		steps, j := r.watcher.steps(ctx, r.currentURL())
		if j < 0 {
			return recordings.Step{}, []recordings.Difference{{What: "outcome", A: "ok", B: "not in the log"}}
		}
		verdict := r.baseline.Judge(i, steps, j)
		found := slices.DeleteFunc(verdict.Differences, func(d recordings.Difference) bool { return r.excused(ctx, d) })
		// Nothing more happens behind a dialog until the next step answers it.
		if slices.ContainsFunc(found, isFinal) || (len(found) == 0 && r.dialogOpen()) {
			return steps[j], found
		}
		switch {
		case verdict.UnderWay:
			forEffects = nil
			if forAnswers == nil {
				forAnswers = patienceOf(requestWait)
			}
			if !r.pause(ctx, forAnswers) {
				return steps[j], append(found, r.unanswered(verdict)...)
			}
		case forAnswers != nil: // the page has yet to deal with the answer
			forAnswers = nil
			r.passFrames(ctx, 2)
		case len(found) == 0 && !verdict.Unsent:
			return steps[j], nil
		default:
			if forEffects == nil {
				forEffects = patienceOf(effectWait + r.Script.followUp(i))
			}
			if !r.pause(ctx, forEffects) {
				return steps[j], found
			}
		}
	}
}

// isFinal is true of what has happened, and stays so. What is only missing may
// yet come, and the page may yet move on.
func isFinal(d recordings.Difference) bool { return d.B != none && d.What != "URL" }

// excused is true of a difference that a look at the page clears up, and of one
// that an imported step has no record of.
func (r *Runner) excused(ctx context.Context, d recordings.Difference) bool {
	if r.Blobs == nil {
		// Chrome's player does not read a field back.
		return (d.What != "outcome" && d.What != "URL") || d.B == string(fault.NotConfirmed)
	}
	alert, err := strconv.Unquote(d.A)
	if d.What != "alert" || d.B != none || err != nil {
		return false
	}
	// It may have come just after the reply.
	nodes, _ := r.look(ctx, r.Agent.Current())
	return slices.ContainsFunc(nodes, func(node recordings.Node) bool { return recordings.Alike(node.Name, r.Script.rebase(alert)) })
}

func (r *Runner) unanswered(verdict recordings.Verdict) []recordings.Difference {
	if r.Archive.lacksAnswer() {
		return nil // the wait was cut short
	}
	for i := range verdict.Unanswered {
		verdict.Unanswered[i].B = "no answer in " + requestWait.String()
	}
	return verdict.Unanswered
}
