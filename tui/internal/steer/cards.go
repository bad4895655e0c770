package steer

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/args"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

// A new card ignores its keys until the keyboard has been quiet for Grace, or
// for at most longestGrace: they were meant for something else.
const (
	Grace        = 350 * time.Millisecond
	longestGrace = 1500 * time.Millisecond
)

// DenyTopic marks the prompt for the reason of a denial.
const DenyTopic dialog.Topic = "deny"

// Cards is the queue of what waits for the human, and the answers to it.
type Cards struct {
	decks *panes.Decks
	// shown is the card that the user has had the chance to read, and shownAt since when.
	shown   cardKey
	shownAt time.Time
	// rung is the latest hold that the bell has rung for.
	rung    int64
	inGrace bool
	timer   loop.Timer
}

type cardKey struct {
	id   int64
	what string
}

// Waiting lists the holds that need a decision, which a pause does not.
func (c *Cards) Waiting() []*timeline.Hold {
	home := c.decks.Home.Session
	if !home.Live() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(home.Run.Holds), func(h *timeline.Hold) bool { return h.Kind == recordings.HoldPaused })
}

// Front is the hold on the card, or nil.
func (c *Cards) Front() *timeline.Hold {
	if !c.decks.Live() {
		return nil
	}
	run := c.decks.Home.Session.Run
	waiting := c.Waiting()
	if run.State.Takeover {
		waiting = slices.DeleteFunc(waiting, func(h *timeline.Hold) bool { return h.Kind != recordings.HoldTakeover })
	} else if len(waiting) == 0 {
		waiting = run.Holds
	}
	if len(waiting) == 0 {
		return nil
	}
	return waiting[0]
}

// FrontIs is true while the card is of one of the kinds.
func (c *Cards) FrontIs(kinds ...recordings.HoldKind) bool {
	front := c.Front()
	return front != nil && slices.Contains(kinds, front.Kind)
}

// watch rings for a new hold, and returns the card if it has only just come into view.
func (c *Cards) watch() *timeline.Hold {
	waiting := c.Waiting()
	if len(waiting) > 0 && waiting[len(waiting)-1].ID > c.rung {
		c.rung = waiting[len(waiting)-1].ID
		c.decks.Loop.Run(tea.Raw("\a"))
	}
	front := c.Front()
	if front == nil || front.Kind == recordings.HoldPaused {
		c.shown = cardKey{}
		c.inGrace = false
		return nil
	}
	c.decks.Flash.MakeWayFor(front.ID)
	key := cardKey{id: front.ID, what: front.What}
	// A card that is hidden or has no keys has yet to begin its grace.
	if key == c.shown || !c.decks.Uncovered() || c.decks.Prompts.Open() {
		return nil
	}
	c.shown = key
	c.shownAt = c.decks.Loop.Now()
	c.startGrace()
	return front
}

func (c *Cards) startGrace() {
	c.inGrace = true
	c.timer.Set(c.decks.Loop, Grace, func() { c.inGrace = false })
}

// guarded makes a binding ignore a key that came too early to be meant for the card.
func (c *Cards) guarded(b keys.Binding) keys.Binding {
	action := b
	b.DoKey = func(key string) {
		switch {
		case !c.inGrace:
			action.Run(key)
		case c.decks.Loop.Now().Sub(c.shownAt) < longestGrace-Grace:
			c.startGrace()
		}
	}
	return b
}

// decide returns an action that decides the card in front.
func (c *Cards) decide(op recordings.Op) func() {
	return func() { c.decks.Commands.Send(recordings.Command{Op: op, Hold: c.Front().ID}) }
}

func (c *Cards) deny() {
	card := c.Front()
	p := &dialog.Prompt{
		Topic:       DenyTopic,
		Title:       "Deny",
		About:       card.What,
		Placeholder: "the reason, which the agent is told",
		Verb:        "deny",
	}
	p.OnSubmit = func(text string, _ int) {
		sendAnswer(c.decks.Home, p, recordings.Command{Op: recordings.OpDeny, Hold: card.ID, Text: strings.TrimSpace(text)})
	}
	c.decks.Prompts.Ask(p)
}

func (c *Cards) edit() {
	card := c.Front()
	p := &dialog.Prompt{Title: "Edit the arguments", About: card.What, Verb: "run", Text: "{}"}
	if card.Row != nil {
		p.Text = args.Compact(card.Row.Arguments())
	}
	var edited json.RawMessage
	p.Check = func(text string) (err error) {
		edited, err = args.Parse(text)
		return err
	}
	p.OnSubmit = func(string, int) {
		sendAnswer(c.decks.Home, p, recordings.Command{Op: recordings.OpEdit, Hold: card.ID, Args: edited})
	}
	c.decks.Prompts.Ask(p)
}

func (c *Cards) hasOptions() bool { return len(c.Front().Options) > 0 }

func (c *Cards) hasElement() bool {
	_, found := c.Front().Row.Element()
	return found
}

func (c *Cards) chooseOption(key string) {
	card := c.Front()
	option := int(key[0] - '1')
	if option < len(card.Options) {
		c.decks.Commands.Send(recordings.Command{Op: recordings.OpAnswer, Hold: card.ID, Text: card.Options[option]})
	}
}

func (c *Cards) answer() {
	card := c.Front()
	p := &dialog.Prompt{Title: "Answer " + card.Agent.Name, About: card.What, Placeholder: "your answer", Verb: "send"}
	p.Options = func(text string) []draw.Line {
		if strings.TrimSpace(text) != "" {
			return nil
		}
		var list []draw.Line
		for _, option := range card.Options {
			list = append(list, draw.Text.Line(option))
		}
		return list
	}
	if len(card.Options) == 0 {
		p.Check = dialog.Required("type an answer")
	}
	p.OnSubmit = func(text string, option int) {
		text = strings.TrimSpace(text)
		if text == "" {
			text = card.Options[option]
		}
		sendAnswer(c.decks.Home, p, recordings.Command{Op: recordings.OpAnswer, Hold: card.ID, Text: text})
	}
	c.decks.Prompts.Ask(p)
}
