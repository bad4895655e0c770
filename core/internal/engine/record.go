package engine

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// Taking a picture slows the next call. So an uneventful call gets one only if the
	// tab is then left alone for pictureDelay, or the last one is pictureGap behind.
	pictureGap   = 300 * time.Millisecond
	pictureDelay = 60 * time.Millisecond
	pictureLimit = 2 * time.Second
	// recordedTree is the most bytes of a tree that are kept with a call.
	recordedTree = 256 << 10
	// RecordedName is the most characters of a name in that tree.
	RecordedName = 500
)

// pictures is the state of a tab's pictures.
type pictures struct {
	mu sync.Mutex
	// stale is when a call first acted after the last picture, or zero.
	stale time.Time
}

// eventful is true of a reply that someone stepping through the run will stop at.
func eventful(r Reply) bool {
	return r.Code != "" || r.Effects.Navigated || len(r.Effects.Errors) > 0 || slices.ContainsFunc(r.Effects.Requests, recordings.Exchange.Failed)
}

// recordPage logs the tab's tree and picture, after the reply has gone.
func (c *Call) recordPage(reply Reply) {
	t := c.Tab
	if t == nil || c.Spec.Scope == BesideTab && c.action == nil {
		return
	}
	if s := t.Baseline(); s.URL != "" {
		c.Emit(recordings.Event{Kind: recordings.KindPage, Page: t.treeEvent(c.Agent, s, recordedTree)})
	}
	t.pictures.mu.Lock()
	if t.pictures.stale.IsZero() && (c.action != nil || c.Spec.Diffs) {
		t.pictures.stale = time.Now()
	}
	due := !t.pictures.stale.IsZero() && (eventful(reply) || time.Since(t.pictures.stale) > pictureGap)
	if !due {
		t.pictures.mu.Unlock()
		select {
		case <-time.After(pictureDelay):
		case <-c.Agent.ctx.Done():
		}
		t.pictures.mu.Lock()
		due = !t.pictures.stale.IsZero() && (t.lastCall.Load() == c.ID || c.Spec.Scope == BesideTab)
	}
	if due {
		t.pictures.stale = time.Time{}
	}
	t.pictures.mu.Unlock()
	if !due {
		return
	}
	if picture := t.pictureEvent(c.Agent); picture != nil {
		c.Emit(recordings.Event{Kind: recordings.KindPage, Page: picture})
		c.engine.Log.Flush(c.Agent.Name)
	}
}

// treeEvent stores up to limit bytes of a snapshot and returns the page that refers to it.
func (t *Tab) treeEvent(a *Agent, s page.Snapshot, limit int) *recordings.Page {
	var text bytes.Buffer
	for _, n := range s.Tree {
		if text.Len() > limit {
			text.WriteString("-… the rest was not kept\n")
			break
		}
		mark := "-"
		if _, sent := t.Refs.Told(n.ID); sent {
			mark = "+"
		}
		n.Name = ax.Clip(n.Name, RecordedName)
		text.WriteString(mark + strings.Repeat("  ", min(n.Depth, 30)) + n.Line(t.Refs.For(n)) + "\n")
	}
	log := t.engine.Log
	return &recordings.Page{URL: s.URL, Title: s.Title, Tree: log.Put(a.Name, text.Bytes()), Width: s.Width, Height: s.Height}
}

// pictureEvent stores a picture of the viewport and returns the page that
// refers to it, or nil if the tab cannot be drawn now.
func (t *Tab) pictureEvent(a *Agent) *recordings.Page {
	ctx, cancel := context.WithTimeout(context.Background(), pictureLimit)
	defer cancel()
	if t.Obstacle() != nil {
		return nil
	}
	picture, err := t.Thumbnail(ctx)
	if err != nil {
		return nil
	}
	s, status, log := t.Baseline(), t.Status(), t.engine.Log
	return &recordings.Page{URL: status.URL, Title: status.Title, Picture: log.Put(a.Name, picture), Width: s.Width, Height: s.Height}
}
