// Package discovery lets processes find a workbench by name. A workbench holds
// a lock for life and publishes a private file. The lock is the truth: the
// system releases it however the process ends.
package discovery

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Poll is how often a process looks again for a workbench to come or go.
const Poll = 10 * time.Millisecond

// ErrTaken means that a workbench of that name is running.
var ErrTaken = errors.New("a workbench of that name is already running")

// Info is the discovery file. The Python and Go clients read it too.
type Info struct {
	Format    int    `json:"format"`
	Version   string `json:"version"`
	PID       int    `json:"pid"`
	URL       string `json:"url"`
	TokenFile string `json:"token_file"`
	Socket    string `json:"socket"`
	// Settings lets a process that joins tell what cannot be honoured.
	Settings map[string]string `json:"settings,omitempty"`
}

// Place is where the workbench of one name is found.
type Place struct {
	// State is Pitwall's state folder.
	State string
	Name  string
}

// Path is the workbench's file of that name.
func (p Place) Path(file string) string {
	return filepath.Join(p.State, "workbenches", p.Name, file)
}

func (p Place) infoPath() string { return p.Path("workbench.json") }

// Running reports whether a process holds the lock. It may be starting or
// closing, and so not answer.
func (p Place) Running() bool {
	probe := flock.New(p.Path("lock"), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// Running lists the names of the workbenches that are running.
func Running(state string) (names []string) {
	entries, _ := os.ReadDir(Place{State: state}.Path("")) // missing until one has run
	for _, entry := range entries {
		if (Place{State: state, Name: entry.Name()}).Running() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Read returns what the workbench has published. Check Running first.
func (p Place) Read() (Info, error) {
	var info Info
	err := ReadJSON(p.infoPath(), &info)
	return info, err
}

// AwaitGone returns once that process has given up the name.
func (p Place) AwaitGone(ctx context.Context, pid int) error {
	for p.Running() {
		if successor, err := p.Read(); err == nil && successor.PID != pid {
			break
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(Poll):
		}
	}
	return nil
}

// LockStart waits until no other process is starting this workbench.
func (p Place) LockStart(ctx context.Context) (done func(), err error) {
	if err := os.MkdirAll(p.Path(""), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(p.Path("start.lock"))
	if _, err := lock.TryLockContext(ctx, Poll); err != nil {
		return nil, err
	}
	return func() { lock.Close() }, nil
}

// Claim is the right to be the workbench of a name.
type Claim struct {
	Place
	// Socket is a free path that only this user can reach.
	Socket string
	lock   *flock.Flock
	// locked is the file that the lock is on.
	locked fs.FileInfo
}

// Claim takes the name, or returns ErrTaken.
func (p Place) Claim() (*Claim, error) {
	if err := os.MkdirAll(p.Path(""), 0o700); err != nil {
		return nil, err
	}
	c := &Claim{Place: p, Socket: p.Path("socket"), lock: flock.New(p.Path("lock"))}
	for {
		got, err := c.lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("locking %s: %w", c.lock.Path(), err)
		}
		if got {
			break
		}
		if p.Running() {
			return nil, ErrTaken
		}
		time.Sleep(time.Millisecond) // another process was only looking
	}
	c.locked, _ = os.Stat(c.lock.Path()) // one that is gone already counts as lost
	if old, err := p.Read(); err == nil {
		removeSocket(old.Socket)
	}
	c.unpublish()
	if err := c.shortenSocket(); err != nil {
		c.Release()
		return nil, err
	}
	return c, nil
}

const (
	// maxSocketPath fits sun_path on every system; macOS has 104 bytes.
	maxSocketPath = 100
	socketDirName = "pitwall-socket-"
)

func (c *Claim) shortenSocket() error {
	if len(c.Socket) <= maxSocketPath {
		return nil
	}
	parent := os.TempDir()
	if len(parent) > maxSocketPath-40 {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, socketDirName)
	if err != nil {
		return err
	}
	c.Socket = filepath.Join(dir, "socket")
	return nil
}

func removeSocket(path string) {
	if filepath.Base(path) != "socket" {
		return
	}
	os.Remove(path)
	if dir := filepath.Dir(path); strings.HasPrefix(filepath.Base(dir), socketDirName) {
		os.Remove(dir)
	}
}

// Publish tells other processes that the workbench is ready.
func (c *Claim) Publish(info Info) error {
	info.Format = 1
	info.PID = os.Getpid()
	info.Socket = c.Socket
	return WriteJSON(c.infoPath(), info)
}

func (c *Claim) unpublish() {
	os.Remove(c.infoPath())
	os.Remove(c.Path("token"))
	removeSocket(c.Socket)
}

// Lost reports whether the lock's file has been deleted, as it is with Pitwall's folder.
// No process can then find this workbench, and another may take its name.
func (c *Claim) Lost() bool {
	now, err := os.Stat(c.lock.Path())
	return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(now, c.locked)
}

// Release gives the name up. The lock file stays, because two processes could
// otherwise hold locks on different files of one path.
func (c *Claim) Release() {
	switch {
	case !c.Lost():
		c.unpublish()
	case c.Socket != c.Path("socket"): // what is in the folder now is a successor's
		removeSocket(c.Socket)
	}
	c.lock.Close()
}

// ReadJSON reads a file that WriteJSON wrote.
func ReadJSON(path string, v any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, v); err != nil {
		return &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return nil
}

// WriteJSON replaces a private file in one step.
func WriteJSON(path string, v any) error {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	return writePrivate(path, append(data, '\n'))
}

func writePrivate(path string, data []byte) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(data)
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
