package page

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

func isListRole(role string) bool { return role == "combobox" || role == "listbox" }

// Select chooses options, by label or value, in a native or custom select. It
// returns their labels.
func (e *Element) Select(ctx context.Context, values []string) ([]string, error) {
	f, err := e.field(ctx)
	if err != nil {
		return nil, err
	}
	if f.is.Kind == script.Select {
		return f.choose(ctx, f.Element, script.Choice{Key: f.Key, Values: values})
	}
	if len(values) == 1 && (f.is.Kind == script.Radios || f.is.Suggests) {
		entered, err := e.Enter(ctx, values[0], Typing{})
		return []string{entered.Value}, err
	}
	mayList := func(role string) bool { return isListRole(role) || role == "clickable" }
	if !mayList(f.is.Role) && !mayList(e.Role) && !f.is.HasPopup {
		return nil, problem.NotASelect(e)
	}
	var labels []string
	for _, value := range values {
		label, err := customSelect{Element: e, input: f}.choose(ctx, value)
		if err != nil {
			return nil, err
		}
		labels = append(labels, label)
	}
	return labels, nil
}

// OptionLabels returns the labels that values would choose in the native select that
// the element is, labels or wraps. It is nil where there is no such select or option.
func (e *Element) OptionLabels(ctx context.Context, values []string) []string {
	labels, _ := ask(ctx, e, script.OptionLabels(e.Key, values)) // choosing fails in the same way
	return labels
}

// ChooseOption selects the element if it is an option of a native select, which
// has no box to click. It reports whether it was one. With toggle, a select that
// takes several keeps the others.
func (e *Element) ChooseOption(ctx context.Context, toggle bool) (bool, error) {
	if e.Locator.Tag != "option" {
		return false, nil
	}
	around, err := ask(ctx, e, script.SelectAround(e.Key))
	if err != nil || around == 0 {
		return false, err
	}
	_, err = field{Element: e.standIn(around)}.choose(ctx, e, script.Choice{Key: e.Key, Toggle: toggle})
	return true, err
}

// choose sets the native select f, through itself or through one of its options.
func (f field) choose(ctx context.Context, through *Element, choice script.Choice) ([]string, error) {
	err := f.ready(ctx)
	if err != nil && (!f.is.Proxy || fault.CodeOf(err) == fault.Disabled) {
		return nil, err
	}
	chosen, err := ask(ctx, through, script.Choose(choice))
	if err != nil && !f.tab.page.IsReaction(err) {
		return nil, err
	}
	f.tab.Touch()
	if err != nil {
		return choice.Values, nil
	}
	if !slices.Equal(chosen.Wanted, chosen.Now) {
		return nil, problem.ChoiceUndone(f, chosen.Now)
	}
	return chosen.Now, nil
}

// customSelect is a select made of ARIA roles.
type customSelect struct {
	*Element
	// input is the field that it is or wraps.
	input field
}

// choose opens the select, types into it if that is how it finds its options,
// and clicks the one asked for.
func (s customSelect) choose(ctx context.Context, value string) (string, error) {
	focusedBefore, err := s.tab.finder.Focused(ctx)
	if err != nil {
		return "", err
	}
	if err := s.openList(ctx); err != nil {
		return "", err
	}
	shown, err := s.search(ctx, value)
	if err == nil && shown.Match == nil && s.input.is.Kind != script.TextField {
		shown, err = s.searchInList(ctx, value, shown, focusedBefore)
	}
	if err != nil {
		return "", err
	}
	if shown.Match == nil {
		return "", problem.NoSuchOption(s, value, shown.Names)
	}
	return s.take(ctx, value, shown)
}

// enter types into a field that may only filter a list. It chooses the option of that name if
// one comes. Otherwise the text stands, provided that the field keeps it when it is left.
func (s customSelect) enter(ctx context.Context, text string, how Typing) (Entered, error) {
	page := s.tab.page
	s.Doc.Send(script.BeforeOpening())
	entered, err := s.input.typeText(ctx, text, Typing{Keys: true})
	if err != nil || page.Obstacle() != nil {
		return entered, err
	}
	var shown script.Options
	isOffered := func() bool { return shown.Match != nil && shown.Match.Role == "option" }
	err = awaitEffect(ctx, s.Doc, 0, func() (bool, error) {
		var err error
		shown, err = ask(ctx, s.Element, script.ShownOptions(s.Key, text))
		return isOffered(), err
	})
	if err != nil {
		return entered, page.UnlessReaction(err)
	}
	if isOffered() && !shown.IsLink {
		entered.Value, err = s.take(ctx, text, shown)
		return entered, err
	}
	// The start of a name is how one looks for an option, so its list stays open.
	hasText := func(name string) bool { return strings.Contains(squeeze(name), squeeze(text)) }
	if how.Next == nil && shown.Match == nil && slices.ContainsFunc(shown.Names, hasText) {
		entered.OnlySuggests = true
		return entered, nil
	}
	kept, err := s.input.keepsWhenLeft(ctx, text)
	if kept || err != nil {
		return entered, page.UnlessReaction(err)
	}
	if shown.Match == nil {
		return entered, problem.TextIsOnlyAFilter(s, text, shown.Names)
	}
	s.input.is.Opened = nil
	entered.Value, err = s.choose(ctx, text)
	return entered, err
}

func (f field) keepsWhenLeft(ctx context.Context, text string) (bool, error) {
	if _, err := ask(ctx, f.Element, script.LeaveField(f.Key)); err != nil {
		return false, err
	}
	if _, err := ask(ctx, f.Element, script.Settle(reactionLimit)); err != nil {
		return false, err
	}
	now, err := ask(ctx, f.Element, script.CheckField(script.Check{Key: f.Key}))
	return now.Content == nil || f.holds(now, text), err
}

// take clicks the option that matched, unless it is chosen already, and returns its label.
func (s customSelect) take(ctx context.Context, value string, shown script.Options) (string, error) {
	if shown.Chosen {
		return shown.Match.Name, nil
	}
	err := s.clickOption(ctx, *shown.Match)
	if fault.CodeOf(err) != fault.StaleRef {
		return shown.Match.Name, err
	}
	// The answer to a search came in, and drew the list again.
	shown = s.awaitOption(ctx, value, patience)
	if shown.Match == nil {
		return "", err
	}
	return shown.Match.Name, s.clickOption(ctx, *shown.Match)
}

func (s customSelect) openList(ctx context.Context) error {
	now, err := s.field(ctx)
	if err != nil || s.Role == "listbox" || now.is.Expanded {
		return err
	}
	s.Doc.Send(script.BeforeOpening())
	return s.Click(ctx, leftClick)
}

// search waits for an option, and types its name if the list does not show it by itself.
func (s customSelect) search(ctx context.Context, value string) (script.Options, error) {
	if s.input.is.Kind != script.TextField || s.input.is.ReadOnly {
		return s.awaitOption(ctx, value, patience), nil
	}
	shown := s.awaitOption(ctx, value, 100*time.Millisecond)
	if shown.Match != nil {
		return shown, nil
	}
	if _, err := s.input.typeText(ctx, value, Typing{Keys: true}); err != nil {
		return shown, err
	}
	return s.awaitOption(ctx, value, 2*patience), nil
}

// searchInList types an option's name into the search box that took the focus when the list opened.
// Where there is none, it returns the options that were shown.
func (s customSelect) searchInList(ctx context.Context, value string, shown script.Options, focusedBefore *Element) (script.Options, error) {
	focused, err := s.tab.finder.Focused(ctx)
	if err != nil || focused == nil || focused.Doc != s.Doc || focusedBefore != nil && focused.ID == focusedBefore.ID {
		return shown, err
	}
	box, err := focused.field(ctx)
	if err != nil || box.is.Kind != script.TextField || box.is.ReadOnly {
		return shown, err
	}
	if _, err := box.typeText(ctx, value, Typing{Keys: true}); err != nil {
		return shown, err
	}
	found := s.awaitOption(ctx, value, 2*patience)
	if found.Match == nil {
		return shown, nil // what it offered unfiltered says more
	}
	return found, nil
}

// awaitOption returns the options as they are once one matches, or the time is up.
func (s customSelect) awaitOption(ctx context.Context, value string, limit time.Duration) script.Options {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var shown script.Options
	_ = s.tab.Poll(ctx, func() (bool, error) {
		now, err := renderer.Ask(ctx, s.Doc, script.ShownOptions(s.Key, value))
		if err == nil {
			shown = now
		}
		return shown.Match != nil, err
	})
	return shown
}

// clickOption clicks an option, and checks that it was taken.
func (s customSelect) clickOption(ctx context.Context, described script.Description) error {
	page := s.tab.page
	option, err := s.tab.finder.element(ctx, s.Doc, described)
	if err != nil {
		return err
	}
	state := script.ChoiceState(s.Key, option.Key)
	before, err := ask(ctx, s.Element, state)
	if err != nil {
		return err
	}
	if err := option.Click(ctx, leftClick); err != nil {
		return err
	}
	for began := time.Now(); time.Since(began) < patience; {
		now, err := ask(ctx, s.Element, state)
		if err != nil || now == "" || now != before {
			return page.UnlessReaction(err)
		}
		if err := page.AwaitDrawn(ctx, 1); err != nil {
			return page.UnlessReaction(err)
		}
	}
	return problem.OptionNotTaken(s, option)
}
