package cdp

import (
	"fmt"
	"strings"
)

// oldestChrome has Page.frameStartedNavigating and ariaLabelledByElements.
const oldestChrome = 135

// Outdated says what will go wrong in a browser that is older than Pitwall needs. It is
// nil for any other, and for one whose version cannot be told.
func (i Info) Outdated() error {
	_, version, _ := strings.Cut(i.Product, "/")
	var major int
	if _, err := fmt.Sscanf(version, "%d.", &major); err != nil || major >= oldestChrome {
		return nil
	}
	return fmt.Errorf("%s is too old: Pitwall needs Chrome %d or later, and in this one misses slow navigations and some names. "+
		"Update it, or name another browser with --chrome", i.Product, oldestChrome)
}
