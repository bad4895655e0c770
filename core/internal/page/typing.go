package page

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// longestKeyed is the longest text that is typed key by key at the first try.
const longestKeyed = 200

func (f field) typeText(ctx context.Context, text string, how Typing) (Entered, error) {
	t := f.Doc.tab
	entered := Entered{Field: f.ID, Value: text}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if !f.Multiline && strings.ContainsAny(text, "\r\n") {
		return entered, fault.New(fault.InvalidArgs, "%s holds one line. Leave the line break out; submit presses Enter.", f)
	}
	if f.Opened != nil && !f.Opened.Focused {
		f.Opened, f.Unheard = nil, false
	}
	if !f.Proxy && f.Opened == nil {
		if _, err := f.aim(ctx, aiming{enabled: true, typing: true}); err != nil {
			return entered, err
		}
	}
	if how.Secret {
		f.Doc.Send("markSecret", Params{"id": f.Key})
	}
	before, err := f.prepare(ctx, how, text == "")
	if err != nil {
		return entered, err
	}
	want := text
	if how.Append && before.Content != nil {
		want = *before.Content + text
	}
	// An editor that draws its own text would close brackets and indent as keys arrive.
	drawsItself := f.Proxy && f.Multiline
	keyed := (how.Keys && !f.Unheard || f.WantsKeys) && utf8.RuneCountInString(text) <= longestKeyed && !drawsItself
	now, done, err := f.send(ctx, text, want, keyed, how.Next)
	// Keys that an empty field's page took for itself, as for tags, must not come twice.
	consumed := keyed && before.Content != nil && *before.Content == "" && now.Content != nil && len(*now.Content) < len(text)
	if !done && !consumed && !drawsItself && !how.Append && now.Content != nil && utf8.RuneCountInString(text) <= longestKeyed && now.Focused {
		// A mask follows only real keys, for deleting too.
		if err = t.PressKey(ctx, "End", 1); err == nil {
			err = t.PressKey(ctx, "Backspace", min(utf8.RuneCountInString(*now.Content), 2*longestKeyed))
		}
		if err == nil {
			now, done, err = f.send(ctx, text, want, true, nil)
		}
	}
	switch {
	case err != nil:
		return entered, err
	case now.Content == nil && t.Status().Dialog != nil:
		entered.Unverified = "a dialog opened"
	case now.Content == nil || drawsItself && !done:
		if !strings.Contains(squeeze(now.Drawn), squeeze(text)) {
			entered.Unverified = "it does not show its text"
		}
	case done:
		entered.Value = *now.Content
	case how.Secret:
		return entered, fault.New(fault.NotConfirmed, "%s does not hold what was typed: it has %d characters, not %d.", f, utf8.RuneCountInString(*now.Content), utf8.RuneCountInString(want))
	default:
		return entered, fault.New(fault.NotConfirmed, "%s holds %s, not what was typed. The page rejected or changed it.", f, ax.Quote(ax.Clip(*now.Content, 200)))
	}
	return entered, nil
}

// prepare focuses the field with all of its text selected, or at its end.
func (f field) prepare(ctx context.Context, how Typing, clear bool) (r reading, err error) {
	t := f.Doc.tab
	selection, chord := how.selection()
	if f.Opened != nil {
		r = *f.Opened
	} else {
		r, err = f.focus(ctx, selection)
	}
	if err == nil && (!r.Selected || f.Proxy && f.Multiline) {
		// Editors keep a selection of their own, which only keys move.
		if err = t.PressKey(ctx, chord, 1); err == nil {
			err = t.Frames(ctx, 1)
		}
	}
	if err == nil && clear && !how.Append {
		err = t.PressKey(ctx, "Backspace", 1)
	}
	return r, err
}

// send enters text and reads the field back. done is true when there is no
// cause to try again.
func (f field) send(ctx context.Context, text, want string, keyed bool, next *Element) (now reading, done bool, err error) {
	t := f.Doc.tab
	var pasted bool
	if f.Multiline && text != "" && (f.Proxy || strings.Contains(text, "\n")) {
		t.Touch()
		if err := f.Call(ctx, "offerPaste", Params{"text": text, "drawn": f.Proxy}, &pasted); err != nil {
			return now, true, t.unlessSequel(err)
		}
	}
	check := Params{"id": f.ID.Key, "want": want}
	if next != nil && next.Doc == f.Doc {
		check["next"] = next.ID.Key
	}
	var sent []*cdp.Pending
	var early *cdp.Pending
	switch {
	case pasted || text == "":
	case keyed:
		sent = t.keystrokes(text)
	default:
		sent = append(sent, t.insert(text))
		if f.Opened != nil {
			early = f.Doc.Send("checkOnArrival", check)
		}
	}
	if interrupted, err := t.deliver(ctx, sent...); interrupted || err != nil {
		return now, true, err
	}
	// A framework may need a frame or two to put the value back.
	for frames := 0; ; frames++ {
		var read *reading
		if frames == 0 && early != nil {
			err = about(f.String(), f.Doc.receive(ctx, early, &read))
		}
		if err == nil && read == nil {
			err = f.Call(ctx, "checkField", check, &read)
		}
		if err != nil {
			return reading{}, true, t.unlessSequel(err)
		}
		if now = *read; now.Next != nil {
			next.opened = now.Next
			return now, true, nil
		}
		if now.Content != nil && holds(*now.Content, want, f.Role == "combobox") && countLines(*now.Content) >= countLines(want) {
			return now, true, nil
		}
		if frames == 2 {
			return now, false, nil
		}
		if err := t.Frames(ctx, 1); err != nil {
			return reading{}, true, t.unlessSequel(err)
		}
	}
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
	have, want := []rune(squeeze(content)), []rune(squeeze(typed))
	if completes && len(want) > 0 && strings.HasPrefix(string(have), string(want)) {
		return true
	}
	if len(have) > 0 && have[0] == '+' && len(want) > 0 && want[0] != '+' {
		have = []rune(strings.TrimLeftFunc(string(have[1:]), unicode.IsDigit))
	}
	if whole, ok := strings.CutSuffix(string(have), ".00"); ok && !slices.Contains(want, '.') {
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
