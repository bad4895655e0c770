package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core"
)

// Caller is a core.Agent or a core.Session.
type Caller interface {
	Call(ctx context.Context, tool string, args any) (core.Result, error)
}

// Choice is an element that can be acted on.
type Choice struct{ Ref, Role, Name string }

// TakesText reports whether the element is typed into, and not clicked.
func (c Choice) TakesText() bool {
	return slices.Contains([]string{"textbox", "searchbox", "spinbutton"}, c.Role)
}

func (c Choice) String() string {
	if c.TakesText() {
		return fmt.Sprintf("type into %s %q", c.Role, c.Name)
	}
	return fmt.Sprintf("click %s %q", c.Role, c.Name)
}

// Situation is all that a chooser or writer is told.
type Situation struct {
	Goal string
	// History has each earlier action's reply, which says what it caused.
	History []string
	Menu    []Choice
}

// GiveUp is the choice of nothing on the menu.
const GiveUp = -1

// Chooser returns an index into the menu, or GiveUp.
type Chooser interface {
	Choose(ctx context.Context, s Situation) (int, error)
}

// Writer supplies the text for a field.
type Writer interface {
	Write(ctx context.Context, s Situation, field Choice) (string, error)
}

// Loop pursues one goal.
type Loop struct {
	Goal string
	// Until is text that an action must bring about. The chooser's opinion is
	// never taken as success.
	Until                string
	Chooser              Chooser
	Writer               Writer
	MaxSteps, MaxChoices int
	Log                  io.Writer
}

// Run acts until a diff shows l.Until.
func (l Loop) Run(ctx context.Context, browser Caller) error {
	s := Situation{Goal: l.Goal}
	// spent keeps filled fields and fruitless clicks off later menus.
	spent := map[string]bool{}
	for step := 1; step <= l.MaxSteps; step++ {
		var err error
		s.Menu, err = l.menu(ctx, browser, spent)
		if err != nil {
			return err
		}
		i, err := l.Chooser.Choose(ctx, s)
		if err != nil {
			return err
		}
		if i < 0 || i >= len(s.Menu) {
			return fmt.Errorf("gave up at step %d without seeing %q", step, l.Until)
		}
		choice := s.Menu[i]
		fmt.Fprintf(l.Log, "%d. %s\n", step, choice)
		reply, err := l.act(ctx, browser, s, choice)
		if _, toolFailed := errors.AsType[*core.Error](err); err != nil && !toolFailed {
			return err
		}
		// The first line names what was hit; the rest is what that caused.
		_, diff, _ := strings.Cut(reply.Text, "\n")
		if err == nil && !choice.TakesText() && shows(diff, l.Until) {
			fmt.Fprintf(l.Log, "Saw %q.\n", l.Until)
			return nil
		}
		spent[choice.Ref] = err != nil || choice.TakesText() || strings.Contains(reply.Text, "No change")
		s.History = append(s.History, reply.Text)
	}
	return fmt.Errorf("did not see %q in %d steps", l.Until, l.MaxSteps)
}

func shows(diff, text string) bool {
	return slices.ContainsFunc(strings.Split(diff, "\n"), func(line string) bool {
		return strings.Contains(line, text) && !strings.HasPrefix(line, "REMOVED")
	})
}

// menu lists the page's elements in order. If there are too many, those that
// share the fewest words with the goal go.
func (l Loop) menu(ctx context.Context, browser Caller, spent map[string]bool) ([]Choice, error) {
	view, err := browser.Call(ctx, "view_page", nil)
	if err != nil {
		return nil, err
	}
	var page struct{ Elements []Choice }
	if err := json.Unmarshal(view.Data, &page); err != nil {
		return nil, fmt.Errorf("reading the page's elements: %w", err)
	}
	menu := slices.DeleteFunc(page.Elements, func(c Choice) bool { return spent[c.Ref] })
	ranked := slices.Clone(menu)
	slices.SortStableFunc(ranked, func(a, b Choice) int { return overlap(l.Goal, b.Name) - overlap(l.Goal, a.Name) })
	ranked = ranked[:min(len(ranked), max(l.MaxChoices, 1))]
	return slices.DeleteFunc(menu, func(c Choice) bool { return !slices.Contains(ranked, c) }), nil
}

func (l Loop) act(ctx context.Context, browser Caller, s Situation, choice Choice) (core.Result, error) {
	if !choice.TakesText() {
		return browser.Call(ctx, "click", map[string]any{"target": choice.Ref})
	}
	text, err := l.Writer.Write(ctx, s, choice)
	if err != nil {
		return core.Result{}, err
	}
	return browser.Call(ctx, "type", map[string]any{"target": choice.Ref, "text": text})
}
