package cdp

import (
	"runtime"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/target"
)

// hideHeadless takes "Headless" out of the user agent of every target as it is
// attached. The --user-agent switch would need the version before the start.
func (b *Browser) hideHeadless() {
	if !strings.Contains(b.Info.UserAgent, "HeadlessChrome") {
		return
	}
	b.Info.UserAgent = strings.Replace(b.Info.UserAgent, "HeadlessChrome", "Chrome", 1)
	platform := map[string]string{"darwin": "macOS", "windows": "Windows", "linux": "Linux"}[runtime.GOOS]
	architecture := "x86"
	if strings.HasPrefix(runtime.GOARCH, "arm") {
		architecture = "arm"
	}
	override := emulation.SetUserAgentOverrideParams{
		UserAgent: b.Info.UserAgent,
		// Without metadata Chrome drops client hints; given some, it fills in the brands.
		UserAgentMetadata: &emulation.UserAgentMetadata{Platform: platform, Architecture: architecture},
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.prepare = func(e Event) {
		var attached target.EventAttachedToTarget
		if e.Method == target.AttachedToTarget.Method && e.Decode(&attached) == nil {
			b.Send(string(attached.SessionID), emulation.SetUserAgentOverride.Method, override)
		}
	}
}
