//go:build full

package core_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestHardPagesInOtherBrowsers(t *testing.T) {
	for _, kind := range []cdp.Kind{cdp.Attached, cdp.Extension, cdp.WebDriver} {
		t.Run(string(kind), func(t *testing.T) {
			var reach cdp.Options
			if kind == cdp.WebDriver {
				reach.WebDriver = startChromedriver(t)
			} else {
				user := startEveryday(t, kind)
				user.opens(testkit.Serve(t).Page("/", "The user's tab, which keeps the agent's in the background."))
				reach = user.reach
			}
			testkit.RunHardPages(t, testkit.Open(t, core.Options{Browser: reach}), "testdata/hardpages")
		})
	}
}
