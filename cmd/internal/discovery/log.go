package discovery

import (
	"bytes"
	"io"
	"os"
	"runtime/debug"
	"sync"
	"time"
)

const (
	// maxLog is the size at which a start sets the old log aside.
	maxLog = 2 << 20
	// An echo that is not read gets this many lines, and this long at the end.
	echoQueue = 1000
	echoWait  = 2 * time.Second
)

// LogPath is the workbench's diagnostic log.
func (p Place) LogPath() string { return p.Path("log") }

// OpenLog opens the log, which also gets the trace if this process crashes. What
// is written is copied to echo. Neither failing or stalling stops the workbench.
func (p Place) OpenLog(echo io.Writer) io.WriteCloser {
	if info, err := os.Stat(p.LogPath()); err == nil && info.Size() > maxLog {
		_ = os.Rename(p.LogPath(), p.LogPath()+".old") // a log that cannot move still works
	}
	file, err := os.OpenFile(p.LogPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_ = debug.SetCrashOutput(file, debug.CrashOptions{}) // standard error gets it anyway
	}
	l := &log{file: file, lines: make(chan []byte, echoQueue), echoed: make(chan struct{})}
	go func(lines <-chan []byte) {
		defer close(l.echoed)
		for line := range lines {
			_, _ = echo.Write(line)
		}
	}(l.lines)
	return l
}

// log has a nil file if it could not be opened, which a write only reports.
type log struct {
	file   *os.File
	echoed chan struct{}

	mu sync.Mutex
	// lines wait for the echo. It is nil once the log is closed.
	lines chan []byte
}

func (l *log) Write(p []byte) (int, error) {
	_, _ = l.file.Write(p)
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case l.lines <- bytes.Clone(p):
	default: // the terminal is stalled, and the file has the line
	}
	return len(p), nil
}

func (l *log) Close() error {
	l.mu.Lock()
	close(l.lines)
	l.lines = nil
	l.mu.Unlock()
	select {
	case <-l.echoed:
	case <-time.After(echoWait):
	}
	return l.file.Close()
}
