package engine

import (
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/recordings"
)

// longestThought is how much of each of a thought's texts is logged, in characters.
const longestThought = 2000

// logThought logs what led the model to a call, once its client has written that down.
// It does not wait.
func logThought(c *Call) {
	a := c.Agent
	if a.transcript == nil || c.ClientCall.ID == "" {
		return
	}
	a.work.Go(func() {
		thought, found := a.transcript.Await(a.ctx, c.ClientCall)
		if !found {
			return
		}
		// A text is redacted before it is cut, since half a secret would not be recognised.
		for _, text := range []*string{&thought.Asked, &thought.Reasoning, &thought.Said} {
			*text = ax.Clip(a.engine.Log.Redactor().Text(*text), longestThought)
		}
		a.engine.Log.Append(recordings.Event{Kind: recordings.KindThought, Agent: a.Name, Call: c.ID, Thought: &thought})
	})
}
