package profile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const (
	keptMarker  = "pitwall-copy.json"
	keptVersion = 1
)

type kept struct {
	Version int       `json:"version"`
	Source  string    `json:"source"`
	Made    time.Time `json:"made"`
}

// KeptPath is where the kept copy of the profile at source belongs.
func KeptPath(stateDir, source string) string {
	sum := sha256.Sum256([]byte(source))
	return filepath.Join(stateDir, "profiles", fmt.Sprintf("%s-%x", filepath.Base(source), sum[:4]))
}

// KeptAt is when the copy at path was made, or zero if there is none in the
// format that this release uses.
func KeptAt(path string) time.Time {
	var marker kept
	if readJSON(filepath.Join(path, keptMarker), &marker); marker.Version != keptVersion {
		return time.Time{}
	}
	return marker.Made
}

// Keep copies the profile at source to path. An earlier copy goes only once the
// new one is complete.
func Keep(source, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	staging, err := Temporary(filepath.Dir(path))
	if err != nil {
		return err
	}
	fresh := filepath.Join(staging.Path, "copy")
	err = Copy(source, fresh)
	if err == nil {
		err = writeJSON(filepath.Join(fresh, keptMarker), kept{Version: keptVersion, Source: source, Made: time.Now()})
	}
	if err == nil {
		err = Forget(path)
	}
	if err == nil {
		err = os.Rename(fresh, path)
	}
	return errors.Join(err, staging.Release())
}

// Forget removes the copy at path, unless a browser is running on it.
func Forget(path string) error {
	if holder := holder(path); holder != "" {
		return fmt.Errorf("the kept copy is in use by %s; stop that workbench first", holder)
	}
	return remove(path)
}
