package gate

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// approvalLife is how long an approval waits for its call to come again.
	approvalLife = 2 * time.Minute
	// holdLife is how long anything else is kept with no call waiting for it.
	holdLife      = 10 * time.Minute
	progressEvery = 3 * time.Second
)

// Verdict is how a hold ended.
type Verdict string

// The verdicts.
const (
	Approved   Verdict = "approved"
	Always     Verdict = "always"
	Edited     Verdict = "edited"
	Retargeted Verdict = "retargeted"
	Denied     Verdict = "denied"
	Picked     Verdict = "picked"
	Answered   Verdict = "answered"
	Resumed    Verdict = "resumed"
	Cancelled  Verdict = "cancelled"
	Lapsed     Verdict = "lapsed"
)

// Permits is true for the verdicts that let a call run.
func (v Verdict) Permits() bool {
	return v == Approved || v == Always || v == Edited || v == Retargeted
}

// allowedVerdicts are the verdicts that the human can give to each kind of hold.
var allowedVerdicts = map[recordings.HoldKind][]Verdict{
	recordings.HoldApproval: {Approved, Always, Edited, Retargeted, Denied},
	recordings.HoldRequest:  {Approved, Always, Denied},
	recordings.HoldPaused:   {Denied},
	recordings.HoldPick:     {Picked, Denied},
	recordings.HoldQuestion: {Answered, Denied},
	recordings.HoldTakeover: {Answered, Denied},
}

// Ticket is something to put to the human.
type Ticket struct {
	// Hold is what the human sees. The gate sets its ID.
	recordings.Hold
	Agent, Tab   string
	Call, Parent int64
	// Key is equal for the same call made again.
	Key string
	// Subject is equal as long as an approval would mean the same.
	Subject string
	// Action is what "always" makes a rule of.
	Action Action
	// Deadline is when to answer "held". The zero time waits for ever.
	Deadline time.Time
	// Abandoned, if it is closed, brings the deadline forward to then.
	Abandoned <-chan struct{}
	// Progress, if not nil, is told every few seconds why the call waits.
	Progress func(string)
	// Data is the caller's own.
	Data any
}

// Answer ends a hold.
type Answer struct {
	Verdict Verdict
	// Text is logged: a reason, an answer or an element.
	Text string
	// Args replace those of an edited or retargeted call.
	Args json.RawMessage
	// News is for the agent's next reply, if its call has stopped waiting.
	News string
	// Data is the caller's own.
	Data any
}

type hold struct {
	Ticket
	// attended is true while a call waits on done.
	attended bool
	answer   Answer
	done     chan struct{}
	expiry   *time.Timer
}

func (h *hold) decided() bool { return h.answer.Verdict != "" }

// Wait puts a ticket to the human, or goes on with the same one from an earlier
// call, and returns the answer, which no other call gets. At the deadline it
// fails with fault.Held and the hold stays open. Lapsed means look and ask again.
func (g *Gate) Wait(ctx context.Context, t Ticket) (Answer, error) {
	g.mu.Lock()
	h := g.attend(t)
	g.mu.Unlock()
	return g.await(ctx, h, t)
}

// Follow waits, until t's deadline, for the answer to a call that was answered "held".
// It takes a denial, and leaves any other answer for the same call made again. The
// verdict is empty if the hold has gone already.
func (g *Gate) Follow(ctx context.Context, call int64, t Ticket) (Answer, error) {
	g.mu.Lock()
	i := slices.IndexFunc(g.holds, func(h *hold) bool { return h.Call == call && h.Kind != recordings.HoldRequest })
	if i < 0 {
		g.mu.Unlock()
		return Answer{}, nil
	}
	h := g.holds[i]
	t.What = h.What
	g.mu.Unlock()
	waitFor(ctx, h, t)
	g.mu.Lock()
	defer g.mu.Unlock()
	if ctx.Err() == nil && h.answer.Verdict.Permits() {
		return h.answer, nil
	}
	return g.collect(ctx, h)
}

// Earlier returns the ticket of the same call, if that was answered "held". Its
// hold must be seen through even if the gate has been opened since.
func (g *Gate) Earlier(t Ticket) (Ticket, bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if h := g.earlier(t); h != nil {
		return h.Ticket, true
	}
	return Ticket{}, false
}

func (g *Gate) earlier(t Ticket) *hold {
	for _, h := range g.holds {
		if !h.attended && h.Agent == t.Agent && h.Kind == t.Kind && h.Key == t.Key {
			return h
		}
	}
	return nil
}

func (g *Gate) attend(t Ticket) *hold {
	h := g.earlier(t)
	if h != nil && h.Subject != t.Subject && h.answer.Verdict != Denied {
		g.drop(h, Lapsed)
		h = nil
	}
	if h == nil {
		g.lastHold++
		t.ID = g.lastHold
		h = &hold{done: make(chan struct{})}
		g.holds = append(g.holds, h)
	} else {
		t.Hold = h.Hold
	}
	h.Ticket = t
	h.attended = true
	g.expire(h, 0)
	if !h.decided() {
		g.emit(h, recordings.Event{Kind: recordings.KindHeld, Hold: &t.Hold})
	}
	return h
}

func (g *Gate) await(ctx context.Context, h *hold, t Ticket) (Answer, error) {
	waitFor(ctx, h, t)
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.collect(ctx, h)
}

func waitFor(ctx context.Context, h *hold, t Ticket) {
	var deadline <-chan time.Time
	if !t.Deadline.IsZero() {
		deadline = time.After(time.Until(t.Deadline))
	}
	for {
		select {
		case <-h.done:
		case <-ctx.Done():
		case <-deadline:
		case <-t.Abandoned:
		case <-time.After(progressEvery):
			if t.Progress != nil {
				t.Progress("Waiting for the human: " + t.What)
			}
			continue
		}
		return
	}
}

// collect ends a wait. The lock is held.
func (g *Gate) collect(ctx context.Context, h *hold) (Answer, error) {
	h.attended = false
	switch {
	case ctx.Err() != nil:
		g.drop(h, Cancelled)
		return Answer{}, context.Cause(ctx)
	case !h.decided():
		g.expire(h, holdLife)
		return Answer{}, g.stillHeld(h)
	case h.answer.Verdict == Cancelled:
		return Answer{}, fault.New(fault.Cancelled, "The call was stopped while it waited for the human.")
	}
	g.forget(h)
	return h.answer, nil
}

func (g *Gate) stillHeld(h *hold) error {
	var state string
	switch h.Kind {
	case recordings.HoldApproval:
		state = fmt.Sprintf("Waiting for the human to approve: %s (%s).", h.What, h.Reason)
	case recordings.HoldPaused:
		state = "The human has paused you."
		if g.takeover {
			state = "The human has taken over the browser."
		}
	default:
		state = "The human has not answered yet."
	}
	if g.watchers == 0 {
		state += " Nobody is watching: ask your user to run `pitwall` in a terminal."
	}
	return fault.New(fault.Held, "%s Send the same call again to go on waiting.", state)
}

// Decide answers a hold. The first answer wins.
func (g *Gate) Decide(id int64, a Answer) error {
	if a.Verdict == Always {
		defer g.config.Changed()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	h, err := g.open(id)
	if err != nil {
		return err
	}
	if !slices.Contains(allowedVerdicts[h.Kind], a.Verdict) {
		return fmt.Errorf("a hold of kind %s cannot be %s", h.Kind, a.Verdict)
	}
	if a.Verdict != Always {
		g.answerHold(h, a)
		return nil
	}
	r := narrowestAllow(h.Action)
	g.add(r)
	a.Text = r.String()
	g.answerHold(h, a)
	for _, other := range g.holds {
		if other.Kind == h.Kind && !other.decided() && r.matches(other.Action) {
			g.answerHold(other, Answer{Verdict: Approved})
		}
	}
	return nil
}

func (g *Gate) open(id int64) (*hold, error) {
	for _, h := range g.holds {
		if h.ID == id && !h.decided() {
			return h, nil
		}
	}
	if id < 1 || id > g.lastHold {
		return nil, fmt.Errorf("there is no hold %d", id)
	}
	return nil, fmt.Errorf("hold %d has already ended", id)
}

// Ticket returns what an open hold asks.
func (g *Gate) Ticket(id int64) (Ticket, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	h, err := g.open(id)
	if err != nil {
		return Ticket{}, err
	}
	return h.Ticket, nil
}

// Waiting returns the open holds, oldest first.
func (g *Gate) Waiting() []Ticket {
	g.mu.Lock()
	defer g.mu.Unlock()
	var tickets []Ticket
	for _, h := range g.holds {
		if !h.decided() {
			tickets = append(tickets, h.Ticket)
		}
	}
	return tickets
}

// Navigated makes a tab's approvals lapse, those asked for and those given.
func (g *Gate) Navigated(tab string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.dropAll(Lapsed, func(h *hold) bool {
		return h.Kind == recordings.HoldApproval && h.Tab == tab && h.answer.Verdict != Denied
	})
}

// TabClosed does the same: what was asked for can no longer be done.
func (g *Gate) TabClosed(tab string) { g.Navigated(tab) }

// Cancel ends the holds of a call, and reports whether it had any.
func (g *Gate) Cancel(call int64) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	before := len(g.holds)
	g.dropAll(Cancelled, func(h *hold) bool { return h.Call == call && h.Kind != recordings.HoldRequest })
	return len(g.holds) < before
}

// answerHold gives an open hold its answer, and keeps it for its call to collect.
func (g *Gate) answerHold(h *hold, a Answer) {
	h.answer = a
	close(h.done)
	g.emit(h, recordings.Event{
		Kind: recordings.KindDecision, Decision: &recordings.Decision{Hold: h.ID, Verdict: string(a.Verdict), Text: a.Text},
	})
	switch {
	case h.attended:
	case a.Verdict.Permits():
		h.answer.News = fmt.Sprintf("The human %s: %s. It has not run; send the same call again.", told(a.Verdict), h.What)
		g.expire(h, approvalLife)
	default:
		g.expire(h, holdLife)
	}
}

func told(v Verdict) Verdict {
	if v == Always {
		return Approved
	}
	return v
}

// drop ends a hold for good, and withdraws any answer that it had.
func (g *Gate) drop(h *hold, v Verdict) {
	if h.decided() {
		h.answer = Answer{Verdict: v}
	} else {
		g.answerHold(h, Answer{Verdict: v})
	}
	g.forget(h)
}

func (g *Gate) dropAll(v Verdict, which func(*hold) bool) {
	for _, h := range slices.Clone(g.holds) {
		if which(h) {
			g.drop(h, v)
		}
	}
}

func (g *Gate) forget(h *hold) {
	g.expire(h, 0)
	g.holds = slices.DeleteFunc(g.holds, func(other *hold) bool { return other == h })
}

// expire makes a hold lapse after d, or never if d is zero.
func (g *Gate) expire(h *hold, d time.Duration) {
	if h.expiry != nil {
		h.expiry.Stop()
		h.expiry = nil
	}
	if d == 0 {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(d, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if h.expiry == timer {
			g.drop(h, Lapsed)
		}
	})
	h.expiry = timer
}

func (g *Gate) emit(h *hold, e recordings.Event) {
	e.Agent = h.Agent
	e.Tab = h.Tab
	e.Call = h.Call
	e.Parent = h.Parent
	g.config.Emit(e)
}
