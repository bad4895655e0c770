package page

import "github.com/pitwall-dev/pitwall/core/internal/ax"

// scriptCause is a cause as js/causes.js numbers it. Above zero it is a call's id.
type scriptCause int64

const (
	causedByBackground scriptCause = -2
	causedByLoad       scriptCause = 0
)

// toast is a message that came and went between two reads.
type toast struct {
	ax.Node
	Cause scriptCause `json:"cause"`
}

func (d *Document) cause(c scriptCause) ax.Cause {
	switch {
	case c == causedByBackground:
		return ax.Cause{Background: true}
	case c == causedByLoad:
		return ax.Cause{Call: d.loadedBy}
	case c > 0:
		return ax.Cause{Call: int64(c)}
	}
	return ax.Cause{}
}

// loadingCall is the call that a new document is put down to: the one acting on
// the tab or, for a popup, on its opener. It runs under browser.mu.
func (t *Tab) loadingCall() int64 {
	if t.call == 0 && t.opener != nil {
		return t.opener.call
	}
	return t.call
}

// begin tells the page that what starts from now on is the current call's doing.
func (d *Document) begin() {
	call := locked(d.tab, func() int64 { return d.tab.call })
	d.Send("begin", Params{"call": call})
}

// BeginScript tells the page that the current call is about to run a script
// there, in the element's frame if it has one.
func (t *Tab) BeginScript(e *Element) {
	d := locked(t, func() *Document { return t.main().doc })
	if e != nil {
		d = e.Doc
	}
	if d != nil {
		d.Send("beginScript", nil)
	}
}

// causes are the causes of changed lines. Changes that have no line, such as a
// new order, are under the zero ID.
type causes map[ax.ID]ax.Cause

// add takes in the causes that one read of a document found.
func (c causes) add(d *Document, found map[int]scriptCause) {
	for key, number := range found {
		id := ax.ID{Doc: d.number, Key: key}
		if key == 0 {
			id = ax.ID{}
		}
		cause := d.cause(number)
		if earlier, ok := c[id]; ok {
			cause = cause.Or(earlier)
		}
		c[id] = cause
	}
}

// explain gives each change its cause.
func (c causes) explain(changes []ax.Change) []ax.Change {
	for i := range changes {
		changes[i].Cause = c[changes[i].Node.ID]
	}
	return changes
}
