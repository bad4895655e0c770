package recordings

import (
	"io/fs"

	"github.com/klauspost/compress/zstd"

	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
)

const eventsFile = disk.EventsFile

func blobName(id BlobID) string { return disk.BlobName(string(id)) }

func readBlob(files fs.FS, id BlobID) ([]byte, error) { return disk.ReadBlob(files, string(id)) }

func newCompressor() *zstd.Encoder { return disk.NewCompressor() }
