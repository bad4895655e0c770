package steer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/recordings"
)

// takeover follows what the human does in Chrome while they have the browser.
type takeover struct {
	*surroundings

	mu sync.Mutex
	// typing is the human's text so far in the field that they are in, by tab.
	typing map[*desk.OwnedTab]*page.Gesture
	// steps are what the human has done, by agent.
	steps map[string][]string
}

func (s *Steering) takeOver() error {
	if !s.gate.SetTakeover(true) {
		return errors.New("you have the browser already")
	}
	// A call that is still watching the page would see what the human types.
	s.running.interrupt()
	s.workbench.Notify("", "human", "took over the browser")
	return nil
}

// TakeOverWith begins a takeover whose windows have this banner.
func (s *Steering) TakeOverWith(banner string) error {
	s.windows.takeoverBanner.Store(&banner)
	defer s.Refresh()
	return s.takeOver()
}

// Refresh brings the banners up to date, and follows the human in a tab that has just got an owner.
func (s *Steering) Refresh() { s.windows.refresh() }

// IsTyping is true while the human has typed text in a tab that is not yet logged as a step.
func (s *Steering) IsTyping(t *desk.OwnedTab) bool {
	s.takeover.mu.Lock()
	defer s.takeover.mu.Unlock()
	return s.takeover.typing[t] != nil
}

// handBack ends a takeover, and tells each agent what the human did.
func (k *takeover) handBack(ctx context.Context) error {
	if !k.gate.TakenOver() {
		return errors.New("you have not taken over")
	}
	steps, err := k.takeSteps(ctx)
	if err != nil {
		return err
	}
	k.workbench.Notify("", "human", "handed the browser back")
	answers := map[int64]reply.HandedBack{}
	for _, seat := range k.desk.Seats() {
		summary := reply.HandedBack{Steps: steps[seat.Name], Now: k.placeOf(seat)}
		asked := k.waitingFor(recordings.HoldTakeover, seat.Name)
		for _, t := range asked {
			answers[t.ID] = summary
		}
		if len(asked) == 0 && summary.Now != nil {
			k.gate.Tell(seat.Name, summary.Words())
		}
	}
	k.gate.SetTakeover(false)
	k.sight.end()
	for id, summary := range answers {
		// Its agent may have given up meanwhile.
		_ = k.gate.Decide(id, gate.Answer{Verdict: gate.Answered, Text: "handed back", News: summary.Words(), Data: summary})
	}
	return nil
}

func (k *takeover) placeOf(seat *desk.Seat) *reply.Place {
	t := seat.Current()
	if t == nil {
		return nil
	}
	status := t.Status()
	return &reply.Place{Title: status.Title, URL: status.URL, Tab: t.ID}
}

// takeSteps returns the human's steps once all of them are logged.
func (k *takeover) takeSteps(ctx context.Context) (map[string][]string, error) {
	k.mu.Lock()
	for _, t := range slices.Collect(maps.Keys(k.typing)) {
		k.logTyping(t)
	}
	k.mu.Unlock()
	if err := k.worker.catchUp(ctx); err != nil {
		return nil, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	steps := k.steps
	k.steps = map[string][]string{}
	return steps, nil
}

func (k *takeover) noteStep(agent, step string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.steps[agent] = append(k.steps[agent], step)
}

// follow takes a step that the human made in Chrome, on the CDP reader.
func (k *takeover) follow(t *desk.OwnedTab, g *page.Gesture) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !goesOnTyping(k.typing[t], g) {
		k.logTyping(t)
	}
	if g.Verb == recordings.DoAccept {
		g.Text = secrets.ShownAnswer(k.log.Redactor(), g.Question, g.Text)
	}
	if g.Verb != recordings.DoFill {
		k.logStep(t, g)
	} else if !g.Done {
		k.typing[t] = g
	}
}

func goesOnTyping(was, now *page.Gesture) bool {
	if was == nil || now.Verb != recordings.DoFill || now.Done {
		return false
	}
	return now.Element.Doc == was.Element.Doc && now.Element.Key == was.Element.Key
}

// finishTyping logs what the human has typed in a tab so far as one step.
func (k *takeover) finishTyping(t *desk.OwnedTab) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.logTyping(t)
}

// logTyping is finishTyping with the lock held.
func (k *takeover) logTyping(t *desk.OwnedTab) {
	g := k.typing[t]
	if g == nil {
		return
	}
	delete(k.typing, t)
	if isSecret(g) {
		g.Text = k.log.Redactor().LearnAs(g.Element.Secret, g.Text, g.Element.Params...)
	}
	k.logStep(t, g)
}

func isSecret(typing *page.Gesture) bool { return typing.Element.Secret != "" && typing.Text != "" }

// hideTyping keeps a secret out of what the page sends or logs as it is typed.
func (k *takeover) hideTyping(t *desk.OwnedTab) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if g := k.typing[t]; g != nil && isSecret(g) {
		k.log.Redactor().Learn("", g.Text, g.Element.Params...)
	}
}

// logStep numbers a gesture as a call at once, so that the requests that it causes
// are logged under it, and leaves the rest to the worker.
func (k *takeover) logStep(t *desk.OwnedTab, g *page.Gesture) {
	seat := t.Owner()
	if seat == nil {
		return
	}
	id := k.desk.Calls.Number()
	t.SetLastCall(id)
	emit := func(event recordings.Event) {
		event.Agent = seat.Name
		event.Tab = t.ID
		event.Call = id
		k.log.Append(event)
	}
	step := stepOf(g)
	args, _ := json.Marshal(step.args) // strings
	target := recordings.Target{
		Args:   args,
		Acts:   true,
		URL:    t.Status().URL,
		Risk:   string(step.risk),
		Intent: &recordings.Intent{Operations: []recordings.Operation{step.operation}},
	}
	emit(recordings.Event{Kind: recordings.KindCall, Invocation: &recordings.Invocation{Tool: step.tool, Args: args, Human: true}})
	k.worker.do(func(ctx context.Context) {
		if e := g.Element; e != nil {
			g.Place(ctx)
			target.Elements = []recordings.Element{journal.Element(step.operation.Arg, e)}
		}
		if g.To != nil {
			target.Elements = append(target.Elements, journal.Element(step.operation.To, g.To))
		}
		line := step.tool + " " + cmp.Or(step.subject, "the page") + step.detail
		emit(recordings.Event{Kind: recordings.KindTarget, Target: &target})
		emit(recordings.Event{Kind: recordings.KindReply, Reply: &recordings.Reply{
			Text:    "The human, in Chrome: " + line,
			Subject: step.subject,
			Outcome: recordings.Outcome{Action: recordings.ActionDone},
		}})
		k.noteStep(seat.Name, line)
		if t.LastCall() == id && k.sight.isOn() {
			k.worker.rest(liveFirst)
		}
		if t.LastCall() == id {
			_ = k.look(ctx, seat, t) // a page that is busy has no picture
		}
		k.log.Flush(seat.Name)
	})
}
