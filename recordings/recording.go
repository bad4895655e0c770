package recordings

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sort"
)

// A zip is read in place and never unpacked. Its log may expand to zipRatio
// times the zip's size, but always to minZipLog and never past maxZipLog.
const (
	zipRatio  = 100
	minZipLog = 4 << 20
	maxZipLog = 256 << 20
)

var errForeign = errors.New("not a Pitwall recording")

// Recording is one agent's run, read from disk. It is a Feed, and is safe for
// concurrent use.
type Recording struct {
	name   string
	events []Event
	files  fs.FS
	closer io.Closer
}

// Open reads a recording: its folder, the events.jsonl in it, or a zip of it.
// A recording that was cut short opens up to its last whole event.
func Open(name string) (*Recording, error) {
	r := &Recording{name: filepath.Base(name)}
	if err := r.load(name); err != nil {
		_ = r.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}

func (r *Recording) load(name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return errors.Unwrap(err)
	}
	log := eventsFile
	limit := int64(-1)
	switch {
	case info.IsDir():
		r.files = os.DirFS(name)
	case filepath.Ext(name) == ".jsonl":
		r.files = os.DirFS(filepath.Dir(name))
		log = filepath.Base(name)
	case !info.Mode().IsRegular():
		return errForeign
	default:
		if err := r.openZip(name); err != nil {
			return err
		}
		limit = min(max(info.Size()*zipRatio, minZipLog), maxZipLog)
	}
	// archive/zip refuses to read past the size that an entry declares.
	info, err = fs.Stat(r.files, log)
	switch {
	case errors.Is(err, fs.ErrNotExist) || (err == nil && !info.Mode().IsRegular()):
		return fmt.Errorf("%w: it has no %s", errForeign, eventsFile)
	case err != nil:
		return err
	case limit >= 0 && (info.Size() > limit || info.Size() < 0):
		return fmt.Errorf("its log expands to more than %d MB; if you trust it, unzip it and open the folder", limit>>20)
	}
	f, err := r.files.Open(log)
	if err != nil {
		return err
	}
	defer f.Close()
	r.events, err = readEvents(f)
	return err
}

func (r *Recording) openZip(name string) error {
	z, err := zip.OpenReader(name)
	if z == nil {
		if errors.Is(err, zip.ErrFormat) {
			return fmt.Errorf("%w: expected a recording's folder or zip", errForeign)
		}
		return err
	}
	r.files = z
	r.closer = z
	for _, f := range z.File {
		if !filepath.IsLocal(f.Name) {
			return fmt.Errorf("%w: the zip has an entry outside its folder, %.80q", errForeign, f.Name)
		}
	}
	// Zipping a folder by hand puts everything one level down.
	found, _ := fs.Glob(z, "*/"+eventsFile)
	if len(found) == 1 {
		r.files, err = fs.Sub(z, path.Dir(found[0]))
	}
	return err
}

func readEvents(from io.Reader) ([]Event, error) {
	var events []Event
	var last uint64
	err := eachLine(from, func(n int, line []byte, whole bool) error {
		e, err := decodeEvent(line)
		switch {
		case err == nil && e.Seq > last:
			if len(events) == cap(events) { // doubling leaves less garbage than append's own steps
				events = slices.Grow(events, len(events))
			}
			events = append(events, e)
			last = e.Seq
			return nil
		case err == nil:
			return fmt.Errorf("line %d of %s is out of order", n, eventsFile)
		case !errors.Is(err, errForeign):
			return err
		case !whole && (n > 1 || startsLikeEvent(line)):
			return nil
		case n == 1:
			return err
		}
		return fmt.Errorf("line %d of %s is damaged", n, eventsFile)
	})
	return events, err
}

func startsLikeEvent(line []byte) bool {
	const start = `{"v":`
	return bytes.HasPrefix([]byte(start), line[:min(len(line), len(start))])
}

// eachLine visits the lines that are not blank. whole is false for a last line
// without its newline. The line is valid only during the visit.
func eachLine(from io.Reader, visit func(n int, line []byte, whole bool) error) error {
	r := bufio.NewReaderSize(from, 64<<10)
	var long []byte
	for n := 1; ; n++ {
		line, err := r.ReadSlice('\n')
		long = long[:0]
		for errors.Is(err, bufio.ErrBufferFull) {
			long = append(long, line...)
			line, err = r.ReadSlice('\n')
		}
		if len(long) > 0 {
			line = append(long, line...)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(bytes.TrimSpace(line)) > 0 {
			if err := visit(n, line, err == nil); err != nil {
				return err
			}
		}
		if err != nil {
			return nil
		}
	}
}

func decodeEvent(line []byte) (Event, error) {
	var e Event
	// A field of the wrong type does not stop the others, so the version is known.
	err := json.Unmarshal(line, &e)
	if e.Version > formatVersion {
		return e, fmt.Errorf("recorded in format %d, and this Pitwall reads up to format %d: upgrade Pitwall", e.Version, formatVersion)
	}
	if err != nil || e.Version < 1 || e.Seq == 0 || e.Kind == "" {
		return e, errForeign
	}
	return e, nil
}

// Run describes the recording. Its ID is never empty.
func (r *Recording) Run() Run {
	var run Run
	if len(r.events) > 0 && r.events[0].Run != nil {
		run = *r.events[0].Run
	}
	if run.ID == "" {
		run.ID = r.name
	}
	return run
}

// LeftOut says what was thinned out of the recording.
func (r *Recording) LeftOut() LeftOut {
	var s summary
	for _, e := range r.events {
		s.add(e)
	}
	return s.LeftOut
}

// Events returns the next batch, or io.EOF. Callers share the events' payloads
// and must not change them.
func (r *Recording) Events(_ context.Context, after uint64) ([]Event, error) {
	from := sort.Search(len(r.events), func(i int) bool { return r.events[i].Seq > after })
	if from == len(r.events) {
		return nil, io.EOF
	}
	return slices.Clone(r.events[from:min(from+batchSize, len(r.events))]), nil
}

// Blob returns the content that an event refers to.
func (r *Recording) Blob(_ context.Context, id BlobID) ([]byte, error) { return readBlob(r.files, id) }

// Close releases the recording's file.
func (r *Recording) Close() error {
	if r.closer == nil {
		return nil
	}
	return r.closer.Close()
}
