package disk

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/klauspost/compress/zstd"
)

const bufferSize = 64 << 10

// Writer is one open recording. Write, Flush, Rewrite and Close must be called one
// at a time; the other methods may run beside them.
type Writer struct {
	Folder     string
	file       *os.File
	buf        *bufio.Writer
	lock       *flock.Flock
	compressor *zstd.Encoder
	// texts has the ids of the blobs that are not pictures.
	texts              sync.Map
	logSize, blobsSize atomic.Int64
}

// NewWriter makes a folder in dir that is named for the time and the agent.
func NewWriter(dir, agent string, now time.Time, compressor *zstd.Encoder) (*Writer, error) {
	folder, err := makeFolder(dir, agent, now)
	if err != nil {
		return nil, err
	}
	w := &Writer{Folder: folder, lock: flock.New(filepath.Join(folder, lockFile)), compressor: compressor}
	// On a file system without locks, recording matters more than showing it.
	_, _ = w.lock.TryLock()
	err = os.Mkdir(filepath.Join(folder, BlobsDir), 0o700)
	if err == nil {
		err = w.openLog()
	}
	if err != nil {
		return nil, cmp.Or(err, w.lock.Close(), os.RemoveAll(folder))
	}
	return w, nil
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func makeFolder(dir, agent string, now time.Time) (string, error) {
	const longestName = 32
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	name := notInName.ReplaceAllString(strings.ToLower(agent), "-")
	name = now.Format("20060102-150405-") + name[:min(len(name), longestName)]
	base := filepath.Join(dir, strings.TrimRight(name, "-"))
	folder := base
	for n := 2; ; n++ {
		err := os.Mkdir(folder, 0o700)
		if !errors.Is(err, fs.ErrExist) {
			return folder, err
		}
		folder = fmt.Sprintf("%s-%d", base, n)
	}
}

func (w *Writer) logPath() string { return filepath.Join(w.Folder, EventsFile) }

func (w *Writer) openLog() error {
	file, err := os.OpenFile(w.logPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err == nil {
		w.logSize.Store(info.Size())
	}
	w.file = file
	w.buf = bufio.NewWriterSize(file, bufferSize)
	return nil
}

// Write adds a line to the log.
func (w *Writer) Write(line []byte) error {
	w.logSize.Add(int64(len(line)) + 1)
	_, _ = w.buf.Write(line) // the error is sticky
	return w.buf.WriteByte('\n')
}

// LogSize is the bytes of the log, once it is flushed.
func (w *Writer) LogSize() int64 { return w.logSize.Load() }

// BlobsSize is the bytes of the blobs.
func (w *Writer) BlobsSize() int64 { return w.blobsSize.Load() }

// Flush hands the lines to the operating system.
func (w *Writer) Flush() error { return w.buf.Flush() }

// PutBlob stores data under its id.
func (w *Writer) PutBlob(id string, data []byte, isText bool) error {
	err := w.writeBlob(id, data)
	if err == nil && isText {
		w.texts.Store(id, true)
	}
	return err
}

// Close ends the recording.
func (w *Writer) Close() error {
	err := cmp.Or(w.buf.Flush(), w.file.Close(), w.lock.Close())
	_ = os.Remove(w.lock.Path()) // an unlocked file means the same as none
	return err
}
