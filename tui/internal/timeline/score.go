package timeline

// Score counts how often Cortex's top prediction was the tool that came next.
type Score struct{ Guesses, Hits int }

// prediction is a row's part in the Score.
type prediction struct {
	// counted is what the row has added to the Score.
	counted Score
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
	var now Score
	if row.Then != "" && row.hasPrediction() {
		now.Guesses = 1
		if row.Predicted() {
			now.Hits = 1
		}
	}
	s.Guesses += now.Guesses - row.prediction.counted.Guesses
	s.Hits += now.Hits - row.prediction.counted.Hits
	row.prediction.counted = now
}
