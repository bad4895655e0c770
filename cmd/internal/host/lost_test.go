//go:build unix

package host

import (
	"os"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
)

func TestAWorkbenchWhoseFolderIsDeletedEndsAndSparesItsSuccessor(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	first := start(t, state, Options{})
	if err := os.RemoveAll(state); err != nil {
		t.Fatal(err)
	}
	second := start(t, state, Options{})
	<-first.ending.Done()
	if err := first.Close(); err == nil || !strings.Contains(err.Error(), "was deleted") {
		t.Errorf("it ended with %v", err)
	}
	if info, err := second.opts.Claim.Read(); err != nil || info.URL != second.URL {
		t.Errorf("the successor is published as %+v, %v", info, err)
	}
	connect(t, second, link.RoleStatus, "")
}
