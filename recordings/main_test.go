package recordings

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func blobID(data []byte) BlobID { return BlobID(disk.BlobID(data)) }

func blobName(id BlobID) string { return disk.BlobName(string(id)) }
