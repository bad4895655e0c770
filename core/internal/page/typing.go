package page

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
)

// longestKeyed is the longest text that is typed key by key at the first try.
const longestKeyed = 200

// entry is one attempt to put text into a field.
type entry struct {
	text string
	// want is all that the field should hold afterwards.
	want string
	// keyed sends the text key by key, not at once.
	keyed bool
	// next is opened if the field holds what is wanted.
	next *Element
}

func (f field) typeText(ctx context.Context, text string, how Typing) (Entered, error) {
	entered := Entered{Field: f.ID, Value: text}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if !f.is.Multiline && strings.ContainsAny(text, "\r\n") {
		return entered, problem.HoldsOneLine(f)
	}
	if f.is.Opened != nil && !f.is.Opened.Focused {
		f.is.Opened = nil
		f.is.Unheard = false
	}
	before, err := f.prepare(ctx, how, text == "")
	if err != nil {
		return entered, err
	}
	short := utf8.RuneCountInString(text) <= longestKeyed
	wantsKeys := how.Keys && !f.is.Unheard || f.is.WantsKeys || f.is.StartsRow
	attempt := entry{text: text, want: text, keyed: wantsKeys && short && !f.drawsItself(), next: how.Next}
	if how.Append && before.Content != nil {
		attempt.want = *before.Content + text
	}
	now, done, err := f.send(ctx, attempt)
	if !done && err == nil && attempt.keyed && f.passesKeysOn(ctx, text, now) {
		entered.Unverified = problem.UnverifiedAsEchoed
		return entered, nil
	}
	mayRetype := short && !how.Append && !f.drawsItself() && !attempt.wasConsumed(before, now)
	if !done && mayRetype && now.Content != nil && now.Focused {
		now, done, err = f.retype(ctx, attempt, *now.Content)
	}
	switch {
	case err != nil:
		return entered, err
	case now.Content == nil && f.tab.Status().Dialog != nil:
		entered.Unverified = problem.UnverifiedForDialog
	case now.Content == nil || f.drawsItself() && !done:
		if !strings.Contains(squeeze(now.Drawn), squeeze(text)) {
			entered.Unverified = problem.UnverifiedAsUnshown
		}
	case done:
		entered.Value = f.content(now, attempt.want)
	case how.Secret:
		return entered, problem.SecretChanged(f, utf8.RuneCountInString(*now.Content), utf8.RuneCountInString(attempt.want))
	default:
		return entered, problem.TextChanged(f, f.content(now, attempt.want))
	}
	return entered, nil
}

// drawsItself is true of an editor that draws its own text. It would close
// brackets and indent as keys arrive.
func (f field) drawsItself() bool { return f.is.Proxy && f.is.Multiline }

// passesKeysOn is true of a field that only catches keys for something else, as a
// terminal's does. It keeps the last one at most, and is hidden or has the text shown elsewhere.
func (f field) passesKeysOn(ctx context.Context, text string, now script.FieldState) bool {
	if now.Content == nil || !now.Focused || utf8.RuneCountInString(*now.Content) > 1 || !strings.HasSuffix(text, *now.Content) {
		return false
	}
	echoed, _ := ask(ctx, f.Element, script.WasEchoed(text)) // or it was not
	return echoed || f.is.Proxy && *now.Content == ""
}

// typeOnSurface sends keys to something that has no field. Nothing is selected or cleared first.
func (f field) typeOnSurface(ctx context.Context, text string) error {
	// Enter and Tab set things off, so they are keys of their own for the gate to judge.
	if strings.ContainsFunc(text, unicode.IsControl) {
		return problem.HoldsOneLine(f)
	}
	if err := f.ready(ctx); err != nil {
		return err
	}
	throughField, err := ask(ctx, f.Element, script.FocusSurface(f.Key))
	if err != nil {
		return err
	}
	send := f.tab.keyboard.tapEach
	if throughField {
		send = f.tab.keyboard.keystrokes
	}
	_, err = f.tab.page.Deliver(ctx, send(text)...)
	return err
}

// typeInTerminal sends keys and nothing else: there, the chord that selects all is a command.
func (f field) typeInTerminal(ctx context.Context, text string) error {
	if err := f.Focus(ctx); err != nil {
		return err
	}
	_, err := f.tab.page.Deliver(ctx, f.tab.keyboard.keystrokes(text)...)
	return err
}

// typeInRow sends one key at a time, since the page moves the focus from box to box as they come.
func (f field) typeInRow(ctx context.Context, text string) (interrupted bool, err error) {
	page := f.tab.page
	box := 0
	for i, r := range text {
		if i > 0 {
			box, err = ask(ctx, f.Element, script.NextBox(f.Key, box))
		}
		if err != nil || box < 0 {
			return page.IsReaction(err), page.UnlessReaction(err)
		}
		interrupted, err = page.Deliver(ctx, f.tab.keyboard.keystrokes(string(r))...)
		if interrupted || err != nil {
			return interrupted, err
		}
	}
	return false, nil
}

// lastKey is where in a text its last keystroke begins. Characters that have no key go in together.
func lastKey(text string) int {
	hasKey := func(r rune) bool { return r >= ' ' && r <= '~' }
	i := strings.LastIndexFunc(text, hasKey)
	if i == len(text)-1 {
		return i
	}
	return i + 1
}

// typeStart sends all but the last key of a text, and waits for the requests that they cause. A page
// that asks its server at every key tends to keep the answer that comes last, which must be the whole text's.
func (f field) typeStart(ctx context.Context, start string) (interrupted bool, err error) {
	requests := f.tab.Monitor
	mark := requests.Mark()
	interrupted, err = f.tab.page.Deliver(ctx, f.tab.keyboard.keystrokes(start)...)
	if interrupted || err != nil {
		return interrupted, err
	}
	// Chrome may confirm the keys before it tells of their requests, but answers a script only after.
	_ = f.tab.CatchUp(ctx, f.Element) // the last key meets whatever is wrong
	// Each answer gives the rest more time. More answers than keys are not waited for.
	for range len(start) {
		left := requests.Fetching(mark)
		if left == 0 || !f.awaitFewer(ctx, mark, left) {
			break
		}
	}
	return false, nil
}

func (f field) awaitFewer(ctx context.Context, since monitor.Mark, requests int) bool {
	ctx, cancel := context.WithTimeout(ctx, timeouts.Of(ctx).Ready)
	defer cancel()
	return f.tab.Monitor.Until(ctx, func() bool { return f.tab.Monitor.Fetching(since) < requests })
}

// wasConsumed is true if the page of an empty field took keys for itself, as for
// tags. Those must not come twice.
func (e entry) wasConsumed(before, now script.FieldState) bool {
	wasEmpty := before.Content != nil && *before.Content == ""
	return e.keyed && wasEmpty && now.Content != nil && len(*now.Content) < len(e.text)
}

// retype tries again with real keys, which are all that a mask follows, for deleting too.
func (f field) retype(ctx context.Context, attempt entry, content string) (now script.FieldState, done bool, err error) {
	if err := f.tab.PressKey(ctx, "End", 1); err != nil {
		return now, false, err
	}
	if err := f.tab.PressKey(ctx, "Backspace", min(utf8.RuneCountInString(content), 2*longestKeyed)); err != nil {
		return now, false, err
	}
	return f.send(ctx, entry{text: attempt.text, want: attempt.want, keyed: true})
}

// prepare focuses the field with all of its text selected, or at its end.
func (f field) prepare(ctx context.Context, how Typing, empty bool) (state script.FieldState, err error) {
	if !f.is.Proxy && f.is.Opened == nil {
		if err := f.ready(ctx); err != nil {
			return state, err
		}
	}
	if how.Secret {
		f.Doc.Send(script.MarkSecret(f.Key))
	}
	if f.is.Opened != nil {
		state = *f.is.Opened
	} else {
		state, err = f.focus(ctx, how.selection())
	}
	if err == nil && !f.is.Terminal && (!state.Selected || f.drawsItself()) {
		// Editors keep a selection of their own, which only keys move.
		err = f.tab.PressKey(ctx, how.selectingChord(), 1)
		if err == nil {
			err = f.tab.AwaitDrawn(ctx, 1)
		}
	}
	if err == nil && empty && !how.Append {
		err = f.tab.PressKey(ctx, "Backspace", 1)
	}
	return state, err
}

// send enters text and reads the field back. done is true when there is no
// cause to try again.
func (f field) send(ctx context.Context, attempt entry) (now script.FieldState, done bool, err error) {
	page := f.tab.page
	pasted, err := f.offerPaste(ctx, attempt.text)
	if err != nil {
		return now, true, page.UnlessReaction(err)
	}
	check := script.Check{Key: f.Key, Want: &attempt.want}
	if attempt.next != nil && attempt.next.Doc == f.Doc {
		check.Next = attempt.next.Key
	}
	var sent []*cdp.Pending
	var early *cdp.Pending
	switch {
	case pasted || attempt.text == "":
	case attempt.keyed && f.is.StartsRow:
		interrupted, err := f.typeInRow(ctx, attempt.text)
		if interrupted || err != nil {
			return now, true, err
		}
	case attempt.keyed:
		last := lastKey(attempt.text)
		interrupted, err := f.typeStart(ctx, attempt.text[:last])
		if interrupted || err != nil {
			return now, true, err
		}
		sent = f.tab.keyboard.keystrokes(attempt.text[last:])
	default:
		sent = append(sent, f.tab.keyboard.insert(attempt.text))
		if f.is.Opened != nil {
			early = f.Doc.Send(script.CheckOnArrival(check))
		}
	}
	interrupted, err := page.Deliver(ctx, sent...)
	if interrupted || err != nil {
		return now, true, err
	}
	// A framework may need a frame or two to put the value back.
	for frames := 0; ; frames++ {
		now, err = f.readBack(ctx, check, early)
		early = nil
		switch {
		case err != nil:
			return script.FieldState{}, true, page.UnlessReaction(err)
		case now.Next != nil:
			attempt.next.opened = now.Next
			return now, true, nil
		case f.holds(now, attempt.want):
			return now, true, nil
		case frames == 2:
			return now, false, nil
		}
		if err := page.AwaitDrawn(ctx, 1); err != nil {
			return script.FieldState{}, true, page.UnlessReaction(err)
		}
	}
}

// offerPaste offers text to an editor that would mistake keys or line breaks, and reports whether it was taken.
func (f field) offerPaste(ctx context.Context, text string) (bool, error) {
	needsPaste := f.is.Proxy || strings.Contains(text, "\n")
	if !f.is.Multiline || text == "" || !needsPaste {
		return false, nil
	}
	f.tab.Touch()
	return ask(ctx, f.Element, script.OfferPaste(f.Key, text, f.is.Proxy))
}

// readBack takes the answer of the check that was sent with the input, if that has one, or else asks.
func (f field) readBack(ctx context.Context, check script.Check, early *cdp.Pending) (script.FieldState, error) {
	if early != nil {
		state, err := renderer.Receive(ctx, f.Doc, script.CheckOnArrival(check), early)
		if err != nil {
			return script.FieldState{}, f.explain(err)
		}
		if state != nil {
			return *state, nil
		}
	}
	return ask(ctx, f.Element, script.CheckField(check))
}

func (f field) holds(now script.FieldState, want string) bool {
	if now.Content == nil {
		return false
	}
	content := f.content(now, want)
	return holds(content, want, f.is.Role == "combobox") && countLines(content) >= countLines(want)
}

// content is what the field holds, with that of the boxes after it if the text ran on into them.
func (f field) content(now script.FieldState, want string) string {
	for n := 1; n <= len(now.Row); n++ {
		joined := strings.Join(now.Row[:n], "")
		if holds(joined, want, false) {
			return joined
		}
	}
	if f.is.StartsRow && len(now.Row) > 0 {
		return strings.Join(now.Row, "")
	}
	return *now.Content
}

// countLines leaves out blank lines, which editors add and drop as they please.
func countLines(text string) (n int) {
	for line := range strings.Lines(text) {
		if squeeze(line) != "" {
			n++
		}
	}
	return n
}

func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// groupedDigits is a date, phone or card number, whose separators a mask may change.
var groupedDigits = regexp.MustCompile(`^[+(]?(\d[-/() ]*){6,}$`)

// holds reports whether content is what was typed, give or take formatting: a
// mask may add punctuation, a country code or cents, and a combobox may complete.
func holds(content, typed string, completes bool) bool {
	if groupedDigits.MatchString(typed) {
		typed = strings.NewReplacer("-", "", "/", "", "(", "", ")", "").Replace(typed)
	}
	have := []rune(squeeze(content))
	want := []rune(squeeze(typed))
	if completes && len(want) > 0 && strings.HasPrefix(string(have), string(want)) {
		return true
	}
	if len(have) > 0 && have[0] == '+' && len(want) > 0 && want[0] != '+' {
		have = []rune(strings.TrimLeftFunc(string(have[1:]), unicode.IsDigit))
	}
	whole, hasCents := strings.CutSuffix(string(have), ".00")
	if hasCents && !slices.Contains(want, '.') {
		have = []rune(whole)
	}
	for _, r := range have {
		if len(want) > 0 && r == want[0] {
			want = want[1:]
		} else if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return false
		}
	}
	return len(want) == 0
}
