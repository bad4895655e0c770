package discovery

import (
	"io"
	"os"
	"runtime/debug"
)

// maxLog is the size at which a start sets the old log aside.
const maxLog = 2 << 20

// LogPath is the workbench's diagnostic log.
func (p Place) LogPath() string { return p.Path("log") }

// OpenLog opens the log, which also gets the trace if this process crashes. What
// is written is copied to echo. Neither failing stops the other, or the workbench.
func (p Place) OpenLog(echo io.Writer) io.WriteCloser {
	if info, err := os.Stat(p.LogPath()); err == nil && info.Size() > maxLog {
		_ = os.Rename(p.LogPath(), p.LogPath()+".old") // a log that cannot move still works
	}
	file, err := os.OpenFile(p.LogPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_ = debug.SetCrashOutput(file, debug.CrashOptions{}) // standard error gets it anyway
	}
	return log{file: file, echo: echo}
}

// log has a nil file if it could not be opened, which a write only reports.
type log struct {
	file *os.File
	echo io.Writer
}

func (l log) Write(p []byte) (int, error) {
	_, _ = l.file.Write(p)
	return l.echo.Write(p)
}

func (l log) Close() error { return l.file.Close() }
