package renderer

import (
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/cdp"
)

// Navigation is how far a frame is on its way to another document.
type Navigation int

// The steps of a navigation.
const (
	Idle Navigation = iota
	// Requested by the page; it may come to nothing without another event.
	Requested
	Started
)

// Frames follows a tab's frames, in whichever process they live: their
// navigations and their documents.
type Frames struct {
	page *Page

	mu     sync.Mutex
	byID   map[proto.FrameID]*frame
	main   *frame
	loaded Loaded
}

type frame struct {
	document *Document
	// pageWorld is the page's own JavaScript world.
	pageWorld   World
	origin      string
	navigation  Navigation
	destination string
	loading     bool
	// loadingSince is the page's count of touches when loading began.
	loadingSince int
	// setup is the last command that readies the frame's own process, if it has one.
	setup *cdp.Pending
}

// World is a JavaScript world of one document, under both of Chrome's ids for it.
type World struct {
	ID       runtime.ExecutionContextID
	UniqueID string
}

// Loaded is what the main frame has loaded.
type Loaded struct {
	URL, Title string
	// Readiness is Loading, Interactive or Complete.
	Readiness string
	LoaderID  string
	// FailedURL is what Chrome's error page stands in for, if that is shown.
	FailedURL string
	// Commits counts the frame's documents.
	Commits int
	// Moves counts its navigations, those within a document too.
	Moves int
}

// MainFrame is the state of the main frame at one moment.
type MainFrame struct {
	Loaded
	// Document is nil between two documents.
	Document   *Document
	Origin     string
	Navigation Navigation
	// Destination is that of the last navigation that started.
	Destination string
}

// Navigating is the address of a navigation that has not arrived yet, or "".
func (m MainFrame) Navigating() string {
	if m.Navigation != Started {
		return ""
	}
	return m.Destination
}

func newFrames(p *Page) *Frames {
	main := &frame{}
	return &Frames{
		page:   p,
		byID:   map[proto.FrameID]*frame{proto.FrameID(p.Target): main},
		main:   main,
		loaded: Loaded{Readiness: Complete},
	}
}

// frame returns a frame, which it adds if it is new. It runs under the lock.
func (fs *Frames) frame(id proto.FrameID) *frame {
	f := fs.byID[id]
	if f == nil {
		f = &frame{}
		fs.byID[id] = f
	}
	return f
}

// Main returns the state of the main frame.
func (fs *Frames) Main() MainFrame {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	return MainFrame{
		Loaded:      fs.loaded,
		Document:    fs.main.document,
		Origin:      fs.main.origin,
		Navigation:  fs.main.navigation,
		Destination: fs.main.destination,
	}
}

// IsMain reports whether an id is the main frame's.
func (fs *Frames) IsMain(id proto.FrameID) bool { return id == proto.FrameID(fs.page.Target) }

// Has reports whether a frame is one of the tab's.
func (fs *Frames) Has(id proto.FrameID) bool { return fs.lookUp(id) != nil }

// lookUp returns a copy of a frame, or nil.
func (fs *Frames) lookUp(id proto.FrameID) *frame {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.byID[id]
	if f == nil {
		return nil
	}
	return new(*f)
}

// Count is the number of frames, the main one included.
func (fs *Frames) Count() int {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	return len(fs.byID)
}

// Documents lists the documents of all frames, shown or not.
func (fs *Frames) Documents() []*Document {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	var docs []*Document
	for _, f := range fs.byID {
		if f.document != nil {
			docs = append(docs, f.document)
		}
	}
	return docs
}

// Document returns the document with this number, or nil if it has gone.
func (fs *Frames) Document(number int) *Document {
	for _, d := range fs.Documents() {
		if d.Number == number {
			return d
		}
	}
	return nil
}

// DocumentOf returns a frame's document, or nil.
func (fs *Frames) DocumentOf(id proto.FrameID) *Document {
	f := fs.lookUp(id)
	if f == nil {
		return nil
	}
	return f.document
}

// ChildrenAtRest is false while a child frame is about to navigate, or is loading
// something that it began after the given count of touches.
func (fs *Frames) ChildrenAtRest(touches int) bool {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, f := range fs.byID {
		busy := f.loading && f.loadingSince > touches || f.navigation == Requested
		if busy && f != fs.main {
			return false
		}
	}
	return true
}

// SetURL notes the main frame's address, where no event of the page tells it.
func (fs *Frames) SetURL(address string) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.loaded.URL = address
}

// SetTitle notes the main document's title.
func (fs *Frames) SetTitle(title string) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.loaded.Title = title
}

// SetSetup notes the last command that readies a frame's own process.
func (fs *Frames) SetSetup(id proto.FrameID, last *cdp.Pending) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.frame(id).setup = last
}

// SetNavigation corrects the main frame's navigation after a crash or a beforeunload dialog.
func (fs *Frames) SetNavigation(navigation Navigation) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.main.navigation = navigation
}

// DropMainRequest takes the main frame's requested navigation to have come to nothing.
func (fs *Frames) DropMainRequest() {
	defer fs.page.Changes.Notify()
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.main.dropRequest()
}

// DropRequests is DropMainRequest for every frame.
func (fs *Frames) DropRequests() {
	defer fs.page.Changes.Notify()
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, f := range fs.byID {
		f.dropRequest()
	}
}

func (f *frame) dropRequest() {
	if f.navigation == Requested {
		f.navigation = Idle
	}
}
