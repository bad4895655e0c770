package recordings

import (
	"bytes"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
	"github.com/pitwall-dev/pitwall/recordings/internal/redact"
)

// A token may be logged before anything says that it is one. So once a secret has
// been learnt, the log sweeps it out of what it already holds: the open recordings,
// and what is kept for viewers.

// sweepRest is how many times its own length a sweep waits before the next, which
// keeps sweeping to a few percent of one core however large the recordings are.
const sweepRest = 30

// sweeper decides when a sweep runs.
type sweeper struct {
	// running lets one sweep run at a time.
	running sync.Mutex
	// swept is how many secrets had been learnt when the last sweep began.
	swept atomic.Uint64

	mu        sync.Mutex
	timer     *time.Timer
	notBefore time.Time
	stopped   bool
}

// schedule runs sweep when the last one has had its rest, and then next.
func (s *sweeper) schedule(sweep, next func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil || s.stopped {
		return
	}
	s.timer = time.AfterFunc(time.Until(s.notBefore), func() {
		sweep()
		s.mu.Lock()
		s.timer = nil
		s.mu.Unlock()
		next()
	})
}

func (s *sweeper) restAfter(began time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notBefore = time.Now().Add(sweepRest * time.Since(began))
}

func (s *sweeper) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	if s.timer != nil {
		s.timer.Stop()
	}
}

func (l *Log) sweepSoon() {
	if l.redactor.all().Lessons() != l.sweeper.swept.Load() {
		l.sweeper.schedule(l.sweep, l.sweepSoon)
	}
}

// sweep returns once nothing that the log holds has a secret that was known when
// it was called. It searches without the log's lock, and takes it only to rewrite.
func (l *Log) sweep() {
	l.sweeper.running.Lock()
	defer l.sweeper.running.Unlock()
	// Whatever enters after this has met a redactor that knows these secrets.
	l.entering.Lock()
	lessons := l.redactor.all().Lessons()
	isNew := l.sweeper.swept.Swap(lessons) != lessons
	l.entering.Unlock()
	if !isNew {
		return
	}
	defer l.sweeper.restAfter(time.Now())

	l.mu.Lock()
	l.flush("")
	writers := l.writersOf("")
	lines := l.ring.Lines()
	cached := l.cache.All()
	l.mu.Unlock()

	var errs []error
	renames := disk.Renames{}
	stale := false
	for _, w := range writers {
		errs = append(errs, w.ReviseBlobs(l.sweptBlob, renames))
		found, err := w.AnyLine(l.holdsSecret)
		errs = append(errs, err)
		stale = stale || found
	}
	for _, line := range lines {
		stale = stale || l.holdsSecret(line)
	}
	for id, data := range cached {
		cached[id] = l.sweptBlob(data)
		if bytes.Equal(cached[id], data) {
			delete(cached, id)
		}
	}
	if stale || len(renames)+len(cached) > 0 {
		l.rewrite(renames, cached)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.check(errors.Join(errs...))
}

// rewrite puts swept lines in place of the old. cached has the new content of the
// blobs that are in no recording, by their old ids.
func (l *Log) rewrite(renames disk.Renames, cached map[string][]byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, data := range cached {
		renames[id] = disk.BlobID(data)
		l.cache.Replace(id, renames[id], data)
	}
	maps.Copy(l.renamed, renames)
	l.ring.Revise(l.sweptLine)
	l.each("", func(w *writer) error {
		if err := w.Rewrite(l.sweptLine, renames); err != nil {
			return err
		}
		w.summary.URL = l.redactor.all().Known(w.summary.URL)
		w.saveSummary()
		return nil
	})
}

func (l *Log) holdsSecret(data []byte) bool {
	text := string(data)
	return l.redactor.all().Known(text) != text
}

func (l *Log) sweptBlob(data []byte) []byte {
	if redact.IsPicture(data) {
		return data
	}
	data = l.redactor.acrossRuns(data)
	if !l.holdsSecret(data) {
		return data
	}
	return redact.EachString(data, l.redactor.all().Known)
}

// sweptLine needs the lock.
func (l *Log) sweptLine(line []byte) []byte {
	line = l.renamed.Apply(line)
	if !l.holdsSecret(line) {
		return line
	}
	e, err := decodeEvent(line)
	if err != nil {
		return redact.EachString(line, l.redactor.all().Known)
	}
	return marshal(l.redacted(e))
}
