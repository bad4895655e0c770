//go:build full

package tools_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestToolsInTheUsersBrowser(t *testing.T) {
	t.Parallel()
	for _, kind := range []cdp.Kind{cdp.Attached, cdp.Extension} {
		testkit.RunIn(t, kind, TestStartingADownloadLeavesThePageAlone, // first, as it wants no other's cookies
			TestCancellingADownload, TestConsoleHasTheFirstMomentFramesAndWorkers, TestRequestDetailIsRedactedAndBounded,
			TestRoutesMockAndBlock, TestWebSocketFrames, TestPicturesOfAnElementAndOfTheWholePage, TestRawCDPNeedsItsGrant)
	}
}
