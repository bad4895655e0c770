package page

import (
	"reflect"
	"slices"
	"sync"

	"github.com/pitwall-dev/pitwall/recordings"
)

// blink tells a page that is still but for its caret, from the live frames so far:
// they go back and forth between two pictures, with the same text and a field in focus.
type blink struct {
	mu     sync.Mutex
	layout recordings.Layout
	// touches is the tab's count when versions began.
	touches int
	// versions are those of the last frames with this layout, the newest last.
	versions []string
}

func (b *blink) note(frame recordings.Frame, touches int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	hasCaret := slices.ContainsFunc(frame.Layout.Runs, func(run recordings.TextRun) bool { return run.Focused })
	if !hasCaret || touches != b.touches || !reflect.DeepEqual(frame.Layout, b.layout) {
		b.versions = nil
	}
	b.layout = frame.Layout
	b.touches = touches
	// Several viewers get the same frame.
	b.versions = slices.Compact(append(b.versions, frame.Version))
	b.versions = b.versions[max(len(b.versions)-3, 0):]
}

// explains is true if two frames differ only by the caret.
func (b *blink) explains(seen, now string, touches int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	blinks := len(b.versions) == 3 && b.versions[0] == b.versions[2] && touches == b.touches
	return blinks && slices.Contains(b.versions, seen) && slices.Contains(b.versions, now)
}
