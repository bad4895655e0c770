package notes

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// formatVersion is the format of notes.json that this release writes and reads.
const formatVersion = 1

// contents is the queue as it is stored.
type contents struct {
	Version int `json:"version"`
	// Last is the number of the newest note, which may have been withdrawn.
	Last  int    `json:"last"`
	Notes []Note `json:"notes"`
}

// store is the folder of a queue. The empty one keeps nothing.
type store string

func (s store) file() string { return filepath.Join(string(s), "notes.json") }

// load reads the queue. A file that it cannot read is moved aside, so that the next
// save does not overwrite it.
func (s store) load() (contents, error) {
	if s == "" {
		return contents{}, nil
	}
	var stored contents
	data, err := os.ReadFile(s.file())
	if errors.Is(err, fs.ErrNotExist) {
		return contents{}, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if stored.Version > formatVersion {
		err = fmt.Errorf("its format is %d, from a newer Pitwall", stored.Version)
	}
	if err == nil {
		return stored, nil
	}
	aside := s.file() + time.Now().Format(".20060102-150405")
	if os.Rename(s.file(), aside) != nil {
		aside = s.file()
	}
	return contents{Last: stored.Last}, fmt.Errorf("the earlier notes are in %s, which cannot be read: %w", aside, err)
}

func (s store) save(queue contents) error {
	if s == "" {
		return nil
	}
	queue.Version = formatVersion
	data, err := json.MarshalIndent(queue, "", "  ")
	if err != nil {
		return err
	}
	return s.write(s.file(), data)
}

// savePicture returns the picture's file, or "" if there is none.
func (s store) savePicture(id string, jpeg []byte) (string, error) {
	if s == "" || len(jpeg) == 0 {
		return "", nil
	}
	if err := s.write(s.picture(id), jpeg); err != nil {
		return "", err
	}
	return s.picture(id), nil
}

func (s store) picture(id string) string { return filepath.Join(string(s), filepath.Base(id)+".jpg") }

func (s store) loadPicture(n Note) []byte {
	if n.Picture == "" {
		return nil
	}
	jpeg, _ := os.ReadFile(s.picture(n.ID)) // the note is of use without it
	return jpeg
}

func (s store) removePicture(n Note) {
	if n.Picture != "" {
		_ = os.Remove(s.picture(n.ID)) // it may have been removed by hand
	}
}

// write replaces a file whole, so that a crash leaves the old one.
func (s store) write(path string, data []byte) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
