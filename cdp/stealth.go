package cdp

import (
	"runtime"
	"strings"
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
	override := map[string]any{
		"userAgent": b.Info.UserAgent,
		// Without metadata Chrome drops client hints; given some, it fills in the brands.
		"userAgentMetadata": map[string]any{
			"platform": platform, "platformVersion": "", "architecture": architecture, "model": "", "mobile": false,
		},
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.prepare = func(e Event) {
		var attached struct {
			Session string `json:"sessionId"`
		}
		if e.Method == "Target.attachedToTarget" && e.Decode(&attached) == nil {
			b.Send(attached.Session, "Network.setUserAgentOverride", override)
		}
	}
}
