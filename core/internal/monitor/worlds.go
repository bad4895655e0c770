package monitor

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/cdp"
)

// world is the JavaScript context of a document's own scripts.
type world struct {
	session  string
	id       runtime.ExecutionContextID
	uniqueID string
	frame    proto.FrameID
}

// worlds lists those of a tab's documents, oldest first.
type worlds struct {
	conn *cdp.Conn

	mu   sync.Mutex
	list []world
}

// created notes a context, and returns its frame if it is a document's own.
func (w *worlds) created(session string, c *runtime.ExecutionContextDescription) proto.FrameID {
	var about struct {
		Frame     proto.FrameID `json:"frameId"`
		IsDefault bool          `json:"isDefault"`
	}
	if json.Unmarshal(c.AuxData, &about) != nil || !about.IsDefault {
		return ""
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.list = append(w.list, world{session: session, id: c.ID, uniqueID: c.UniqueID, frame: about.Frame})
	return about.Frame
}

func (w *worlds) destroyed(_ cdp.Event, p *runtime.EventExecutionContextDestroyed) {
	w.remove(func(gone world) bool { return gone.uniqueID == p.ExecutionContextUniqueID })
}

func (w *worlds) detach(session string) {
	w.remove(func(gone world) bool { return gone.session == session })
}

func (w *worlds) remove(gone func(world) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.list = slices.DeleteFunc(w.list, gone)
}

func (w *worlds) frameOf(session string, id runtime.ExecutionContextID) proto.FrameID {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, known := range w.list {
		if known.session == session && known.id == id {
			return known.frame
		}
	}
	return ""
}

// dropListeners empties each document, which takes every listener off it and its
// window. Frames go before their parents, which would unload them.
func (w *worlds) dropListeners(ctx context.Context) {
	w.mu.Lock()
	list := slices.Clone(w.list)
	w.mu.Unlock()
	for _, known := range slices.Backward(list) {
		empty := runtime.EvaluateParams{Expression: "void document.open()", UniqueContextID: known.uniqueID, Silent: new(true)}
		// A document that has gone, or hangs, runs no listener either.
		_ = send(w.conn, known.session, runtime.Evaluate, empty).Wait(ctx, nil)
	}
}
