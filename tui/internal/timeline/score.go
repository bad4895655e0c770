package timeline

import (
	"maps"
	"slices"
)

// Score counts how often Cortex's top prediction was the tool that came next.
type Score struct {
	Guesses, Hits int
	// followed counts the tools that came after the guesses.
	followed map[string]int
}

// Commonest is the tool that came after most of the guesses, and how often: the hits
// of a predictor that always names it.
func (s *Score) Commonest() (tool string, hits int) {
	for _, name := range slices.Sorted(maps.Keys(s.followed)) {
		if s.followed[name] > hits {
			tool = name
			hits = s.followed[name]
		}
	}
	return tool, hits
}

// prediction is a row's part in the Score.
type prediction struct {
	// counted is the tool that the Score has for what followed, if any, and hit whether it was predicted.
	counted string
	hit     bool
	// follows is the row whose Then this call is, until the agent makes another.
	follows *Row
}

// Predicted is true if Cortex's top prediction at this call was the tool that came next.
func (r *Row) Predicted() bool { return r.hasPrediction() && r.Cortex.Predictions[0].Tool == r.Then }

func (r *Row) hasPrediction() bool { return r.Cortex != nil && len(r.Cortex.Predictions) > 0 }

// begin takes a call for what followed the agent's call before.
func (s *Score) begin(row *Row) {
	if row.Human {
		return
	}
	before := row.Agent.lastPredictable
	row.Agent.lastPredictable = row
	if before != nil {
		row.prediction.follows = before
		before.prediction.follows = nil
		before.Then = row.Tool
		s.count(before)
	}
}

// update allows for what has been learnt of a call since it began.
func (s *Score) update(row *Row) {
	s.count(row)
	if row.Agent.lastPredictable != row || !row.isPlan() {
		return
	}
	// Cortex predicts a plan's steps and not the plan, so begin is undone.
	before := row.prediction.follows
	row.prediction.follows = nil
	row.Agent.lastPredictable = before
	if before != nil {
		before.Then = ""
		s.count(before)
	}
}

// count counts a prediction once both it and what followed are known.
func (s *Score) count(row *Row) {
	s.add(row.prediction, -1)
	row.prediction.counted = ""
	if row.hasPrediction() {
		row.prediction.counted = row.Then
		row.prediction.hit = row.Predicted()
	}
	s.add(row.prediction, 1)
}

func (s *Score) add(p prediction, n int) {
	if p.counted == "" {
		return
	}
	if s.followed == nil {
		s.followed = map[string]int{}
	}
	s.followed[p.counted] += n
	s.Guesses += n
	if p.hit {
		s.Hits += n
	}
}
