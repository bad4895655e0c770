package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Dirs are the folders in which Pitwall keeps things.
type Dirs struct {
	// Config holds config.toml.
	Config string
	// Data holds recordings, Cortex and saved files.
	Data string
	// State holds the token, kept rules and what running workbenches publish.
	State string
}

// FindDirs returns PITWALL_HOME for everything, or else the platform's usual
// folders.
func FindDirs() (Dirs, error) {
	if home := os.Getenv("PITWALL_HOME"); home != "" {
		home, err := absolute(home, "")
		return Dirs{Config: home, Data: home, State: home}, err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return Dirs{}, fmt.Errorf("%w; set PITWALL_HOME to a folder that Pitwall may use", err)
	}
	under := func(variable, usual string) string {
		return filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(home, usual)), "pitwall")
	}
	switch runtime.GOOS {
	case "darwin":
		dir := filepath.Join(home, "Library", "Application Support", "pitwall")
		return Dirs{Config: dir, Data: dir, State: dir}, nil
	case "windows":
		local := under("LOCALAPPDATA", `AppData\Local`)
		return Dirs{Config: under("APPDATA", `AppData\Roaming`), Data: local, State: local}, nil
	}
	// MCP clients drop XDG_STATE_HOME from a relay's environment, and the relay
	// must still find the workbench that a terminal started.
	state := filepath.Join(home, ".local", "state", "pitwall")
	return Dirs{Config: under("XDG_CONFIG_HOME", ".config"), Data: under("XDG_DATA_HOME", ".local/share"), State: state}, nil
}

// File is the path of config.toml.
func (d Dirs) File() string { return filepath.Join(d.Config, fileName) }

// Recordings is the folder of recordings.
func (d Dirs) Recordings() string { return filepath.Join(d.Data, "recordings") }

// Cortex is the folder of what Cortex has learned.
func (d Dirs) Cortex() string { return filepath.Join(d.Data, "cortex") }

// Notes is the folder of one workbench's notes.
func (d Dirs) Notes(workbench string) string { return filepath.Join(d.Data, "notes", workbench) }

// Output is where tools save files unless --output-dir says otherwise.
func (d Dirs) Output() string { return filepath.Join(d.Data, "output") }

// absolute expands ~, which no shell has done for a path from a config file or
// an MCP client, and resolves the path against base or the working folder.
func absolute(path, base string) (string, error) {
	if startsAtHome(path) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = filepath.Join(home, path[1:])
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return filepath.Abs(path)
}

func startsAtHome(path string) bool {
	rest, ok := strings.CutPrefix(path, "~")
	return ok && (rest == "" || os.IsPathSeparator(rest[0]))
}

// WorkDir is the working folder, or "" if that is too wide to upload from.
func WorkDir() string {
	dir, err := os.Getwd()
	if err != nil || !IsProject(dir) {
		return ""
	}
	return dir
}

// IsProject is true of a folder that is narrow enough to upload from.
func IsProject(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() || sameFile(dir, filepath.VolumeName(dir)+string(filepath.Separator)) {
		return false
	}
	if home, err := os.UserHomeDir(); err == nil {
		// A folder above the home folder is wider still.
		for ; home != filepath.Dir(home); home = filepath.Dir(home) {
			if sameFile(dir, home) {
				return false
			}
		}
	}
	return true
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}
