package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// imageTokens is about what a model pays for a picture of the default size.
const imageTokens = 600

// coded gives any error a code.
func coded(err error) *fault.Error {
	if e, ok := errors.AsType[*fault.Error](page.Translate(err)); ok {
		return e
	}
	return &fault.Error{Code: fault.Unsupported, Message: ax.Plain(err.Error())}
}

// compose puts a reply together: the tool's own text or the error, then what
// the call caused, redacted and within the limit.
func (c *Call) compose(result Result, after aftermath, err error) Reply {
	reply := Reply{Call: c.ID, Picture: result.Image, ImageType: result.ImageType}
	head := result.Text
	if err != nil {
		failure := c.explain(err)
		reply.Code = string(failure.Code)
		head = strings.TrimSpace(failure.Error() + "\n" + head)
	}
	lines := slices.Concat(c.notes, after.lines)
	if !c.Human {
		lines = slices.Concat(lines, c.Agent.takeNews(), c.engine.steering.mail(c))
	}
	head = string(c.redactReply([]byte(head), result.Verbatim))
	reply.parts = &replyParts{call: c, head: head, lines: lines, after: after, values: result.Values}
	// What the call caused is worth more than the end of a long text.
	limit := limitsFor(result.MaxChars)
	tail := printable(string(c.redactReply([]byte(strings.Join(lines, "\n")), false)))
	if tail != "" {
		tail = c.cut(tail, ax.Budget{Chars: max(limit.Chars, shortView) - min(len(head), limit.Chars/2) - 1, Lines: limit.Lines - min(strings.Count(head, "\n")+1, limit.Lines/2)})
		limit.Chars, limit.Lines = max(limit.Chars-utf8.RuneCountInString(tail)-1, 200), limit.Lines-strings.Count(tail, "\n")-1
	}
	reply.Text = strings.Trim(c.cut(printable(head), limit)+"\n"+tail, "\n")

	reply.Duration, reply.Effects = time.Since(c.began), after.effects
	reply.Tokens = (utf8.RuneCountInString(reply.Text) + 3) / 4
	reply.Subject = cmp.Or(result.Subject, c.subject())
	if result.Image != nil {
		reply.Image = c.engine.Log.Put(c.Agent.Name, result.Image)
		reply.Tokens += imageTokens
	}
	if data, err := json.Marshal(result.Data); err == nil && result.Data != nil {
		reply.Data = c.redactReply(data, result.Verbatim)
	}
	if c.Tab != nil {
		status := c.Tab.Status()
		reply.Tab = c.Tab.ID
		reply.URL = c.engine.Log.Redactor().URL(status.URL)
		reply.Title = string(c.redactReply([]byte(status.Title), false))
	}
	return reply
}

// explain completes an error with whether the page was touched.
func (c *Call) explain(err error) *fault.Error {
	failure := *coded(c.Agent.Blame(err))
	if failure.Code == fault.BrowserRestarted && !c.Human {
		if loss := c.Agent.takeLoss(); loss != nil {
			failure = *coded(loss)
		}
	}
	var verdict string
	switch {
	case c.Spec == nil || c.Spec.ReadOnly || c.Args != nil && !c.intent().acts() || c.Spec.Scope == HoldsNothing:
	case failure.Code == fault.Held || failure.Code == fault.Denied:
	case c.action == nil, !c.touched() && c.Spec.Scope == HoldsTab && !c.Spec.Recovers:
		verdict = " Nothing was done."
	case slices.Contains([]fault.Code{fault.Cancelled, fault.BrowserRestarted, fault.PageHung, fault.PageCrashed}, failure.Code),
		failure.Code == fault.Timeout && c.touched() && c.Spec.Scope == HoldsTab && !strings.Contains(failure.Message, "was done"):
		verdict = " The action was sent and may have taken effect."
	}
	first, rest, more := strings.Cut(failure.Message, "\n")
	if failure.Message = first + verdict; more {
		failure.Message += "\n" + rest
	}
	return &failure
}

func (c *Call) subject() string {
	var names []string
	for _, slot := range c.intent().Slots {
		if e := c.elements[slot.Arg]; e != nil {
			names = append(names, ax.Label(e.Role, ax.Clip(e.Name, 60)))
		} else if slot.Target != "" {
			names = append(names, ax.Clip(slot.Target, 60))
		}
	}
	for _, address := range c.intent().URLs {
		names = append(names, c.showURL(*address))
	}
	return strings.Join(names[:min(len(names), 3)], ", ")
}

// printable leaves valid UTF-8 in which nothing but a line break or a tab moves
// or reorders text. The rest is escaped as in JSON, so a value stays what it was.
func printable(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	unfit := func(r rune) bool { return r != '\n' && r != '\t' && (ax.Breaks(r) || ax.Reorders(r)) }
	if !strings.ContainsFunc(text, unfit) {
		return text
	}
	var fit strings.Builder
	for _, r := range text {
		if unfit(r) {
			fmt.Fprintf(&fit, `\u%04x`, r)
		} else {
			fit.WriteRune(r)
		}
	}
	return fit.String()
}

func (c *Call) showWholeURL(address string) string {
	return ax.Plain(ax.Clip(address, 300))
}

// showURL leaves out the origin where it is the tab's own.
func (c *Call) showURL(address string) string {
	if c.Tab != nil {
		if here, err := url.Parse(c.Tab.Status().URL); err == nil && here.Host != "" {
			if path, ok := strings.CutPrefix(c.showWholeURL(address), here.Scheme+"://"+here.Host+"/"); ok {
				return "/" + path
			}
		}
	}
	return c.showWholeURL(address)
}
