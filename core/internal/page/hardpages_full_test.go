//go:build full

package page_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestHardPages(t *testing.T) {
	t.Parallel()
	testkit.RunHardPages(t, "testdata/hardpages")
}
