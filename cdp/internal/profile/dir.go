// Package profile makes, copies and cleans up the folders that Chrome runs in.
package profile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	tempPrefix = "pitwall-chrome-"
	// ownerLock is held for as long as a folder is in use.
	ownerLock = "pitwall.lock"
	// disposable is written once ownerLock is held, so that a sweep cannot take a
	// folder that is just being made.
	disposable = "pitwall.temporary"

	orphanGrace = 15 * time.Second

	// quietPreferences stop the bubbles that have no command-line switch.
	quietPreferences = `{"credentials_enable_service":false,"translate":{"enabled":false},` +
		`"profile":{"password_manager_leak_detection":false},"signin":{"allowed_on_next_startup":false},` +
		`"autofill":{"profile_enabled":false,"credit_card_enabled":false}}`
)

// Dir is a user data folder that is ready for Chrome.
type Dir struct {
	Path string
	// Kept is false for a folder that Release removes.
	Kept bool
	lock *flock.Flock
}

// Temporary makes an empty folder under parent, and removes those that a crash
// left there.
func Temporary(parent string) (*Dir, error) {
	sweep(parent)
	path, err := os.MkdirTemp(parent, tempPrefix)
	if err != nil {
		return nil, fmt.Errorf("could not make a temporary profile: %w", err)
	}
	d := &Dir{Path: path, lock: flock.New(filepath.Join(path, ownerLock))}
	err = errors.Join(d.lock.Lock(), os.WriteFile(filepath.Join(path, disposable), nil, 0o600), seed(path))
	if err != nil {
		return nil, errors.Join(err, d.Release())
	}
	return d, nil
}

// Use readies a folder of the user's choice, unless a running Chrome has it.
func Use(path string) (*Dir, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(path, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("could not use the profile folder: %w", err)
	}
	awaitOrphan(path)
	if holder := holder(path); holder != "" {
		return nil, fmt.Errorf("the profile folder %s is in use by %s. Close that browser, work in it with --attach, or start on a copy with --profile", path, holder)
	}
	if entries, err := os.ReadDir(path); err == nil && len(entries) == 0 {
		if err := seed(path); err != nil {
			return nil, err
		}
	}
	d := &Dir{Path: path, Kept: true, lock: flock.New(filepath.Join(path, ownerLock))}
	_, _ = d.lock.TryLock() // it only serves awaitOrphan
	return d, nil
}

// abandoned reports whether a folder has an owner's lock that nobody holds.
func abandoned(path string) bool {
	lock := flock.New(filepath.Join(path, ownerLock), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, _ := lock.TryLock()
	return free
}

// awaitOrphan gives the Chrome of an owner that was killed the time to end.
func awaitOrphan(path string) {
	for start := time.Now(); abandoned(path) && holder(path) != ""; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > orphanGrace {
			_ = os.Remove(filepath.Join(path, ownerLock)) // it is somebody else's, and not worth a second wait
			return
		}
	}
}

// Release gives the folder up once Chrome has ended.
func (d *Dir) Release() error {
	err := d.lock.Close()
	if d.Kept {
		_ = os.Remove(d.lock.Path()) // one that stays costs the next owner a short wait at most
		return err
	}
	return errors.Join(err, remove(d.Path))
}

func seed(path string) error {
	dir := filepath.Join(path, "Default")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "Preferences"), []byte(quietPreferences), 0o600)
}

func sweep(parent string) {
	entries, _ := os.ReadDir(parent) // MkdirTemp reports an unusable parent
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), tempPrefix) {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		if _, err := os.Stat(filepath.Join(path, disposable)); err != nil {
			continue
		}
		if abandoned(path) && holder(path) == "" {
			_ = remove(path) // the next start tries again
		}
	}
}

// remove deletes a folder, and the socket that a killed Chrome leaves outside it.
func remove(path string) error {
	if socket, err := os.Readlink(filepath.Join(path, "SingletonSocket")); err == nil && filepath.Base(socket) == "SingletonSocket" {
		dir := filepath.Dir(socket)
		for _, leftover := range []string{socket, filepath.Join(dir, "SingletonCookie"), dir} {
			_ = os.Remove(leftover)
		}
	}
	// Chrome's dying helpers can still be writing, or on Windows holding, a file.
	err := os.RemoveAll(path)
	for try := 0; err != nil && try < 20; try++ {
		time.Sleep(50 * time.Millisecond)
		err = os.RemoveAll(path)
	}
	return err
}

// IsTemporary reports whether path is a folder that Temporary made.
func IsTemporary(path string) bool { return strings.HasPrefix(filepath.Base(path), tempPrefix) }
