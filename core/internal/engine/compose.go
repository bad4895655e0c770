package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings"
)

// imageTokens is about what a model pays for a picture of the default size.
const imageTokens = 600

// Reply is the answer to a call.
type Reply struct {
	recordings.Reply
	Call      int64
	Tab       string
	Data      json.RawMessage
	Picture   []byte
	ImageType string
	// Remarks is the part of Text that is not the tool's own.
	Remarks string

	// parts is nil for a call that never began.
	parts *replyParts
}

// replyParts is a reply before it was put into words, for the plan that it is a step of.
type replyParts struct {
	call   *Call
	result Result
	// own is the failure and the tool's text, redacted.
	own string
	// failure has no code if the call succeeded.
	failure reply.Failure
	facts   []reply.Fact
	seen    observation
}

// coded gives any error a code.
func coded(err error) *fault.Error {
	if e, ok := errors.AsType[*fault.Error](problem.Translate(err)); ok {
		return e
	}
	return &fault.Error{Code: fault.Unsupported, Message: ax.Plain(err.Error())}
}

// compose puts a reply together: the error and the tool's own text, then what
// the call caused, redacted and within the limit.
func compose(c *Call, result Result, seen observation, err error) Reply {
	parts := &replyParts{call: c, result: result, seen: seen}
	var failure *fault.Error
	own := result.Text
	if err != nil {
		failure = causeOf(c, err)
		parts.failure = reply.Failure{Code: failure.Code, Message: failure.Message, Page: aftermathOf(c, failure)}
		own = strings.TrimSpace(parts.failure.Words() + "\n" + own)
	}
	// A step's mail goes with its plan's own reply.
	parts.facts = slices.Concat(c.notes, seen.facts, c.reader.news(c.Parent == nil), []reply.Fact{seen.earlier})

	// This is the one place where a reply is redacted: before it is shortened, and
	// whatever tool made it. What a call has read on purpose keeps the page's own
	// tokens, which the log then takes out of its copy.
	redactor := c.engine.Log.Redactor()
	redactOwn := redactor.JSON
	if result.Verbatim {
		redactOwn = redactor.Learnt
	}
	parts.own = string(redactOwn([]byte(own)))
	caused := string(redactor.JSON([]byte(strings.Join(reply.Words(parts.facts), "\n"))))
	text := reply.Join(reply.Printable(parts.own), reply.Printable(caused), reply.Limit(result.MaxChars), overflow{c})

	// A note has been claimed, so no limit may cut it.
	if delivery := unaskedNotes(c); len(delivery.Notes) > 0 {
		told := redactor.JSON([]byte(strings.Join(reply.Words(delivery.Facts()), "\n")))
		text += "\n" + reply.Printable(string(told))
		if result.Image == nil && delivery.Picture != nil {
			result.Image = delivery.Picture
			result.ImageType = "image/jpeg"
		}
	}

	answer := Reply{Call: c.ID, Picture: result.Image, ImageType: result.ImageType, Remarks: reply.Printable(caused), parts: parts}
	answer.Reply = recordings.Reply{
		Text:     text,
		Code:     string(parts.failure.Code),
		Duration: time.Since(c.began),
		Tokens:   (utf8.RuneCountInString(text) + 3) / 4,
		Subject:  cmp.Or(result.Subject, subjectOf(c)),
		Effects:  seen.effects,
		Outcome:  outcomeOf(c, result, seen.outcome, failure),
	}
	if c.Foreign != nil {
		answer.Tokens = 0 // nobody is sent this text
	}
	if result.Image != nil {
		answer.Image = c.engine.Log.Put(c.Agent.Name, result.Image)
		answer.Tokens += imageTokens
	}
	if data, err := json.Marshal(result.Data); err == nil && result.Data != nil {
		answer.Data = redactOwn(data)
	}
	if c.Tab != nil {
		status := c.Tab.Status()
		answer.Tab = c.Tab.ID
		answer.URL = redactor.URL(status.URL)
		answer.Title = string(redactor.JSON([]byte(status.Title)))
	}
	return answer
}

// causeOf looks behind an error for a refusal or a lost browser that explains it.
func causeOf(c *Call, err error) *fault.Error {
	failure := coded(c.Agent.Blame(err))
	if failure.Code != fault.BrowserRestarted {
		return failure
	}
	return coded(cmp.Or(c.reader.loss(), error(failure)))
}

// aftermathOf says what a failed call has done to the page.
func aftermathOf(c *Call, failure *fault.Error) reply.Aftermath {
	begun := c.touched() || c.Done() != nil
	switch {
	case failure.Code == fault.Denied && begun:
		return reply.StoppedPartWay
	case failure.Code == fault.Denied && c.intent().Plan == nil:
		return reply.NothingDone
	case failure.Code == fault.Held || failure.ActionDone || !mayAct(c):
		return reply.Unsaid
	case !mayHaveSent(c) && !begun:
		return reply.NothingDone
	case slices.Contains([]fault.Code{fault.Cancelled, fault.BrowserRestarted, fault.PageHung, fault.PageCrashed}, failure.Code):
		return reply.MayHaveActed
	case failure.Code == fault.Timeout && c.touched() && c.Spec.Scope == HoldsTab:
		return reply.MayHaveActed
	}
	return reply.Unsaid
}

// mayAct goes by the tool where the arguments could not be read.
func mayAct(c *Call) bool {
	if c.Spec == nil || c.Spec.ReadOnly || c.Spec.Scope == HoldsNothing {
		return false
	}
	return c.Args == nil || c.intent().acts()
}

// mayHaveSent is false if it is certain that the call sent nothing to its tab.
// Only a call that holds a sound tab sends nothing but what the tab counts.
func mayHaveSent(c *Call) bool {
	if c.action == nil {
		return false
	}
	return c.touched() || c.Spec.Scope != HoldsTab || c.Spec.Recovers
}

// chosenOptions adds the lists that were given a text, which need not be an option's whole label.
func chosenOptions(c *Call, result Result) map[string][]string {
	chosen := result.Chosen
	for _, slot := range c.intent().Slots {
		e := c.Element(slot.Arg)
		if e == nil || slot.Text == nil || e.Locator.Tag == "input" || e.Locator.Tag == "textarea" {
			continue
		}
		label := result.Values[e.ID]
		if label == "" || (e.Role != "combobox" && e.Role != "listbox") {
			continue
		}
		if chosen == nil {
			chosen = map[string][]string{}
		}
		chosen[slot.Arg] = []string{label}
	}
	return chosen
}

// outcomeOf adds what the tool knows, and how far it got, to what was observed.
func outcomeOf(c *Call, result Result, outcome recordings.Outcome, failure *fault.Error) recordings.Outcome {
	outcome.Filled = result.Filled
	outcome.Read = result.Read
	outcome.Chosen = chosenOptions(c, result)
	outcome.DialogAnswered = result.DialogAnswered
	if result.ScriptValue && failure == nil {
		firstLine, _, _ := strings.Cut(result.Text, "\n")
		outcome.Result = ax.Clip(reply.Printable(firstLine), reply.DefaultChars)
	}
	switch {
	case !c.intent().acts():
		outcome.Action = recordings.ActionNotSent
	case failure == nil || failure.ActionDone:
		outcome.Action = recordings.ActionDone
	case c.touched() || c.Done() != nil:
		outcome.Action = recordings.ActionSent
	case failure.Code == fault.Held || failure.Code == fault.Denied || !mayHaveSent(c):
		outcome.Action = recordings.ActionNotSent
	default:
		outcome.Action = recordings.ActionSent
	}
	if failure != nil && failure.Code == fault.DialogOpen {
		outcome.DialogOpen = true
	}
	return outcome
}

// subjectOf is what the call was aimed at, for a timeline.
func subjectOf(c *Call) string {
	intent := c.intent()
	var names []string
	for _, slot := range intent.Slots {
		if e := c.Element(slot.Arg); e != nil {
			names = append(names, ax.Label(e.Role, ax.Clip(e.Name, 60)))
		} else if slot.Target != "" {
			names = append(names, ax.Clip(slot.Target, 60))
		}
	}
	here := ""
	if c.Tab != nil {
		here = c.Tab.Status().URL
	}
	for _, url := range intent.URLs {
		names = append(names, reply.URLFrom(here, *url))
	}
	return strings.Join(names[:min(len(names), 3)], ", ")
}
