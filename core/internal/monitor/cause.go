package monitor

import (
	"strconv"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/recordings"
)

// The settle hook follows causes through timers and promises. It sends requests and
// logs from a function that is named after the cause, which so comes with the event.
const (
	callFrame       = "pitwall_call_"
	backgroundFrame = "pitwall_background"
	loadFrame       = "pitwall_load"
)

// causeOfStack reads the cause from a stack. load is asked for the cause of the
// document's own loading.
func causeOfStack(stack *runtime.StackTrace, load func() recordings.Cause) recordings.Cause {
	if stack == nil {
		return recordings.Cause{}
	}
	for _, frame := range stack.CallFrames {
		if frame.URL != "" {
			continue // a page's own function may have any name
		}
		id, isCall := strings.CutPrefix(frame.FunctionName, callFrame)
		switch {
		case isCall:
			call, _ := strconv.ParseInt(id, 10, 64) // zero is unknown
			return recordings.Cause{Call: call}
		case frame.FunctionName == backgroundFrame:
			return recordings.Cause{Background: true}
		case frame.FunctionName == loadFrame:
			return load()
		}
	}
	return recordings.Cause{}
}

// causeIn is the cause of a message that was logged in a JavaScript context.
func (m *Monitor) causeIn(session string, id runtime.ExecutionContextID, stack *runtime.StackTrace) recordings.Cause {
	return causeOfStack(stack, func() recordings.Cause {
		frame := m.worlds.frameOf(session, id)
		return locked(m.requestLog, func() recordings.Cause { return m.loads[frame].cause })
	})
}

// causeOfEntry is the cause of a message of the browser's own, which is often
// about a request.
func (m *Monitor) causeOfEntry(entry *log.Entry) recordings.Cause {
	return locked(m.requestLog, func() recordings.Cause {
		r := m.live[entry.NetworkRequestID]
		if r != nil {
			return r.Cause
		}
		return causeOfStack(entry.StackTrace, func() recordings.Cause { return recordings.Cause{} })
	})
}

// load is the loading of a frame's current document.
type load struct {
	cause recordings.Cause
	done  bool
}

// causeOfRequest says what set a request off. The log is locked.
func (l *requestLog) causeOfRequest(p *network.EventRequestWillBeSent) recordings.Cause {
	by := p.Initiator
	if by == nil {
		return recordings.Cause{}
	}
	loading := l.loads[p.FrameID]
	isDocument := p.Type == network.ResourceTypeDocument
	if isDocument && p.FrameID != l.topFrame && !loading.done {
		loading = l.loads[l.topFrame] // a new frame is loaded by the page around it
	}
	switch {
	case by.Type == network.InitiatorTypePreflight && l.live[by.RequestID] != nil:
		return l.live[by.RequestID].Cause
	case by.Type == network.InitiatorTypeScript:
		return causeOfStack(by.Stack, func() recordings.Cause { return loading.cause })
	case by.Type == network.InitiatorTypeParser && !loading.done:
		return loading.cause
	case by.Type == network.InitiatorTypeOther && isDocument:
		// A link, a form or the navigate tool, all of which take a call's input.
		return recordings.Cause{Call: l.sink.Acting()}
	}
	return recordings.Cause{}
}

// noteLoad keeps the cause of a frame's new document. The log is locked.
func (l *requestLog) noteLoad(frame *proto.Frame) {
	if frame.ParentID == "" {
		clear(l.loads)
	}
	var started load
	for _, r := range l.documents.items {
		if r.loader == frame.LoaderID {
			started.cause = r.Cause
		}
	}
	l.loads[frame.ID] = started
}
