package core_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestHardPages(t *testing.T) {
	testkit.RunHardPages(t, testkit.Shared(t), "testdata/hardpages")
}
