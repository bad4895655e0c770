package sources

import (
	"context"
	"slices"
	"strings"
	"time"
)

const (
	// maxFrames is how much of a stack is mapped.
	maxFrames = 30
	// While a map loads, so many messages wait for it. Errors get the larger share.
	maxTracing       = 200
	maxTracingErrors = 1000
)

// Traced is a console message in the terms of the project's files.
type Traced struct {
	// Text has the frames of its stack mapped.
	Text string
	// Source is the first frame of the app's own, or else the first.
	Source Place
}

// Trace is a message whose places are being looked up.
type Trace struct {
	began  time.Time
	plain  Traced
	done   chan struct{}
	mapped Traced
}

// Trace begins to map a message: the stack in its text, and the frames from which
// it was logged or thrown. It does not wait.
func (s *Scripts) Trace(session, text string, frames []Frame, isError bool) *Trace {
	frames = frames[:min(len(frames), maxFrames)]
	lines := strings.Split(text, "\n")
	stack, at := stackIn(lines)
	t := &Trace{began: time.Now(), done: make(chan struct{})}
	t.plain = Traced{Text: text, Source: leading(unmapped(stack), unmapped(frames))}
	t.mapped = t.plain
	all := slices.Concat(stack, frames)
	if len(all) == 0 || !s.admit(isError) {
		close(t.done)
		return t
	}
	l := s.listingOf(session)
	started := s.start(func(ctx context.Context) {
		defer s.dismiss()
		defer close(t.done)
		s.list(ctx, l, all)
		places := s.places(ctx, l, stack)
		for i, place := range places {
			if place.Column != 0 {
				lines[at[i]] = place.stackLine()
			}
		}
		t.mapped = Traced{Text: strings.Join(lines, "\n"), Source: leading(places, s.placesUpToOwn(ctx, l, frames))}
	})
	if !started {
		close(t.done)
	}
	return t
}

func (s *Scripts) admit(isError bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tracing >= maxTracingErrors || s.tracing >= maxTracing && !isError {
		return false
	}
	s.tracing++
	return true
}

func (s *Scripts) dismiss() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tracing--
}

// Result waits until the message is mapped, but only until it is as old as Patience.
// After that it returns the places that the browser gave, for as long as there are no better.
func (t *Trace) Result() Traced {
	select {
	case <-t.done:
		return t.mapped
	default:
	}
	select {
	case <-t.done:
		return t.mapped
	case <-time.After(Patience - time.Since(t.began)):
		return t.plain
	}
}

// stackIn finds the frames among a message's lines, and which line each is.
func stackIn(lines []string) (stack []Frame, at []int) {
	for i, line := range lines {
		frame, ok := ParseFrame(line)
		if ok && len(stack) < maxFrames {
			stack = append(stack, frame)
			at = append(at, i)
		}
	}
	return stack, at
}

func unmapped(frames []Frame) []Place {
	places := make([]Place, len(frames))
	for i, frame := range frames {
		places[i] = frame.Unmapped()
	}
	return places
}

// leading chooses the place that stands for a message. An error's own stack comes
// first, since frameworks catch errors and report them from their own code.
func leading(stack, frames []Place) Place {
	all := slices.Concat(stack, frames)
	if len(all) == 0 {
		return Place{}
	}
	return all[max(0, slices.IndexFunc(all, func(p Place) bool { return !p.Library }))]
}

// places maps a stack. Only the places that were mapped have a column.
func (s *Scripts) places(ctx context.Context, l *listing, stack []Frame) []Place {
	scripts, _ := s.snapshot(l)
	for _, frame := range stack {
		if in := scriptOf(scripts, frame); in != nil && !isLibrary(in.path) {
			s.prepare(l, in) // so that they load side by side
		}
	}
	places := make([]Place, len(stack))
	for i := range stack {
		places[i] = s.placeOfTop(ctx, l, stack[i:])
	}
	return places
}

// placesUpToOwn maps no more frames than it takes to reach the app's own code.
func (s *Scripts) placesUpToOwn(ctx context.Context, l *listing, frames []Frame) []Place {
	var places []Place
	for i := range frames {
		places = append(places, s.placeOfTop(ctx, l, frames[i:]))
		if !places[i].Library {
			break
		}
	}
	return places
}

func (s *Scripts) placeOfTop(ctx context.Context, l *listing, stack []Frame) Place {
	top := stack[0]
	// The maps of prebundled libraries are large, and would hold up the app's own.
	if isLibrary(top.URL) {
		return top.Unmapped()
	}
	found, ok := s.locate(ctx, l, top)
	if !ok {
		return top.Unmapped()
	}
	names := []string{top.Function}
	if len(stack) > 1 && stack[1].URL == top.URL {
		// A minified function still has its name where it is called.
		caller, _ := s.locate(ctx, l, stack[1])
		names = append(names, caller.name)
	}
	found.Function = found.from.functionName(found.source, names...)
	return found.Place
}
