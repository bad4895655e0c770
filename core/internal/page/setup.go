package page

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
)

// Setup is what an agent's tabs give to sites. Its map is replaced, and never changed.
type Setup struct {
	// Sites are by origin.
	Sites map[string]Site
	// StartScript runs in each new document, before the page's own scripts.
	StartScript string
	// Keyring, if set, holds virtual passkeys.
	Keyring *Keyring
}

// Site is what one origin gets.
type Site struct {
	monitor.Access
	// Permissions have the names that PermissionNames lists.
	Permissions []string
	// Located lets it read the location that is pretended.
	Located bool
}

// HasAccess reports whether the site's requests carry anything.
func (s Site) HasAccess() bool { return len(s.Headers) > 0 || s.SignIn != "" }

func (s Setup) access() map[string]monitor.Access {
	byOrigin := map[string]monitor.Access{}
	for origin, site := range s.Sites {
		if site.HasAccess() {
			byOrigin[origin] = site.Access
		}
	}
	return byOrigin
}

func (s Setup) grants(browserContext string) (grants []grant) {
	for origin, site := range s.Sites {
		names := site.Permissions
		if site.Located && origins.Secure(origin) {
			names = append(slices.Clone(names), "geolocation")
		}
		for _, name := range names {
			grants = append(grants, grant{browserContext: browserContext, origin: origin, permission: name})
		}
	}
	return grants
}

// SetUp replaces the tab's setup. It may run on the CDP reader, and what is sent
// afterwards finds it in force. wait says whether Chrome has taken it.
func (t *Tab) SetUp(s Setup) (wait func(context.Context) error) {
	sent := slices.Concat(
		t.Monitor.SetAccess(s.access()),
		t.startScript.set(s.StartScript),
	)
	refusable := slices.Concat(
		t.browser.permissions.hold(t, s.grants(t.browserContext)),
		t.passkeys.use(s.Keyring),
	)
	return func(ctx context.Context) error {
		for _, command := range slices.Concat(refusable, sent) {
			err := t.Session().Wait(ctx, command)
			refusal, refused := errors.AsType[*cdp.Error](err)
			switch {
			case refused && slices.Contains(refusable, command):
				return fault.New(fault.Unsupported, "Chrome refused %s.", strings.TrimSuffix(refusal.Error(), "."))
			case err != nil && !refused: // a frame that has just gone refuses
				return err
			}
		}
		return nil
	}
}
