// Package journal writes a tab's trees and pictures to the log, and decides
// which calls get a picture.
package journal

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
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
	// Elements are those of the call, if any.
	Elements []*page.Element
	// Emit logs an event under the call that the page belongs to.
	Emit func(recordings.Event)
}

// AfterCall logs the tab's tree, and the picture that Reserve gave the call, which may be nil.
func (w Writer) AfterCall(ctx context.Context, picture *Picture) {
	snapshot := w.Tab.Baseline()
	if snapshot.URL != "" {
		w.tree(snapshot, callTree)
	}
	if picture != nil {
		w.take(ctx, picture)
	}
}

// Tree logs a whole snapshot that the caller has read.
func (w Writer) Tree(snapshot page.Snapshot) { w.tree(snapshot, wholeTree) }

// Look logs the tab's whole tree and its picture, and leaves the diff's baseline alone.
func (w Writer) Look(ctx context.Context) error {
	snapshot, err := w.Tab.Look(ctx, page.Scope{})
	if err != nil {
		return err
	}
	w.tree(snapshot, wholeTree)
	ctx, cancel := context.WithTimeout(ctx, timeouts.Of(ctx).Picture)
	defer cancel()
	event, taken := w.picture(ctx)
	if taken {
		w.Emit(event)
	}
	return nil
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
