package disk

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/klauspost/compress/zstd"
)

// MaxBlob bounds what one blob may expand to.
const MaxBlob = 64 << 20

var blobIDForm = regexp.MustCompile(`^[0-9a-f]{64}$`)

// BlobID is the SHA-256 of data, in hex.
func BlobID(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// BlobName is the path of a blob within a recording.
func BlobName(id string) string { return BlobsDir + "/" + id + ".zst" }

// NewCompressor trades a little size for speed and well under a megabyte of tables.
func NewCompressor() *zstd.Encoder {
	enc, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(128<<10), zstd.WithLowerEncoderMem(true)) // fails only on invalid options
	return enc
}

// writeBlob stores data in the recording's folder, whole or not at all.
func (w *Writer) writeBlob(id string, data []byte) error {
	path := filepath.Join(w.Folder, BlobName(id))
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	f, err := os.CreateTemp(filepath.Dir(path), "partial-*")
	if err != nil {
		return err
	}
	size, err := f.Write(w.compressor.EncodeAll(data, nil))
	err = errors.Join(err, f.Close())
	if err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
		if _, missing := os.Stat(path); missing == nil {
			return nil // another call stored the same content meanwhile
		}
		return err
	}
	w.blobsSize.Add(int64(size))
	return nil
}

// ReadBlob reads a blob from a recording that may have come from anyone.
func ReadBlob(files fs.FS, id string) ([]byte, error) {
	if !blobIDForm.MatchString(id) {
		return nil, fmt.Errorf("%.80q is not a blob id: %w", id, fs.ErrNotExist)
	}
	f, err := files.Open(BlobName(id))
	if err != nil {
		return nil, fmt.Errorf("blob %.12s is not in the recording: %w", id, fs.ErrNotExist)
	}
	defer f.Close()
	dec, err := zstd.NewReader(io.LimitReader(f, 2*MaxBlob), zstd.WithDecoderConcurrency(1),
		zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxMemory(MaxBlob))
	if err != nil {
		return nil, err
	}
	defer dec.Close()
	data, err := io.ReadAll(io.LimitReader(dec, MaxBlob+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("blob %.12s is damaged: %w", id, err)
	case len(data) > MaxBlob:
		return nil, fmt.Errorf("blob %.12s expands to more than %d MB", id, MaxBlob>>20)
	case BlobID(data) != id:
		return nil, fmt.Errorf("blob %.12s is damaged: its content does not match its name", id)
	}
	return data, nil
}
