package profile

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// signIns are the parts of a profile where sites keep who you are. Caches,
// history, open tabs, saved passwords, cards and extensions stay behind.
const signIns = "Cookies,Network/Cookies,Local Storage,IndexedDB,WebStorage"

// Copy puts the sign-ins of the profile at source into the user data folder
// dataDir, as its default profile. It only reads source, which may be in use.
func Copy(source, dataDir string) error {
	target := filepath.Join(dataDir, "Default")
	err := errors.Join(seed(dataDir), copySettings(source, dataDir))
	for part := range strings.SplitSeq(signIns, ",") {
		if err == nil {
			err = copyPart(source, target, filepath.FromSlash(part))
		}
	}
	if err != nil {
		return fmt.Errorf("could not copy the profile %s: %w", source, withCure(runtime.GOOS, err))
	}
	return nil
}

// copySettings carries over the cookies' key, languages and site permissions.
func copySettings(source, dataDir string) error {
	var state struct {
		Key json.RawMessage `json:"os_crypt,omitempty"`
	}
	readJSON(filepath.Join(filepath.Dir(source), "Local State"), &state)
	var theirs struct {
		Languages json.RawMessage `json:"intl"`
		Profile   struct {
			Sites json.RawMessage `json:"content_settings"`
		} `json:"profile"`
	}
	readJSON(filepath.Join(source, "Preferences"), &theirs)
	path := filepath.Join(dataDir, "Default", "Preferences")
	var ours map[string]any
	readJSON(path, &ours)
	if section, ok := ours["profile"].(map[string]any); ok && theirs.Profile.Sites != nil {
		section["content_settings"] = theirs.Profile.Sites
	}
	if ours != nil && theirs.Languages != nil {
		ours["intl"] = theirs.Languages
	}
	return errors.Join(writeJSON(path, ours), writeJSON(filepath.Join(dataDir, "Local State"), state))
}

func writeJSON(path string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// copyPart copies an SQLite database with its journals, or a tree of stores.
func copyPart(source, target, part string) error {
	from := filepath.Join(source, part)
	to := filepath.Join(target, part)
	info, err := os.Stat(from)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		return snapshot(filepath.Dir(from), filepath.Dir(to), func(name string) bool {
			return name == info.Name() || name == info.Name()+"-journal" || name == info.Name()+"-wal"
		})
	}
	err = snapshot(from, to, func(name string) bool {
		return name != "LOCK" && name != "LOG" && name != "LOG.old" && !strings.HasSuffix(name, "-shm")
	})
	entries, _ := os.ReadDir(from) // snapshot has reported an unreadable folder
	for _, entry := range entries {
		if err == nil && entry.IsDir() && entry.Name() != "CacheStorage" {
			err = copyPart(from, to, entry.Name())
		}
	}
	return err
}

// snapshot copies the wanted files of one folder as they were at one moment,
// which is a state that SQLite and LevelDB recover from. It knows it has one
// when a second reading finds the same bytes.
func snapshot(from, to string, wanted func(name string) bool) error {
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	for try := range 40 {
		copied, err := readAll(from, to, wanted)
		if err != nil {
			return err
		}
		again, err := readAll(from, "", wanted)
		if err != nil || maps.Equal(copied, again) {
			return err
		}
		for name := range copied {
			if err := os.Remove(filepath.Join(to, name)); err != nil {
				return err
			}
		}
		time.Sleep(time.Duration(try) * 5 * time.Millisecond)
	}
	return fmt.Errorf("%s never stopped changing; close the tab that writes to it, or the browser", from)
}

// readAll hashes the wanted files, and copies them unless to is empty.
func readAll(from, to string, wanted func(string) bool) (map[string]string, error) {
	entries, err := os.ReadDir(from)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	sums := map[string]string{}
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !wanted(entry.Name()) {
			continue
		}
		sum, err := readOne(from, to, entry.Name())
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		sums[entry.Name()] = sum
	}
	return sums, nil
}

func readOne(from, to, name string) (string, error) {
	in, err := os.Open(filepath.Join(from, name))
	if err != nil {
		return "", err
	}
	defer in.Close()
	hash := sha256.New()
	if to == "" {
		_, err = io.Copy(hash, in)
		return string(hash.Sum(nil)), err
	}
	out, err := os.OpenFile(filepath.Join(to, name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(io.MultiWriter(hash, out), in)
	return string(hash.Sum(nil)), errors.Join(err, out.Close())
}
