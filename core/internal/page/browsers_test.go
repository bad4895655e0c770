//go:build full

package page_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestHardPagesInOtherBrowsers(t *testing.T) {
	t.Parallel()
	for _, kind := range []cdp.Kind{cdp.Attached, cdp.Extension, cdp.WebDriver} {
		testkit.RunIn(t, kind, TestHardPages, TestImageMapsAndFramesWrittenByScript, TestTheRecordedPictureShowsWhatTheCallLeft)
	}
}
