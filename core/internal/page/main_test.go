package page_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }
