package page

import (
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// causeIn translates a cause as a document's scripts number it.
func causeIn(d *Document, c script.Cause) ax.Cause {
	switch {
	case c == script.CausedByBackground:
		return ax.Cause{Background: true}
	case c == script.CausedByLoad:
		return ax.Cause{Call: d.LoadedBy}
	case c > 0:
		return ax.Cause{Call: int64(c)}
	}
	return ax.Cause{}
}

// causes are the causes of changed lines. Changes that have no line, such as a
// new order, are under the zero ID.
type causes map[ax.ID]ax.Cause

// add takes in the causes that one read of a document found.
func (c causes) add(d *Document, found map[script.Key]script.Cause) {
	for key, number := range found {
		id := ax.ID{Doc: d.Number, Key: key}
		if key == 0 {
			id = ax.ID{}
		}
		cause := causeIn(d, number)
		earlier, ok := c[id]
		if ok {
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
