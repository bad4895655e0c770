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

	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
	"github.com/pitwall-dev/pitwall/recordings/internal/recent"
	"github.com/pitwall-dev/pitwall/recordings/internal/redact"
)

const (
	ringSize      = 32 << 20
	blobCacheSize = 32 << 20
	// flushDelay bounds what a crash can lose of the events between replies.
	flushDelay = 200 * time.Millisecond
	// batchSize is the most events that a feed returns at once.
	batchSize = 1000
)

// Log is a workbench's events: it redacts them, keeps the newest for viewers,
// and writes each agent's to its recording. It is a Feed, and is safe for
// concurrent use. Failing to write never fails a caller; see Err.
type Log struct {
	dir        string
	redactor   Redactor
	compressor *zstd.Encoder
	sweeper    sweeper
	// entering is held for reading while an event or a blob is between the
	// redactor and its place, so that a sweep can wait for it.
	entering sync.RWMutex

	mu      sync.Mutex
	seq     uint64
	ring    recent.Ring
	cache   recent.Blobs
	state   *State
	writers map[string]*writer
	steps   map[string]stepNumbers
	// folders are all the recordings begun, oldest first, for finding blobs.
	folders []string
	// renamed leads from the blobs that a sweep has replaced to their successors.
	renamed disk.Renames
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
		dir:        dir,
		compressor: disk.NewCompressor(),
		ring:       recent.Ring{Limit: ringSize},
		cache:      recent.Blobs{Limit: blobCacheSize},
		writers:    map[string]*writer{},
		steps:      map[string]stepNumbers{},
		renamed:    disk.Renames{},
		cut:        map[string]bool{},
	}
}

// Redactor returns the redactor that every event and blob goes through.
func (l *Log) Redactor() *Redactor { return &l.redactor }

// Append stamps an event with its version, sequence number and time, and logs a
// redacted copy. A start event opens the agent's recording and an end event
// closes it; an event without an agent goes to every open one. Append never
// waits for a viewer.
func (l *Log) Append(e Event) {
	if e.Kind == KindEnd {
		l.sweep()
	}
	defer l.sweepSoon()
	l.entering.RLock()
	defer l.entering.RUnlock()
	e = l.redacted(e)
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
	l.tellLeftOut(e.Agent, e.Kind == KindEnd)
	l.numberStep(&e)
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

// redacted returns a deep copy of e without secrets.
func (l *Log) redacted(e Event) Event {
	out := redact.Value(l.redactor.all(), e)
	// These say where the event belongs, and must not change in mid-run.
	out.Agent = e.Agent
	out.Tab = e.Tab
	return out
}

// add logs e and writes it to one agent's recording, or with no agent to all.
func (l *Log) add(e Event, agent string) {
	l.seq++
	e.Version = formatVersion
	e.Seq = l.seq
	e.Time = time.Now()
	line := marshal(e)
	if line == nil { // a NaN, say
		e = noticeInPlaceOf(e)
		line = marshal(e)
	}
	line = l.renamed.Apply(line)
	l.ring.Add(entryOf(e, line))
	// The queue has notes about other runs, which must not travel with this one.
	if e.Kind != KindNotes {
		l.each(agent, func(w *writer) error { return w.write(e, line) })
	}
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

func noticeInPlaceOf(e Event) Event {
	return Event{
		Version: e.Version,
		Seq:     e.Seq,
		Time:    e.Time,
		Kind:    KindNotice,
		Agent:   e.Agent,
		Call:    e.Call,
		Notice:  &Notice{Level: "error", Text: "An event could not be encoded and was left out."},
	}
}

// entryOf marks what a late viewer still needs: who is connected, the settings and the notes.
func entryOf(e Event, line []byte) recent.Entry {
	entry := recent.Entry{Seq: e.Seq, Agent: e.Agent, Line: line, Last: e.Kind == KindEnd}
	if slices.Contains([]Kind{KindJoin, KindStart, KindState, KindNotes}, e.Kind) {
		entry.KeepAs = string(e.Kind)
	}
	return entry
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
	w, err := disk.NewWriter(l.dir, e.Agent, time.Now(), l.compressor)
	if err != nil {
		l.cut[e.Agent] = true
		l.check(err)
		return
	}
	delete(l.cut, e.Agent)
	l.writers[e.Agent] = &writer{Writer: w, thinner: newThinner()}
	l.folders = append(l.folders, w.Folder)
	e.Run.ID = filepath.Base(w.Folder)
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
		state.Recording = recording
		l.state = &state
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
	l.each(agent, (*writer).flush)
}

// Put stores content for one of the agent's events to refer to, and returns
// once it is in the recording. Secrets are scrubbed from all but pictures.
// Content that is empty or over 64 MB has the empty id, and so has a picture
// for a recording that is full.
func (l *Log) Put(agent string, data []byte) BlobID {
	if redact.IsPicture(data) && !l.affordsPicture(agent) {
		return ""
	}
	return l.put(agent, data, true)
}

// put keeps content for viewers alone unless it is to be recorded.
func (l *Log) put(agent string, data []byte, record bool) BlobID {
	defer l.sweepSoon()
	l.entering.RLock()
	defer l.entering.RUnlock()
	isText := !redact.IsPicture(data)
	if isText {
		data = l.redactor.JSON(data)
	}
	if len(data) == 0 || len(data) > disk.MaxBlob {
		return ""
	}
	id := disk.BlobID(data)
	l.mu.Lock()
	var writers []*writer
	if record {
		writers = l.writersOf(agent)
	}
	delete(l.renamed, id)
	l.mu.Unlock()

	var err error
	for _, w := range writers {
		err = cmp.Or(err, w.PutBlob(id, data, isText))
	}
	if err != nil || len(writers) == 0 {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.cache.Put(id, data)
		l.check(err)
	}
	return BlobID(id)
}

// Last is the sequence number of the newest event.
func (l *Log) Last() uint64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.seq
}

// Events waits for events after a sequence number. A viewer that is further
// behind than the log remembers skips ahead.
func (l *Log) Events(ctx context.Context, after uint64) ([]Event, error) {
	for {
		l.mu.Lock()
		batch := l.ring.After(after, batchSize)
		closed := l.closed
		if l.grew == nil {
			l.grew = make(chan struct{})
		}
		grew := l.grew
		l.mu.Unlock()

		if len(batch) > 0 {
			events := make([]Event, len(batch))
			for i, e := range batch {
				if err := json.Unmarshal(e.Line, &events[i]); err != nil {
					return nil, fmt.Errorf("event %d: %w", e.Seq, err)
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
	id = BlobID(l.renamed.Latest(string(id)))
	data := l.cache.Get(string(id))
	folders := l.folders
	l.mu.Unlock()
	if data != nil {
		return slices.Clone(data), nil
	}
	for _, folder := range slices.Backward(folders) {
		data, err := readBlob(os.DirFS(folder), id)
		if !errors.Is(err, fs.ErrNotExist) {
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
		folders = append(folders, w.Folder)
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
	l.sweep()
	l.sweeper.stop()
	l.mu.Lock()
	defer l.mu.Unlock()
	for agent := range l.writers {
		l.tellLeftOut(agent, true)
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
