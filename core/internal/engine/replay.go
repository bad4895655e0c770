package engine

import (
	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
)

// unplug takes a tab off the network if its agent answers its requests.
func (t *Tab) unplug() {
	if owner := t.Owner(); owner != nil && owner.config.Network != nil {
		t.Monitor.Unplug(owner.config.Network)
	}
}

// Secrets are those that every agent has.
func (e *Engine) Secrets() map[string]secrets.Secret { return e.config.Grants.Secrets }

// UsedTemporaryProfile reports whether the browser is running on a profile that
// holds nothing but what agents have left in it.
func (e *Engine) UsedTemporaryProfile() bool {
	b, o := e.Browser(), e.config.Browser
	return b != nil && b.Info.Kind == cdp.Launched && o.UserDataDir == "" && o.Profile == ""
}
