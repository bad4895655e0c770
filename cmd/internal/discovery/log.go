package discovery

import "os"

// maxLog is the size at which a start sets the old log aside.
const maxLog = 2 << 20

// LogPath is the workbench's diagnostic log.
func (p Place) LogPath() string { return p.Path("log") }

// OpenLog opens the log for appending.
func (p Place) OpenLog() (*os.File, error) {
	if info, err := os.Stat(p.LogPath()); err == nil && info.Size() > maxLog {
		_ = os.Rename(p.LogPath(), p.LogPath()+".old") // a log that cannot move still works
	}
	return os.OpenFile(p.LogPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}
