package recordings

import (
	"io/fs"

	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
)

const eventsFile = disk.EventsFile

func readBlob(files fs.FS, id BlobID) ([]byte, error) { return disk.ReadBlob(files, string(id)) }
