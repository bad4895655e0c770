// Package downloads follows the files that pages save, and gives each a safe
// name in the download folder.
package downloads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
	"github.com/pitwall-dev/pitwall/recordings"
)

// The states of a download.
const (
	Running   = "running"
	Completed = "completed"
	Cancelled = "cancelled"
)

const (
	// finishWait is how long after its start a reply waits for a download.
	finishWait    = 500 * time.Millisecond
	keptDownloads = 1000
	reportedLines = 5
	maxURL        = 2 << 10
)

// Options says where downloads go.
type Options struct {
	// Dir is created if need be and never removed. Empty uses a temporary folder
	// that Close removes.
	Dir string
	// Hash adds a SHA-256 to each finished download.
	Hash bool
	// Naming is "suggested" (the default) or "guid".
	Naming string
	// Redact, if not nil, hides the secrets in a URL.
	Redact func(url string) string
}

// Download is a file that is being saved, or was.
type Download struct {
	recordings.Download
	Tab string `json:"tab,omitempty"`
	// Total is the size that the server announced, or zero.
	Total int64 `json:"total,omitempty"`
	// Problem says what went wrong in naming or hashing a completed file.
	Problem string `json:"problem,omitempty"`
	// Collected is true once Collect has returned it in its last state.
	Collected bool `json:"-"`
}

type entry struct {
	Download
	guid     string
	began    time.Time
	emit     func(recordings.Event)
	ending   bool
	reported string // the state that a reply last gave
}

// Manager has the downloads of one workbench. It is safe for concurrent use.
type Manager struct {
	opts      Options
	temporary bool
	ctx       context.Context
	cancel    context.CancelFunc
	jobs      sync.WaitGroup

	mu       sync.Mutex
	conn     *cdp.Conn
	contexts []string
	shared   bool
	// staging is where the browser saves files, if it cannot reach the download folder.
	staging string
	entries []*entry
	lastID  int
	changed chan struct{}
	// lastJob is closed when the latest job is over.
	lastJob chan struct{}
	closed  bool
}

// New checks the options and prepares the folder.
func New(opts Options) (*Manager, error) {
	if opts.Naming != "" && opts.Naming != "suggested" && opts.Naming != "guid" {
		return nil, fmt.Errorf("download naming is %q; it must be suggested or guid", opts.Naming)
	}
	m := &Manager{opts: opts, temporary: opts.Dir == "", changed: make(chan struct{})}
	var err error
	if m.temporary {
		// Made by the first download, so that a killed workbench leaves nothing.
		m.opts.Dir = filepath.Join(os.TempDir(), "pitwall-downloads-"+randomName())
	} else if m.opts.Dir, err = filepath.Abs(opts.Dir); err == nil {
		err = os.MkdirAll(m.opts.Dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("download folder: %w", err)
	}
	m.ctx, m.cancel = context.WithCancel(context.Background())
	return m, nil
}

// Dir is the folder that downloads go to.
func (m *Manager) Dir() string { return m.opts.Dir }

// Stage has the next browser save its files in dir, from where they are moved. Empty
// saves them in the download folder. It comes before Enable.
func (m *Manager) Stage(dir string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.staging = dir
}

// Inbox is where the browser must be told to save its files.
func (m *Manager) Inbox() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return cmp.Or(m.staging, m.opts.Dir)
}

// Enable sends a browser context's downloads here, without waiting. An empty id
// is the default context. A new connection ends what the last one left running.
func (m *Manager) Enable(conn *cdp.Conn, browserContextID string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.use(conn, browserContextID)
	wire.Send(wire.Session{Conn: conn}, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior:         browser.SetDownloadBehaviorBehaviorAllowAndName,
		BrowserContextID: proto.BrowserContextID(browserContextID),
		DownloadPath:     cmp.Or(m.staging, m.opts.Dir),
		EventsEnabled:    new(true),
	})
}

// Share is Enable for the default context of a browser that a person uses too.
// Their downloads go where they always do; an agent's are fetched from there.
func (m *Manager) Share(conn *cdp.Conn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.use(conn, "")
	m.shared = true
	wire.Send(wire.Session{Conn: conn}, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior:      browser.SetDownloadBehaviorBehaviorDefault,
		EventsEnabled: new(true),
	})
}

func (m *Manager) use(conn *cdp.Conn, browserContextID string) {
	if conn != m.conn {
		m.conn = conn
		m.contexts = nil
		m.shared = false
		for _, d := range m.entries {
			m.end(d, Cancelled)
		}
	}
	if !slices.Contains(m.contexts, browserContextID) {
		m.contexts = append(m.contexts, browserContextID)
	}
}

// Handle takes Browser.downloadWillBegin and Browser.downloadProgress on the CDP
// reader. owner names the tab of a frame and where its events go; emit may be
// nil, and is never called on the reader.
func (m *Manager) Handle(e cdp.Event, owner func(frameID string) (tab string, emit func(recordings.Event))) {
	begun, ok := wire.Decode(e, browser.DownloadWillBegin)
	if ok && begun.GUID != "" {
		address := begun.URL
		if m.opts.Redact != nil {
			address = m.opts.Redact(address)
		}
		d := &entry{guid: begun.GUID, began: time.Now()}
		d.URL = address[:min(len(address), maxURL)]
		d.Name = safeName(begun.SuggestedFilename)
		d.State = Running
		d.Tab, d.emit = owner(string(begun.FrameID))
		m.begin(d)
	}
	progress, ok := wire.Decode(e, browser.DownloadProgress)
	if ok {
		m.progressed(progress)
	}
}

func (m *Manager) progressed(e *browser.EventDownloadProgress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	d := m.find(func(d *entry) bool { return d.guid == e.GUID })
	if d == nil || d.ending {
		return
	}
	d.Size = int64(e.ReceivedBytes)
	d.Total = int64(e.TotalBytes)
	switch e.State {
	case browser.DownloadProgressStateCompleted:
		if m.shared {
			d.Path = e.FilePath
		} else if m.staging != "" {
			d.Path = filepath.Join(m.staging, filepath.Base(d.guid))
		}
		m.end(d, Completed)
	case browser.DownloadProgressStateCanceled:
		m.end(d, Cancelled)
	}
}

func (m *Manager) find(match func(*entry) bool) *entry {
	if i := slices.IndexFunc(m.entries, match); i >= 0 {
		return m.entries[i]
	}
	return nil
}

func (m *Manager) begin(d *entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed || m.shared && d.Tab == "" || m.find(func(old *entry) bool { return old.guid == d.guid }) != nil {
		return
	}
	if len(m.entries) >= keptDownloads {
		if i := slices.IndexFunc(m.entries, func(d *entry) bool { return d.State != Running }); i >= 0 {
			m.entries = slices.Delete(m.entries, i, i+1)
		}
	}
	m.lastID++
	d.ID = "d" + strconv.Itoa(m.lastID)
	m.entries = append(m.entries, d)
	m.touch()
	begun := d.Download
	m.enqueue(func() { d.log(begun) })
}

func (d *entry) log(state Download) {
	if d.emit != nil {
		d.emit(recordings.Event{Kind: recordings.KindDownload, Download: &state.Download})
	}
}

// enqueue runs jobs off the reader, in order: events stay in sequence, and files
// of one name are numbered as they came.
func (m *Manager) enqueue(job func()) {
	before := m.lastJob
	done := make(chan struct{})
	m.lastJob = done
	m.jobs.Go(func() {
		defer close(done)
		if before != nil {
			<-before
		}
		job()
	})
}

// end gives a download its last state, once its file has its name.
func (m *Manager) end(d *entry, state string) {
	if d.ending || m.closed {
		return
	}
	d.ending = true
	final := d.Download
	final.State = state
	m.enqueue(func() {
		if state == Completed {
			m.keep(d.guid, &final)
		} else {
			m.discard(d.guid)
		}
		d.log(final)
		m.mu.Lock()
		defer m.mu.Unlock()
		final.Tab = d.Tab
		d.Download = final
		m.touch()
	})
}

func (m *Manager) touch() {
	close(m.changed)
	m.changed = make(chan struct{})
}

// await waits until done, which runs with the manager locked, returns true.
func (m *Manager) await(ctx context.Context, done func() bool) error {
	for {
		m.mu.Lock()
		ok := done()
		changed := m.changed
		m.mu.Unlock()
		if ok {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Kept waits for the download that Chrome knows by guid to end, and returns its file.
func (m *Manager) Kept(ctx context.Context, guid string) (path string, err error) {
	err = m.await(ctx, func() bool {
		d := m.find(func(d *entry) bool { return d.guid == guid })
		if d != nil {
			path = d.Path
		}
		return d == nil || d.State != Running
	})
	return path, err
}

// Cancel stops a download and waits until it has ended, one way or the other.
func (m *Manager) Cancel(ctx context.Context, id string) error {
	m.mu.Lock()
	d := m.find(func(d *entry) bool { return d.ID == id })
	if d != nil {
		m.abort(d)
	}
	m.mu.Unlock()
	if d == nil {
		return fault.New(fault.NotFound, "There is no download %q.", id)
	}
	return m.await(ctx, func() bool { return d.State != Running })
}

// abort asks every context, since Chrome does not say whose a download is.
func (m *Manager) abort(d *entry) {
	if !d.ending {
		for _, id := range m.contexts {
			wire.Send(wire.Session{Conn: m.conn}, browser.CancelDownload, browser.CancelDownloadParams{GUID: d.guid, BrowserContextID: proto.BrowserContextID(id)})
		}
	}
}

// Close cancels what is running, and removes the folder if it is a temporary one.
func (m *Manager) Close() error {
	m.mu.Lock()
	for _, d := range m.entries {
		m.abort(d)
		m.end(d, Cancelled)
	}
	m.closed = true
	m.mu.Unlock()
	m.cancel()
	m.jobs.Wait()
	if !m.temporary {
		return nil
	}
	if err := os.RemoveAll(m.opts.Dir); err != nil && !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("download folder: %w", err)
	}
	return nil
}
