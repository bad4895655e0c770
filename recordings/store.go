package recordings

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
)

// Info is a recording at a glance.
type Info struct {
	ID      string    `json:"id"`
	Path    string    `json:"path"`
	Agent   string    `json:"agent"`
	Started time.Time `json:"started"`
	// Client is as in Run, and empty in older recordings.
	Client string `json:"client,omitempty"`
	// Duration runs from the first call to the last reply.
	Duration time.Duration `json:"duration_ns"`
	Calls    int           `json:"calls"`
	// Failed counts the calls that were answered with an error.
	Failed int `json:"failed"`
	// URL is the first page that the run reached.
	URL string `json:"url,omitempty"`
	// Size is in bytes on disk.
	Size     int64  `json:"size"`
	ReplayOf string `json:"replay_of,omitempty"`
	// Diverged is true of a replay that went otherwise or could not go on, even if no call failed.
	Diverged bool `json:"diverged,omitempty"`
	// Live is true while a workbench is writing it.
	Live bool `json:"live,omitempty"`
	// CutShort is true when it ends before its agent left: the disk failed, or the
	// workbench was killed.
	CutShort bool `json:"cut_short,omitempty"`
	// LeftOut is what was thinned out of it.
	LeftOut LeftOut `json:"left_out,omitzero"`
}

// List describes the recordings in dir, newest first. A missing dir has none.
func List(dir string) ([]Info, error) {
	infos, err := Scan(dir)
	for i := range infos {
		infos[i].complete()
	}
	return infos, err
}

// Scan is List with only what the first line of each recording tells.
func Scan(dir string) ([]Info, error) {
	if dir == "" {
		return nil, nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	infos := []Info{}
	for _, entry := range entries {
		if info, ok := peek(filepath.Join(dir, entry.Name())); ok && entry.IsDir() {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b Info) int { return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(b.ID, a.ID)) })
	return infos, nil
}

// peek reads a folder's first event, and reports whether it is a recording.
func peek(folder string) (Info, bool) {
	f, err := os.Open(filepath.Join(folder, eventsFile))
	if err != nil {
		return Info{}, false
	}
	defer f.Close()
	info := Info{ID: filepath.Base(folder), Path: folder, Live: disk.BeingWritten(folder)}
	if stat, err := f.Stat(); err == nil {
		info.Started = stat.ModTime()
	}
	ours := true
	err = eachLine(f, func(_ int, line []byte, whole bool) error {
		e, err := decodeEvent(line)
		ours = !errors.Is(err, errForeign) || !whole && startsLikeEvent(line)
		if err == nil {
			info.Agent = e.Agent
			info.Started = e.Time
			if e.Run != nil {
				info.ReplayOf = e.Run.ReplayOf
				info.Client = e.Run.Client
			}
		}
		return io.EOF
	})
	return info, ours && (err == nil || errors.Is(err, io.EOF))
}

// complete adds what the first line does not tell.
func (info *Info) complete() {
	s := summarise(info.Path, info.Live)
	info.Calls = s.Calls
	info.Failed = s.Failed
	info.Diverged = info.ReplayOf != "" && s.AgentError
	info.URL = s.URL
	info.LeftOut = s.LeftOut
	info.Size = s.LogSize + s.BlobsSize
	info.CutShort = !info.Live && !s.Ended
	if s.Calls > 0 {
		info.Duration = s.LastReply.Sub(info.Started)
	}
}

// Find returns the path of a recording. ref is an id in dir, a path, the start
// of just one id, or "last": the newest that is not a replay.
func Find(dir, ref string) (string, error) {
	if ref == "" {
		return "", errors.New(`name a recording: an id, a path or "last"`)
	}
	infos, err := Scan(dir)
	var near []Info
	for _, info := range infos {
		if info.ID == ref || ref == "last" && info.ReplayOf == "" {
			return info.Path, nil
		}
		if strings.HasPrefix(info.ID, ref) {
			near = append(near, info)
		}
	}
	if _, missing := os.Stat(ref); missing == nil && ref != "last" {
		return ref, nil
	}
	switch {
	case err != nil:
		return "", err
	case ref == "last":
		return "", fmt.Errorf("no run has been recorded in %s yet", dir)
	case len(near) == 1:
		return near[0].Path, nil
	case len(near) > 1:
		return "", fmt.Errorf("%d recordings start with %q, such as %s and %s", len(near), ref, near[0].ID, near[1].ID)
	}
	return "", fmt.Errorf("no recording or file is named %q; pitwall list shows the recordings", ref)
}

// Remove deletes a recording's folder. It refuses any other folder, and a
// recording that is being written.
func Remove(folder string) error {
	info, ok := peek(folder)
	if !ok {
		return fmt.Errorf("%s is not the folder of a recording", folder)
	}
	if info.Live {
		return fmt.Errorf("%s is still being recorded", info.ID)
	}
	return disk.Remove(folder)
}

// The retention that Pitwall applies unless it is configured otherwise.
const (
	DefaultMaxAge  = 30 * 24 * time.Hour
	DefaultMaxSize = 1 << 30
)

// Retention says which recordings Prune keeps. A limit of zero is no limit.
type Retention struct {
	MaxAge time.Duration
	// MaxSize is in bytes, for all recordings together. One that is larger by
	// itself pushes no others out: it stays while it is the newest that has ended.
	MaxSize int64
	// DryRun removes nothing.
	DryRun bool
}

// Prune removes the recordings in dir that are too old, then the oldest of the
// rest until they fit, and returns those. It leaves any being written.
func Prune(dir string, keep Retention) ([]Info, error) {
	infos, err := List(dir)
	var removed []Info
	var total int64
	// The agent that starts a workbench may have begun a recording before this runs.
	newest := slices.IndexFunc(infos, func(info Info) bool { return !info.Live })
	for i, info := range infos {
		oversize := keep.MaxSize > 0 && info.Size > keep.MaxSize
		if !oversize {
			total += info.Size
		}
		old := keep.MaxAge > 0 && time.Since(info.Started) > keep.MaxAge
		over := i > newest && (oversize || keep.MaxSize > 0 && total > keep.MaxSize)
		if info.Live || !old && !over {
			continue
		}
		if !keep.DryRun {
			if failed := Remove(info.Path); failed != nil {
				err = errors.Join(err, failed)
				continue
			}
		}
		removed = append(removed, info)
	}
	return removed, err
}
