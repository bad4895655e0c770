// Package disk keeps a recording's folder: its log of lines, its blobs and its
// lock. It knows nothing of what the lines say.
package disk

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// What a recording's folder holds.
const (
	EventsFile = "events.jsonl"
	BlobsDir   = "blobs"
	// SummaryFile can always be worked out again from the rest.
	SummaryFile = "summary.json"
	// lockFile is locked for as long as a recording is being written.
	lockFile = ".lock"
)

// BeingWritten reports whether some workbench has this recording open.
func BeingWritten(folder string) bool {
	lock := flock.New(filepath.Join(folder, lockFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// BlobsSize is the bytes of a recording's blobs, as far as they can be read.
func BlobsSize(folder string) (size int64) {
	_ = filepath.WalkDir(filepath.Join(folder, BlobsDir), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // a recording may be removed meanwhile
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		return nil
	})
	return size
}

// WriteSummary replaces a recording's summary. One that is read half written is worked out again.
func WriteSummary(folder string, data []byte) error {
	return os.WriteFile(filepath.Join(folder, SummaryFile), data, 0o600)
}

// Remove deletes a recording's folder, unless something else is in it too.
func Remove(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !slices.Contains([]string{EventsFile, BlobsDir, SummaryFile, lockFile, ".DS_Store"}, entry.Name()) {
			return fmt.Errorf("%s also holds %s, which is no part of a recording; move that out first", folder, entry.Name())
		}
	}
	// The log goes last, so that what an interruption leaves is still listed.
	if err := os.RemoveAll(filepath.Join(folder, BlobsDir)); err != nil {
		return err
	}
	return os.RemoveAll(folder)
}
