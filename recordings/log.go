package recordings

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"
)

const (
	ringSize      = 32 << 20
	blobCacheSize = 32 << 20
	// flushDelay bounds what a crash can lose of the events between replies.
	flushDelay = 200 * time.Millisecond
)

// Log is a workbench's events: it redacts them, keeps the newest for viewers,
// and writes each agent's to its recording. It is a Feed, and is safe for
// concurrent use. Failing to write never fails a caller; see Err.
type Log struct {
	dir        string
	redactor   Redactor
	compressor *zstd.Encoder

	mu      sync.Mutex
	seq     uint64
	ring    ring
	cache   blobCache
	state   *State
	writers map[string]*writer
	// folders are all the recordings begun, oldest first, for finding blobs.
	folders []string
	// grew is closed by the next event, if a viewer is waiting for one.
	grew    chan struct{}
	flusher *time.Timer
	closed  bool
	// err is why recording stopped, and cut the connected agents that it left
	// without one.
	err error
	cut map[string]bool
}

// NewLog returns a log that records in dir, or nowhere if dir is empty.
func NewLog(dir string) *Log {
	return &Log{
		dir: dir, compressor: newCompressor(), writers: map[string]*writer{}, cut: map[string]bool{},
		ring: ring{limit: ringSize}, cache: blobCache{limit: blobCacheSize},
	}
}

// Redactor returns the redactor that every event and blob goes through.
func (l *Log) Redactor() *Redactor { return &l.redactor }

// Append stamps an event with its version, sequence number and time, and logs a
// redacted copy. A start event opens the agent's recording and an end event
// closes it; an event without an agent goes to every open one. Append never
// waits for a viewer.
func (l *Log) Append(e Event) {
	e = l.redactor.secrets().event(e)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return
	}
	if e.Kind == KindStart {
		l.begin(&e)
	} else if e.Kind == KindState && e.State != nil && l.err != nil {
		e.State.Recording = stopped(l.err) // its sender may not have heard yet
	}
	l.add(e, e.Agent)
	switch e.Kind {
	case KindStart:
		if l.state != nil && l.writers[e.Agent] != nil {
			l.add(Event{Kind: KindState, State: l.state}, e.Agent)
		}
		l.flush(e.Agent)
	case KindState:
		l.state = e.State
	case KindEnd:
		l.end(e.Agent)
		delete(l.cut, e.Agent)
	}
	if l.err != nil && len(l.cut) == 0 && len(l.writers) > 0 {
		l.err = nil
		l.restate("on")
	}
}

// add logs e and writes it to one agent's recording, or with no agent to all.
func (l *Log) add(e Event, agent string) {
	l.seq++
	e.Version, e.Seq, e.Time = formatVersion, l.seq, time.Now()
	line := marshal(e)
	if line == nil { // a NaN, say
		e.Kind = KindNotice
		line = marshal(Event{Version: formatVersion, Seq: e.Seq, Time: e.Time, Kind: e.Kind, Agent: e.Agent, Call: e.Call,
			Notice: &Notice{Level: "error", Text: "An event could not be encoded and was left out."}})
	}
	l.ring.add(entry{seq: e.Seq, kind: e.Kind, agent: e.Agent, line: line})
	l.each(agent, func(w *writer) error { return w.write(line) })
	if l.flusher == nil && len(l.writers) > 0 {
		l.flusher = time.AfterFunc(flushDelay, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.flusher = nil
			l.flush("")
		})
	}
	l.wake()
}

func (l *Log) wake() {
	if l.grew != nil {
		close(l.grew)
		l.grew = nil
	}
}

func (l *Log) writersOf(agent string) []*writer {
	var found []*writer
	for name, w := range l.writers {
		if agent == "" || name == agent {
			found = append(found, w)
		}
	}
	return found
}

func (l *Log) each(agent string, do func(*writer) error) {
	for _, w := range l.writersOf(agent) {
		if err := do(w); err != nil {
			l.check(err)
			return
		}
	}
}

func (l *Log) begin(e *Event) {
	l.end(e.Agent)
	if e.Run == nil {
		e.Run = &Run{}
	}
	if l.dir == "" {
		return
	}
	w, err := newWriter(l.dir, e.Agent, time.Now())
	if err != nil {
		l.cut[e.Agent] = true
		l.check(err)
		return
	}
	delete(l.cut, e.Agent)
	l.writers[e.Agent] = w
	l.folders = append(l.folders, w.folder)
	e.Run.ID = filepath.Base(w.folder)
}

func (l *Log) end(agent string) {
	if w := l.writers[agent]; w != nil {
		delete(l.writers, agent)
		l.check(w.close())
	}
}

// check stops all recording on an error, and tells the viewers: a recording that
// ends early can be trusted, and one with holes cannot.
func (l *Log) check(err error) {
	if err == nil || l.err != nil && len(l.writers) == 0 {
		return
	}
	l.err = err
	for agent, w := range l.writers {
		l.cut[agent] = true
		_ = w.close() // err is the cause
	}
	clear(l.writers)
	l.add(Event{Kind: KindNotice, Notice: &Notice{Level: "error", Text: "Recording " + stopped(err)}}, "")
	l.restate(stopped(err))
}

func stopped(cause error) string { return "stopped: " + cause.Error() }

func (l *Log) restate(recording string) {
	if l.state != nil {
		state := *l.state
		state.Recording, l.state = recording, &state
		l.add(Event{Kind: KindState, State: l.state}, "")
	}
}

// Flush hands the agent's events, or with no agent everyone's, to the operating
// system, so that they outlive this process.
func (l *Log) Flush(agent string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.flush(agent)
}

func (l *Log) flush(agent string) {
	l.each(agent, func(w *writer) error { return w.buf.Flush() })
}

// Put stores content for one of the agent's events to refer to, and returns
// once it is in the recording. Secrets are scrubbed from all but pictures.
// Content that is empty or over 64 MB has the empty id.
func (l *Log) Put(agent string, data []byte) BlobID {
	if s := l.redactor.secrets(); !s.empty() && !isPicture(data) {
		data = s.json(data)
	}
	if len(data) == 0 || len(data) > maxBlob {
		return ""
	}
	id := blobID(data)
	l.mu.Lock()
	writers := l.writersOf(agent)
	l.mu.Unlock()

	var err error
	for _, w := range writers {
		err = cmp.Or(err, writeBlob(w.folder, id, data, l.compressor))
	}
	if err != nil || len(writers) == 0 {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.cache.put(id, data)
		l.check(err)
	}
	return id
}

// Events waits for events after a sequence number. A viewer that is further
// behind than the log remembers skips ahead.
func (l *Log) Events(ctx context.Context, after uint64) ([]Event, error) {
	for {
		l.mu.Lock()
		batch, closed := l.ring.after(after), l.closed
		if l.grew == nil {
			l.grew = make(chan struct{})
		}
		grew := l.grew
		l.mu.Unlock()

		if len(batch) > 0 {
			events := make([]Event, len(batch))
			for i, e := range batch {
				if err := json.Unmarshal(e.line, &events[i]); err != nil {
					return nil, fmt.Errorf("event %d: %w", e.seq, err)
				}
			}
			return events, nil
		}
		if closed {
			return nil, io.EOF
		}
		select {
		case <-grew:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Blob returns content that was Put, unless it was in no recording and newer
// content has pushed it out.
func (l *Log) Blob(_ context.Context, id BlobID) ([]byte, error) {
	l.mu.Lock()
	data, folders := l.cache.data[id], l.folders
	l.mu.Unlock()
	if data != nil {
		return slices.Clone(data), nil
	}
	for _, folder := range slices.Backward(folders) {
		if data, err := readBlob(os.DirFS(folder), id); !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
	}
	return nil, fmt.Errorf("blob %.12s is no longer kept: %w", id, fs.ErrNotExist)
}

// Recordings returns the folders being written, oldest first.
func (l *Log) Recordings() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var folders []string
	for _, w := range l.writers {
		folders = append(folders, w.folder)
	}
	slices.Sort(folders)
	return folders
}

// Err says why recording stopped, if it has. The next start event tries again,
// but the error stands for as long as an agent goes unrecorded.
func (l *Log) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// Close ends the open recordings and returns Err. Viewers can still read what
// was logged.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for agent := range l.writers {
		l.add(Event{Kind: KindEnd, Agent: agent}, agent)
		l.end(agent)
	}
	if l.flusher != nil {
		l.flusher.Stop()
	}
	l.closed = true
	l.wake()
	if l.err != nil {
		return fmt.Errorf("recording stopped early: %w", l.err)
	}
	return nil
}
