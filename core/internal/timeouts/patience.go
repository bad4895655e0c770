package timeouts

import "time"

// Patience is a wait that is counted in turns of the page, and not by the clock.
// On a busy machine the turns take longer, and so the wait does too.
type Patience struct {
	longestTurn time.Duration
	began, last time.Time
	spent       time.Duration
}

// NewPatience begins a wait in which no turn counts for more than longestTurn.
func NewPatience(longestTurn time.Duration) *Patience {
	return &Patience{longestTurn: longestTurn, began: time.Now(), last: time.Now()}
}

// Outlasts counts a turn, and reports whether the wait has now lasted for limit.
func (p *Patience) Outlasts(limit time.Duration) bool { return p.outlastsAt(time.Now(), limit) }

func (p *Patience) outlastsAt(now time.Time, limit time.Duration) bool {
	p.spent += min(now.Sub(p.last), p.longestTurn)
	p.last = now
	return p.spent >= limit || now.Sub(p.began) >= slowest*limit
}
