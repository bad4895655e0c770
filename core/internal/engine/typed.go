package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/recordings"
)

// maxLoggedArgs keeps one huge call from filling the log.
const maxLoggedArgs = 1 << 20

func learnSecrets(c *Call, slot Slot, e *page.Element) error {
	if slot.Text == nil || *slot.Text == "" {
		return nil
	}
	// A secret that may not go here fails the call before the human is asked.
	typed, _, err := c.Typed(slot.Arg, *slot.Text)
	if err != nil || e.Secret == "" {
		return err
	}
	redactor := c.engine.Log.Redactor()
	if !secrets.Mentions(*slot.Text) {
		redactor.LearnAs(e.Secret, typed, e.Params...)
	}
	if e.Entered != "" {
		// A password may come in pieces, or a key at a time.
		redactor.Learn("", e.Entered+typed)
	}
	return nil
}

// Answer returns text as it is to be given to the open prompt, with secrets filled in.
func (c *Call) Answer(text string) (string, error) {
	if !secrets.Mentions(text) {
		return text, nil
	}
	dialog := c.Tab.Status().Dialog
	if dialog == nil {
		return "", fault.New(fault.InvalidArgs, "No dialog is open, and a secret is not given in advance. Open the prompt first.")
	}
	return c.Agent.fillSecrets(text, dialog.URL, cmp.Or(secrets.AskedFor(dialog.Message), "text"), nil)
}

// loggedAnswer is the text for a prompt, which is withheld until the prompt is known.
func loggedAnswer(c *Call, text string) string {
	if text == "" || secrets.Mentions(text) {
		return text
	}
	if c.Tab == nil {
		return recordings.Withheld
	}
	if dialog := c.Tab.Status().Dialog; dialog != nil {
		return secrets.ShownAnswer(c.engine.Log.Redactor(), dialog.Message, text)
	}
	return text
}

// Typed returns text as it is to be typed into a slot's element, with secrets
// filled in, and whether it must be kept out of replies.
func (c *Call) Typed(arg, text string) (typed string, secret bool, err error) {
	e := c.targets.found[arg]
	if !secrets.Mentions(text) {
		return text, e.Secret != "", nil
	}
	typed, err = c.Agent.fillSecrets(text, e.Origin, cmp.Or(e.Secret, "text"), nil, e.Params...)
	return typed, true, err
}

// loggedArgs are the arguments with typed text withheld until its element is
// known, and replaced by a name if that element takes secrets.
func loggedArgs(c *Call) json.RawMessage {
	if c.Wrapped != nil {
		return c.Wrapped.Logged()
	}
	if c.Args == nil {
		return withholdStrings(c.Request.Args)
	}
	raw, _ := json.Marshal(c.Args) // it was read from JSON
	if len(raw) > maxLoggedArgs {
		return fmt.Appendf(nil, `{"omitted":"%d bytes"}`, len(raw))
	}
	copied := c.Spec.newArgs()
	if json.Unmarshal(raw, copied) != nil {
		return withholdStrings(raw)
	}
	if p := copied.Intent().Plan; p != nil {
		// Each step is logged by itself, once its target is known.
		p.Blank(withholdStrings, recordings.Withheld)
	}
	for _, slot := range intentOf(copied).Slots {
		if slot.Text != nil {
			*slot.Text = loggedText(c, slot)
		}
	}
	if answer := intentOf(copied).Answer; answer != nil {
		*answer = loggedAnswer(c, *answer)
	}
	for _, credential := range intentOf(copied).Credentials() {
		credential.Set(standIn(c, credential))
	}
	*copied.common().why = loggedWhy(c)
	raw, _ = json.Marshal(copied)
	return raw
}

// shownText is a slot's text as the human may see it.
func shownText(c *Call, slot Slot) string {
	switch e := c.targets.found[slot.Arg]; {
	case *slot.Text == "" || secrets.Mentions(*slot.Text):
	case e == nil:
		return recordings.Withheld
	case e.Secret != "":
		return c.engine.Log.Redactor().LearnAs(e.Secret, *slot.Text)
	}
	return *slot.Text
}

// loggedText is shownText, but keeps a key that went to no element, for a replay.
func loggedText(c *Call, slot Slot) string {
	if slot.Focus && c.targets.found != nil && c.targets.found[slot.Arg] == nil {
		return *slot.Text
	}
	return shownText(c, slot)
}

// loggedWhy is the agent's reason, which may well quote what the call types, or
// what another step of its plan does.
func loggedWhy(c *Call) string {
	why := commonOf(c.Args).Why
	if why == "" {
		return ""
	}
	standIns := map[string]string{}
	quotes := func(text string) bool { return len(text) >= secrets.ShortestHidden && strings.Contains(why, text) }
	for _, text := range cmp.Or(c.Parent, c).planned {
		// Where these go is not known, so those that are plain words are kept.
		if quotes(text) && !plainWords.MatchString(text) {
			standIns[text] = recordings.Withheld
		}
	}
	for _, slot := range c.intent().Slots {
		if slot.Text != nil && quotes(*slot.Text) {
			standIns[*slot.Text] = loggedText(c, slot)
		}
	}
	if answer := c.intent().Answer; answer != nil && quotes(*answer) {
		standIns[*answer] = loggedAnswer(c, *answer)
	}
	for _, credential := range c.intent().Credentials() {
		if quotes(credential.Value) {
			standIns[credential.Value] = standIn(c, credential)
		}
	}
	return secrets.Hide(why, standIns)
}

var plainWords = regexp.MustCompile(`^(\pL\p{Ll}{0,12}( |$)){1,3}$`)

// withholdStrings is for arguments that could not be read, where any string
// may be typed text. It keeps the names, and the values that never are.
func withholdStrings(raw json.RawMessage) json.RawMessage {
	var args any
	if len(raw) > maxLoggedArgs || schema.TooDeep(raw) || !utf8.Valid(raw) || json.Unmarshal(raw, &args) != nil {
		return nil
	}
	var withhold func(name string, value any) any
	withhold = func(name string, value any) any {
		switch v := value.(type) {
		case map[string]any:
			for key, item := range v {
				v[key] = withhold(key, item)
			}
		case []any:
			for i, item := range v {
				v[i] = withhold(name, item)
			}
		case string, float64:
			if !slices.Contains([]string{"target", "ref", "selector", "action", "tab", "tool", "filter", "timeout"}, name) {
				return recordings.Withheld
			}
		}
		return value
	}
	withheld, _ := json.Marshal(withhold("", args))
	return withheld
}
