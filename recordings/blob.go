package recordings

import (
	"io/fs"

	"github.com/klauspost/compress/zstd"

	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
	"github.com/pitwall-dev/pitwall/recordings/internal/redact"
)

const eventsFile = disk.EventsFile

func isPicture(data []byte) bool { return redact.IsPicture(data) }

func blobName(id BlobID) string { return disk.BlobName(string(id)) }

func readBlob(files fs.FS, id BlobID) ([]byte, error) { return disk.ReadBlob(files, string(id)) }

func newCompressor() *zstd.Encoder { return disk.NewCompressor() }
