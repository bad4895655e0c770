// Package problem words all that can go wrong on a page. The parts of a tab
// pass it the facts; it picks the code, names the tools and gives the advice.
// It does no I/O. Failures that callers act on have types of their own.
package problem

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Element is anything that prints as an element does in a reply.
type Element = fmt.Stringer

// Refusal is an error of a page script that still needs its subject.
type Refusal struct {
	Code fault.Code
	// Predicate is the rest of the sentence: "is no longer in the page".
	Predicate string
}

func (r *Refusal) Error() string { return r.Unwrap().Error() }
func (r *Refusal) Unwrap() error { return &fault.Error{Code: r.Code, Message: r.Predicate} }

// About completes a Refusal with what it is about, and leaves other errors as they are.
func About(subject string, err error) error {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return fault.New(r.Code, "%s %s.", subject, r.Predicate)
	}
	return err
}

// DocumentGone is the failure of a command whose document went away under it.
var DocumentGone = fault.New(fault.StaleRef, "The page navigated meanwhile. Call view_page to see where it is.")

// IsDocumentGone reports whether err is DocumentGone.
func IsDocumentGone(err error) bool { return errors.Is(err, DocumentGone) }

// goneSigns are parts of the messages with which Chrome refuses such a command.
var goneSigns = []string{
	"ontext was destroyed", "find context", "ontextId not found", "navigated or closed",
	"Target closed", "Session with given id", "Promise was collected",
}

// Translate gives the errors of the connection their codes.
func Translate(err error) error {
	if errors.Is(err, cdp.ErrClosed) {
		return fault.New(fault.BrowserRestarted, "The browser went away during the call.")
	}
	refused, ok := errors.AsType[*cdp.Error](err)
	if !ok {
		return err
	}
	// The extension's relay puts a code before its own refusals.
	for _, code := range []fault.Code{fault.Unsupported, fault.TooLarge} {
		reason, ok := strings.CutPrefix(refused.Message, string(code)+": ")
		if ok {
			return fault.New(code, "%s", reason)
		}
	}
	for _, sign := range goneSigns {
		if strings.Contains(refused.Message, sign) {
			return DocumentGone
		}
	}
	return err
}

func quote(text string, limit int) string { return ax.Quote(ax.Clip(text, limit)) }

func showURL(address string) string { return ax.Plain(ax.Clip(address, 300)) }

// onLines puts each item on a new line.
func onLines(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n" + strings.Join(items, "\n")
}
