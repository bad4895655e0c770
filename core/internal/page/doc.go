// Package page drives the tabs of one browser. It knows nothing of agents, the
// gate or replies.
//
// A Browser has Tabs. A Tab is made of parts, each with one job, one file and
// its own lock: reader, finder, navigator, dialogs and so on. An Element is
// something found in a tab, and takes input. Three packages lie beneath:
//
//   - renderer has the sessions, frames and documents, and notices hangs;
//   - script is the typed facade of the page scripts in js/;
//   - problem words every failure, with its advice.
package page

import (
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// These types of the lower packages appear in this one's API.
type (
	// Status is what is known of a tab without asking it.
	Status = renderer.Status
	// Dialog is an alert, confirm, prompt or beforeunload dialog.
	Dialog = renderer.Dialog
	// Document is one frame's current document.
	Document = renderer.Document
	// Input is a press of the pointer or of a key.
	Input = script.Input
	// Receiver is what an input would set off.
	Receiver = script.Receiver
	// Control names something that an input can set off.
	Control = script.Control
	// Item is one entry of local or session storage.
	Item = script.Item
	// Watched is what a Watch saw.
	Watched = script.Watched
	// Inspection is an element as DevTools would show it.
	Inspection = script.Inspection
)

// AnyKey stands for a key that is not known yet.
const AnyKey = script.AnyKey
