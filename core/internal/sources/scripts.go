package sources

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

const (
	// Patience is how long a reply waits for a map.
	Patience = 500 * time.Millisecond
	// loadLimit is when a map, or a page that does not list its scripts, is given up.
	loadLimit = 10 * time.Second
	// maxLoaded bounds the maps of one document together.
	maxLoaded = 96 << 20
)

// Scripts knows the scripts of a tab and their maps. Nothing is asked of Chrome
// before a place is wanted. It is safe for concurrent use.
type Scripts struct {
	conn *cdp.Conn
	// isFiltered reports whether a request for an address has to pass rules.
	isFiltered func(address string) bool

	// ctx ends, and work is waited for, when the tab closes.
	ctx    context.Context
	cancel context.CancelFunc
	work   sync.WaitGroup

	mu       sync.Mutex
	sessions map[string]*listing
	// fetched are the addresses of the maps that were requested from within the page.
	fetched map[string]bool
	// requests are the ids of those requests.
	requests map[network.RequestID]bool
	tracing  int
}

// listing is the scripts of one session since its last navigation.
type listing struct {
	session wire.Session
	// asking is held while Chrome lists the scripts.
	asking chan struct{}
	// inspecting is held while Chrome's CSS domain is on, and fills headers.
	inspecting chan struct{}

	// These are guarded by Scripts.mu.
	scripts []*script
	sheets  []*script
	headers map[string]*css.StyleSheetHeader
	// known has the ids and addresses that Chrome has been asked about.
	known   map[string]bool
	project project
	loaded  int
}

// script is a script or a style sheet, as far as its map goes.
type script struct {
	id, url, path string
	frame         proto.FrameID
	// firstLine and lastLine are its place in its resource, from zero. Inline
	// scripts share their document's address.
	firstLine, lastLine int
	mapURL              string
	// isLocal is true of a script that was served from this machine.
	isLocal bool

	load sync.Once
	// ready is closed when parsed is final. That stays nil if there is no usable map.
	ready  chan struct{}
	parsed *sourceMap
}

func newScript(address, mapURL string, frame proto.FrameID) *script {
	s := &script{url: address, mapURL: mapURL, frame: frame, ready: make(chan struct{})}
	u, err := url.Parse(address)
	if err != nil {
		return s
	}
	s.path = u.Path
	if mapURL == "" || strings.HasPrefix(mapURL, "data:") {
		return s
	}
	if linked, err := u.Parse(mapURL); err == nil {
		s.mapURL = linked.String()
	}
	return s
}

// NewScripts begins to follow a tab. Close it when the tab is gone.
func NewScripts(conn *cdp.Conn, isFiltered func(address string) bool) *Scripts {
	s := &Scripts{conn: conn, isFiltered: isFiltered, sessions: map[string]*listing{}, fetched: map[string]bool{}, requests: map[network.RequestID]bool{}}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s
}

// Close gives up the maps that are still loading.
func (s *Scripts) Close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.work.Wait()
}

// start runs a job in the background, and reports whether the tab was still open.
func (s *Scripts) start(job func(context.Context)) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return false
	}
	s.work.Go(func() {
		ctx, cancel := context.WithTimeout(s.ctx, loadLimit)
		defer cancel()
		job(ctx)
	})
	return true
}

// Forget drops what is known of a session that has navigated or gone.
func (s *Scripts) Forget(session string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sessions, session)
}

// Parsed takes Chrome's word of a script, on the CDP reader.
func (s *Scripts) Parsed(session string, e *debugger.EventScriptParsed) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.sessions[session]
	if l == nil || e.URL == "" || l.known[string(e.ScriptID)] {
		return
	}
	var world struct {
		Frame proto.FrameID `json:"frameId"`
	}
	_ = json.Unmarshal(e.ExecutionContextAuxData, &world) // a worker has none
	added := newScript(e.URL, e.SourceMapURL, world.Frame)
	added.id = string(e.ScriptID)
	added.lastLine = int(e.EndLine)
	if !e.HasSourceURL {
		added.firstLine = int(e.StartLine)
		added.isLocal = isOnThisMachine(e.URL)
	}
	l.scripts = append(l.scripts, added)
	l.known[added.id] = true
	l.known[added.url] = true
}

// Fetching reports whether a request is Pitwall's own, for a map. A redirect has the
// id of its request, and not its stack.
func (s *Scripts) Fetching(e *network.EventRequestWillBeSent) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	isFetcher := func(f *runtime.CallFrame) bool { return f.FunctionName == fetcherName }
	if e.Initiator != nil && e.Initiator.Stack != nil && slices.ContainsFunc(e.Initiator.Stack.CallFrames, isFetcher) {
		s.requests[e.RequestID] = true
	}
	return s.requests[e.RequestID]
}

// Fetched reports whether a complaint of Chrome's is about a map that Pitwall asked for.
func (s *Scripts) Fetched(complaint string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for address := range s.fetched {
		if strings.Contains(complaint, "'"+address+"'") {
			return true
		}
	}
	return false
}

func (s *Scripts) listingOf(session string) *listing {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions[session] == nil {
		s.sessions[session] = &listing{
			session:    wire.Session{Conn: s.conn, ID: session},
			asking:     make(chan struct{}, 1),
			inspecting: make(chan struct{}, 1),
			known:      map[string]bool{},
		}
	}
	return s.sessions[session]
}

// list has Chrome list the scripts, unless those of frames are known. With no
// frames it always asks. The debugger slows a page down, so it is on only for that.
func (s *Scripts) list(ctx context.Context, l *listing, frames []Frame) {
	select {
	case l.asking <- struct{}{}:
		defer func() { <-l.asking }()
	case <-ctx.Done():
		return
	}
	if len(frames) > 0 && s.knows(l, frames) {
		return
	}
	wire.Send(l.session, debugger.SetSkipAllPauses, debugger.SetSkipAllPausesParams{Skip: true})
	wire.Send(l.session, debugger.Enable, debugger.EnableParams{})
	if wire.Do(ctx, l.session, debugger.Disable, wire.None{}) != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	l.project = projectOf(l.scripts)
	for _, frame := range frames {
		l.known[frame.key()] = true // even if its script has been collected
	}
}

func (f Frame) key() string {
	if f.Script != "" {
		return f.Script
	}
	return f.URL
}

func (s *Scripts) knows(l *listing, frames []Frame) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !slices.ContainsFunc(frames, func(f Frame) bool { return !l.known[f.key()] })
}

// snapshot returns what has been listed so far.
func (s *Scripts) snapshot(l *listing) ([]*script, project) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return l.scripts, l.project
}

// scriptOf finds a frame's script. Of several with one address, the last is in use.
func scriptOf(scripts []*script, f Frame) *script {
	for _, candidate := range slices.Backward(scripts) {
		holdsLine := candidate.firstLine < f.Line && f.Line <= candidate.lastLine+1
		if candidate.id == f.Script || f.Script == "" && candidate.url == f.URL && holdsLine {
			return candidate
		}
	}
	return nil
}

// prepare begins to load a script's map, once.
func (s *Scripts) prepare(l *listing, of *script) {
	of.load.Do(func() {
		loading := of.mapURL != "" && s.start(func(ctx context.Context) {
			defer close(of.ready)
			if data, err := s.read(ctx, l, of); err == nil {
				of.parsed, _ = parseMap(data) // a broken map is no map
			}
		})
		if !loading {
			close(of.ready)
		}
	})
}

// mapOf returns a script's map, or nil if it has none or ctx ends first.
func (s *Scripts) mapOf(ctx context.Context, l *listing, of *script) *sourceMap {
	s.prepare(l, of)
	select {
	case <-of.ready:
	case <-ctx.Done():
	}
	select {
	case <-of.ready:
		return of.parsed
	default:
		return nil
	}
}

func (s *Scripts) read(ctx context.Context, l *listing, of *script) (data []byte, err error) {
	switch {
	case !s.fits(l, 0):
		return nil, errTooLarge
	case strings.HasPrefix(of.mapURL, "data:"):
		data, err = inlineMap(of.mapURL)
	case !strings.HasPrefix(of.mapURL, "http://") && !strings.HasPrefix(of.mapURL, "https://"):
		return nil, errors.New("a page could not fetch that map")
	case s.isFiltered(of.mapURL):
		s.mu.Lock()
		s.fetched[of.mapURL] = true
		s.mu.Unlock()
		data, err = loadLikePage(ctx, l.session, of.frame, of.mapURL)
	default:
		data, err = loadLikeDevTools(ctx, l.session, of.frame, of.mapURL)
	}
	if !s.fits(l, len(data)) {
		return nil, errTooLarge
	}
	return data, err
}

// fits counts size against a document's allowance, and reports whether that holds.
func (s *Scripts) fits(l *listing, size int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	l.loaded += size
	return l.loaded <= maxLoaded
}

// original is a frame's place in an original file.
type original struct {
	Place
	mapping
	from *sourceMap
}

// locate maps one frame, whose script must have been listed.
func (s *Scripts) locate(ctx context.Context, l *listing, f Frame) (original, bool) {
	scripts, project := s.snapshot(l)
	in := scriptOf(scripts, f)
	if in == nil {
		return original{}, false
	}
	return locateIn(s.mapOf(ctx, l, in), in, project, f)
}

func locateIn(m *sourceMap, in *script, project project, f Frame) (original, bool) {
	if m == nil {
		return original{}, false
	}
	found, err := m.find(f.Line-in.firstLine, f.Column)
	if err != nil {
		return original{}, false
	}
	file := project.pathOfSource(found.source, in.path)
	library := m.ignored[found.source] || isLibrary(file) || isLibrary(in.path)
	place := Place{File: file, Line: found.line, Column: found.column, Library: library}
	return original{Place: place, mapping: found, from: m}, true
}
