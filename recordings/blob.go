package recordings

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
)

const (
	blobsDir = "blobs"
	// maxBlob bounds what one blob may expand to.
	maxBlob = 64 << 20
)

var blobIDForm = regexp.MustCompile(`^[0-9a-f]{64}$`)

func blobID(data []byte) BlobID {
	sum := sha256.Sum256(data)
	return BlobID(hex.EncodeToString(sum[:]))
}

func blobName(id BlobID) string { return blobsDir + "/" + string(id) + ".zst" }

func isPicture(data []byte) bool {
	return strings.HasPrefix(http.DetectContentType(data), "image/") && !utf8.Valid(data)
}

// newCompressor trades a little size for speed and well under a megabyte of tables.
func newCompressor() *zstd.Encoder {
	enc, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithWindowSize(128<<10), zstd.WithLowerEncoderMem(true)) // fails only on invalid options
	return enc
}

// writeBlob stores data in a recording's folder, whole or not at all.
func writeBlob(folder string, id BlobID, data []byte, enc *zstd.Encoder) error {
	path := filepath.Join(folder, blobName(id))
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	f, err := os.CreateTemp(filepath.Dir(path), "partial-*")
	if err != nil {
		return err
	}
	_, err = f.Write(enc.EncodeAll(data, nil))
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
		if _, missing := os.Stat(path); missing == nil {
			return nil // another call stored the same content meanwhile
		}
	}
	return err
}

// readBlob reads a blob from a recording that may have come from anyone.
func readBlob(files fs.FS, id BlobID) ([]byte, error) {
	if !blobIDForm.MatchString(string(id)) {
		return nil, fmt.Errorf("%.80q is not a blob id: %w", id, fs.ErrNotExist)
	}
	f, err := files.Open(blobName(id))
	if err != nil {
		return nil, fmt.Errorf("blob %.12s is not in the recording: %w", id, fs.ErrNotExist)
	}
	defer f.Close()
	dec, err := zstd.NewReader(io.LimitReader(f, 2*maxBlob), zstd.WithDecoderConcurrency(1),
		zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxMemory(maxBlob))
	if err != nil {
		return nil, err
	}
	defer dec.Close()
	data, err := io.ReadAll(io.LimitReader(dec, maxBlob+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("blob %.12s is damaged: %w", id, err)
	case len(data) > maxBlob:
		return nil, fmt.Errorf("blob %.12s expands to more than %d MB", id, maxBlob>>20)
	case blobID(data) != id:
		return nil, fmt.Errorf("blob %.12s is damaged: its content does not match its name", id)
	}
	return data, nil
}

// blobCache keeps the newest blobs that are in no recording.
type blobCache struct {
	limit, size int
	data        map[BlobID][]byte
	// order has an entry for each put, and uses counts them, so that a blob
	// that is put again stays for longer.
	order []BlobID
	uses  map[BlobID]int
}

func (c *blobCache) put(id BlobID, data []byte) {
	const entrySize = 128
	if c.data == nil {
		c.data, c.uses = map[BlobID][]byte{}, map[BlobID]int{}
	}
	if c.uses[id]++; c.uses[id] == 1 {
		c.data[id] = append([]byte{}, data...)
		c.size += len(data)
	}
	c.order = append(c.order, id)
	for c.size+entrySize*len(c.order) > c.limit && len(c.order) > 1 {
		old := c.order[0]
		c.order = c.order[1:]
		if c.uses[old]--; c.uses[old] == 0 {
			c.size -= len(c.data[old])
			delete(c.data, old)
			delete(c.uses, old)
		}
	}
}
