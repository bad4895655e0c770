package recordings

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
	"time"

	"github.com/gofrs/flock"
)

const (
	eventsFile = "events.jsonl"
	// lockFile is locked for as long as a recording is being written.
	lockFile = ".lock"
)

// writer is one open recording.
type writer struct {
	folder string
	file   *os.File
	buf    *bufio.Writer
	lock   *flock.Flock
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// newWriter makes a folder in dir that is named for the time and the agent.
func newWriter(dir, agent string, now time.Time) (*writer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	name := notInName.ReplaceAllString(strings.ToLower(agent), "-")
	base := filepath.Join(dir, strings.TrimRight(now.Format("20060102-150405-")+name[:min(len(name), 32)], "-"))
	folder := base
	for n := 2; ; n++ {
		err := os.Mkdir(folder, 0o700)
		if err == nil {
			break
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		folder = fmt.Sprintf("%s-%d", base, n)
	}
	w := &writer{folder: folder, lock: flock.New(filepath.Join(folder, lockFile))}
	// On a file system without locks, recording matters more than showing it.
	_, _ = w.lock.TryLock()
	err := os.Mkdir(filepath.Join(folder, blobsDir), 0o700)
	if err == nil {
		w.file, err = os.OpenFile(filepath.Join(folder, eventsFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	}
	if err != nil {
		return nil, cmp.Or(err, w.lock.Close(), os.RemoveAll(folder))
	}
	w.buf = bufio.NewWriterSize(w.file, 64<<10)
	return w, nil
}

func (w *writer) write(line []byte) error {
	_, _ = w.buf.Write(line) // the error is sticky
	return w.buf.WriteByte('\n')
}

func (w *writer) close() error {
	err := cmp.Or(w.buf.Flush(), w.file.Close(), w.lock.Close())
	_ = os.Remove(w.lock.Path()) // an unlocked file means the same as none
	return err
}

// beingWritten reports whether some workbench has this recording open.
func beingWritten(folder string) bool {
	lock := flock.New(filepath.Join(folder, lockFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
