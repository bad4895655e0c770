package recordings

import (
	"cmp"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
)

func each[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, item := range from {
		to[i] = convert(item)
	}
	return to
}

// digest is the step as comparing and exporting see it.
func (s Step) digest() digest.Step {
	d := digest.Step{
		N:         s.N,
		Call:      s.Call,
		Time:      s.Time,
		Tool:      s.Tool,
		Title:     s.String(),
		Why:       s.Why,
		Args:      s.Args,
		Address:   s.Address(),
		Home:      s.home,
		Tab:       s.Tab,
		EndTab:    s.EndTab,
		Human:     s.Human,
		Inferred:  s.Inferred,
		InPlan:    s.Parent != 0,
		InReplay:  s.replay,
		Plan:      s.plan,
		Intent:    s.Intent(),
		Elements:  each(s.elements(), Element.digest),
		Outcome:   "no reply",
		Executed:  s.Executed(),
		Partial:   s.partlyFilled(),
		Decisions: each(s.Decisions, func(d Decision) string { return d.Verdict + " " + d.Text }),
		Requests:  each(s.Requests, (*Request).digest),
		Console:   each(s.Console, (*Console).digest),
		Downloads: each(s.Downloads, (*Download).digest),
		Page:      s.Page.digest(),
	}
	d.Thought = s.Thought.lines()
	if s.Target != nil {
		d.Targeted = true
		d.Acts = s.Target.Acts
		d.StartURL = s.Target.URL
	}
	if s.Reply != nil {
		d.Outcome = cmp.Or(s.Reply.Code, digest.OK)
		d.Succeeded = s.Reply.Code == "" || d.Partial
		d.Touched = !d.Succeeded && s.touchedPage()
		d.Reply = s.Reply.digest()
	}
	return d
}

func (el Element) digest() digest.Element {
	d := digest.Element{
		Arg:    el.arg(),
		Role:   el.Role,
		Name:   el.Name,
		Frames: el.Locator.Frames,
		Shadow: el.Locator.Shadow,
		CSS:    el.Locator.CSS,
		TestID: el.Locator.TestID,
		Tag:    el.Locator.Tag,
		Unique: el.Locator.Unique,
		X:      el.Box.X,
		Y:      el.Box.Y,
		Width:  el.Box.Width,
		Height: el.Box.Height,

		Phrase:  el.Phrase.Text,
		PhraseX: el.Phrase.X,
		PhraseY: el.Phrase.Y,
	}
	if el.InRow() {
		d.Row = el.Context
	}
	return d
}

func (r *Reply) digest() *digest.Reply {
	return &digest.Reply{
		Text:      r.Text,
		Duration:  r.Duration,
		Tokens:    r.Tokens,
		URL:       r.URL,
		Title:     r.Title,
		Image:     string(r.Image),
		Outcome:   r.Outcome,
		Navigated: r.Effects.Navigated,
		Changes:   each(r.Effects.Changes, Change.digest),
		Alerts:    r.Effects.Alerts,
		Errors:    r.Effects.Errors,
		Requests:  each(r.Effects.Requests, Exchange.digest),
	}
}

func (c Change) digest() digest.Change {
	return digest.Change{Op: c.Op, Line: c.Line, Was: c.Was, Node: c.Node, Before: c.Before, Cause: c.Cause}
}

func (x Exchange) digest() digest.Exchange {
	return digest.Exchange{
		Method:     x.Method,
		URL:        x.URL,
		Status:     x.Status,
		Failure:    x.Failure,
		Failed:     x.Failed(),
		Operation:  x.Operation,
		ThirdParty: x.ThirdParty,
		Cause:      x.Cause,
	}
}

func (r *Request) digest() digest.Request {
	return digest.Request{
		Exchange:        r.Exchange.digest(),
		Type:            r.Type,
		APIError:        r.APIError,
		Excerpt:         r.Excerpt,
		MIME:            r.MIME,
		Started:         r.Started,
		Duration:        r.Duration,
		Size:            r.Size,
		RequestHeaders:  r.RequestHeaders,
		ResponseHeaders: r.ResponseHeaders,
		RequestBody:     string(r.RequestBody),
		ResponseBody:    string(r.ResponseBody),
	}
}

func (c *Console) digest() digest.Message {
	return digest.Message{Level: c.Level, Text: c.Text, Source: c.Source, Objects: c.Objects.All(), Cause: c.Cause}
}

func (d *Download) digest() digest.Download {
	return digest.Download{Name: d.Name, State: d.State, Size: d.Size}
}

func (p Page) digest() digest.Page {
	return digest.Page{
		URL:     p.URL,
		Tree:    string(p.Tree),
		Nodes:   string(p.Nodes),
		Picture: string(p.Picture),
		Width:   p.Width,
		Height:  p.Height,
		Outline: digest.Box(p.Outline),
	}
}
