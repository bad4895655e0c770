// Package journal writes a tab's trees and pictures to the log, and decides
// which calls get a picture.
package journal

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// Taking a picture slows the next call. So an uneventful call gets one only if the
	// tab is then left alone for pictureDelay, or the last one is pictureGap behind.
	pictureGap   = 300 * time.Millisecond
	pictureDelay = 60 * time.Millisecond
	pictureLimit = 2 * time.Second
	// callTree is the most bytes of a tree that are kept with a call, and wholeTree
	// of one that the human asked for.
	callTree  = 256 << 10
	wholeTree = 16 << 20
	// LongestName is the most characters of a name in a tree.
	LongestName = 500
	deepest     = 30
)

// Element is an element as a recording keeps it. arg is the argument that named it.
func Element(arg string, e *page.Element) recordings.Element {
	return recordings.Element{Arg: arg, Ref: e.Ref, Role: e.Role, Name: e.Name, Context: e.Context, Phrase: e.Phrase, Box: e.Box, Locator: e.Locator}
}

// Writer logs the pages of one tab in one agent's recording.
type Writer struct {
	Log   *recordings.Log
	Agent string
	Tab   *desk.OwnedTab
	// Emit logs an event under the call that the page belongs to.
	Emit func(recordings.Event)
}

// Answered is what matters to its page of a call that has been answered.
type Answered struct {
	ID    int64
	Reply recordings.Reply
	// MayHaveChanged is true if the page may look different after the call.
	MayHaveChanged bool
	// SkipsQueue is true of a call that never becomes its tab's last one.
	SkipsQueue bool
}

// AfterCall logs the tab's tree and, if one is due, its picture. It waits for a
// next call only while ctx lasts.
func (w Writer) AfterCall(ctx context.Context, call Answered) {
	if snapshot := w.Tab.Baseline(); snapshot.URL != "" {
		w.tree(snapshot, callTree)
	}
	if w.pictureIsDue(ctx, call) && w.picture() {
		w.Log.Flush(w.Agent)
	}
}

// Look logs the tab's whole tree and its picture, and leaves the diff's baseline alone.
func (w Writer) Look(ctx context.Context) error {
	snapshot, err := w.Tab.Look(ctx, page.Scope{})
	if err != nil {
		return err
	}
	w.tree(snapshot, wholeTree)
	w.picture()
	return nil
}

// lastPicture says how far a tab's last picture is behind its page.
type lastPicture struct {
	mu sync.Mutex
	// staleSince is when a call first acted after the last picture, or zero.
	staleSince time.Time
}

func (p *lastPicture) markStale() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.staleSince.IsZero() {
		p.staleSince = time.Now()
	}
}

// claim reports whether the picture has been stale for this long. If so, the
// caller is the one to take the next.
func (p *lastPicture) claim(age time.Duration) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.staleSince.IsZero() || time.Since(p.staleSince) < age {
		return false
	}
	p.staleSince = time.Time{}
	return true
}

func (w Writer) pictureIsDue(ctx context.Context, call Answered) bool {
	last := desk.StateOf[lastPicture](w.Tab)
	if call.MayHaveChanged {
		last.markStale()
	}
	if isEventful(call.Reply) && last.claim(0) || last.claim(pictureGap) {
		return true
	}
	select {
	case <-time.After(pictureDelay):
	case <-ctx.Done():
	}
	leftAlone := w.Tab.LastCall() == call.ID || call.SkipsQueue
	return leftAlone && last.claim(0)
}

// isEventful is true of a reply that someone stepping through the run will stop at.
func isEventful(r recordings.Reply) bool {
	if r.Code != "" || r.Effects.Navigated || len(r.Effects.Errors) > 0 {
		return true
	}
	return slices.ContainsFunc(r.Effects.Requests, recordings.Exchange.Failed)
}

// tree logs a snapshot as data, and as the print that the first release's readers know.
func (w Writer) tree(snapshot page.Snapshot, limit int) {
	tree, printed := recordedTree(snapshot.Tree, w.Tab.Refs, limit)
	nodes, _ := json.Marshal(tree) // strings and numbers
	w.Emit(recordings.Event{Kind: recordings.KindPage, Page: &recordings.Page{
		URL:    snapshot.URL,
		Title:  snapshot.Title,
		Tree:   w.Log.Put(w.Agent, printed),
		Nodes:  w.Log.Put(w.Agent, nodes),
		Width:  snapshot.Width,
		Height: snapshot.Height,
	}})
}

// recordedTree keeps as many nodes as print to limit bytes.
func recordedTree(nodes ax.Tree, refs *ax.Refs, limit int) (recordings.Tree, []byte) {
	tree := recordings.Tree{Nodes: make([]recordings.Node, 0, len(nodes))}
	var printed bytes.Buffer
	for _, n := range nodes {
		if printed.Len() > limit {
			tree.Cut = true
			printed.WriteString("-… the rest was not kept\n")
			break
		}
		n.Name = ax.Clip(n.Name, LongestName)
		node := n.Recorded(refs.For(n))
		node.Depth = min(n.Depth, deepest)
		_, node.Sent = refs.Told(n.ID)
		tree.Nodes = append(tree.Nodes, node)

		mark := "-"
		if node.Sent {
			mark = "+"
		}
		printed.WriteString(mark + strings.Repeat("  ", node.Depth) + n.Line(node.Ref) + "\n")
	}
	return tree, printed.Bytes()
}

// picture logs a picture of the viewport, and reports whether the tab could be drawn.
func (w Writer) picture() bool {
	if w.Tab.Obstacle() != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), pictureLimit)
	defer cancel()
	picture, err := w.Tab.Thumbnail(ctx)
	if err != nil {
		return false
	}
	snapshot := w.Tab.Baseline()
	status := w.Tab.Status()
	w.Emit(recordings.Event{Kind: recordings.KindPage, Page: &recordings.Page{
		URL:     status.URL,
		Title:   status.Title,
		Picture: w.Log.Put(w.Agent, picture),
		Width:   snapshot.Width,
		Height:  snapshot.Height,
	}})
	return true
}
